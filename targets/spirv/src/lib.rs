//! The SPIR-V target: Vulkan's interface for a kernel, and a printer for the `spv` dialect.
//!
//! Which instruction an op becomes is said in `specs/spirv` and `specs/shader`. This crate knows only a module's frame:
//! its types, variables, modes and control flow.

mod body;
mod declarations;
mod descriptors;
mod modes;
mod reflection;
mod section;
mod stage;
mod variables;

pub use reflection::Reflection;
pub use relane_shader::{
    Access, Descriptor, DescriptorKind, HelperAddresses, Locks, PushConstants, Spill, Texels, ViewType,
};
pub use stage::StageVariable;

use relane_ir::Module;
use relane_lang::Relaxations;
use relane_passes::{Context, Outcome, PassError};
use rspirv::binary::Disassemble;

const DIALECT: &str = "spv";

pub struct Translation {
    pub words: Vec<u32>,
    pub reflection: Reflection,
    /// What was printed.
    pub lowered: Module,
}

/// The whole way from machine code, or from any later stage, to a module.
pub fn translate(context: &Context, mut module: Module) -> Result<Translation, PassError> {
    let mut relaxed = Relaxations::NONE;
    if module.kernel.mapping.is_none() {
        relaxed |= relane_passes::to_gpu(context, &mut module)?;
    }
    relaxed |= lower(context, &mut module)?;
    let (words, reflection) = body::print(context, &module, false)?;
    let reflection = Reflection { version: 1, relaxations: relaxed.names(context.spec), ..reflection };
    Ok(Translation { words, reflection, lowered: module })
}

/// From the `gpu` dialect to `spv`.
pub fn lower(context: &Context, module: &mut Module) -> Outcome {
    relane_shader::lower(context, module, DIALECT)
}

/// The disassembly of what [`lower`] gave. A line such as `; 0x0070` has the guest address of those after it.
pub fn listing(context: &Context, lowered: &Module) -> Result<String, PassError> {
    let loaded = rspirv::dr::load_words(body::print(context, lowered, true)?.0);
    let text =
        loaded.map_err(|error| PassError::Limit(format!("cannot disassemble the module: {error}")))?.disassemble();
    let address = |line: &str| line.trim().strip_prefix("OpLine %0 ")?.split(' ').next()?.parse::<u32>().ok();
    Ok(text.lines().map(|line| address(line).map_or(format!("{line}\n"), |at| format!("; {at:#06x}\n"))).collect())
}
