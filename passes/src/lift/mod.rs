//! From machine code, where each lane jumps by itself, to structured control flow over registers.
//!
//! Calls are inlined while the control-flow graph is built. Its loops are then found and given one entry each, and
//! its blocks are nested so that each is emitted once and runs with every lane that can reach it. No block is ever
//! duplicated, so lanes meet at least wherever the guest makes them meet.

mod blocks;
mod expand;
mod graph;
mod loops;
mod structure;

use crate::{Context, Outcome};
use relane_ir::{Function, Module};
use relane_lang::{Builder, Relaxations};

/// For each instruction, with the passes that follow.
const USUAL_OPS: usize = 9;

pub(crate) fn run(context: &Context, module: &mut Module) -> Outcome {
    if module.function.instructions.is_empty() {
        return Ok(Relaxations::NONE);
    }
    let settings = context.host.with_kernel(context.spec, &module.kernel);
    let mut function = Function::with_room(USUAL_OPS * module.function.instructions.len());
    let mut graph = graph::Graph::new(context.spec, Builder::new(context.spec, &mut function));
    blocks::build(context.spec, &settings, module, &mut graph)?;
    let loops = loops::find(&mut graph, module.kernel.lockstep)?;
    structure::emit(graph, &loops)?;
    module.function = function;
    Ok(Relaxations::NONE)
}
