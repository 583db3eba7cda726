//! The entry point with its execution modes, and the finished module.

use crate::Reflection;
use crate::declarations::Declarations;
use crate::section::{Section, text};
use crate::variables::{Size, Variable, Variables};
use relane_ir::{Kernel, ShaderStage, Term};
use relane_shader::Interface;
use rspirv::spirv::{AddressingModel, Capability, ExecutionMode, ExecutionModel, MAGIC_NUMBER, MemoryModel, Op, Word};

/// The end of each setting's name, with the mode that it allows.
const FLOAT_MODES: [(&str, ExecutionMode, Capability); 3] = [
    ("denormal_mode", ExecutionMode::DenormPreserve, Capability::DenormPreserve),
    ("special_mode", ExecutionMode::SignedZeroInfNanPreserve, Capability::SignedZeroInfNanPreserve),
    ("nearest_mode", ExecutionMode::RoundingModeRTE, Capability::RoundingModeRTE),
];

const VERSION_1_5: Word = 0x1_0500;
/// That of rspirv, in Khronos's registry.
const GENERATOR: Word = 0xf_0000;

pub(crate) fn finish(
    mut declarations: Declarations,
    variables: &Variables,
    descriptors: &[Word],
    kernel: &Kernel,
    entry: Word,
    function: Section,
) -> (Vec<Word>, Reflection) {
    let interface = Interface::recorded(kernel);
    let mut reflection = Reflection {
        entry_point: "main".to_owned(),
        stage: kernel.stage,
        per_sample: kernel.properties.get("per_sample") == Some(&Term::Bool(true)),
        push_constant_offset: interface.push_constant_offset,
        invocations: kernel.shape.map(|_| kernel.most_invocations()),
        subgroup_size: kernel.mapping.filter(|mapping| mapping.uses_subgroups).map(|_| kernel.wave_size),
        constants: interface.constants(kernel),
        ..Reflection::default()
    };
    let mut modes = float_modes(&mut declarations);
    let model = match kernel.stage {
        ShaderStage::Vertex => ExecutionModel::Vertex,
        ShaderStage::Pixel => {
            modes.push(vec![ExecutionMode::OriginUpperLeft as Word]);
            if kernel.properties.get("early_tests") == Some(&Term::Bool(true)) {
                modes.push(vec![ExecutionMode::EarlyFragmentTests as Word]);
            }
            ExecutionModel::Fragment
        }
        _ => {
            if let Size::Known(invocations) = variables.invocations(&mut declarations) {
                modes.push(vec![ExecutionMode::LocalSize as Word, invocations, 1, 1]);
            }
            ExecutionModel::GLCompute
        }
    };
    for variable in variables.declared.keys() {
        let Variable::Port(port) = *variable else { continue };
        modes.extend(port.mode().map(|mode| vec![mode as Word]));
        (if port.is_output() { &mut reflection.outputs } else { &mut reflection.inputs }).push(port.reflect());
    }
    let uses_quads = declarations.capabilities.contains(&Capability::GroupNonUniformQuad);
    if (reflection.subgroup_size.is_some() || uses_quads) && declarations.offers("host.maximal_reconvergence") {
        declarations.require(Capability::Shader, Some("SPV_KHR_maximal_reconvergence"));
        modes.push(vec![ExecutionMode::MaximallyReconvergesKHR as Word]);
    }
    reflection.subgroup_size.take_if(|_| declarations.offers("host.subgroup_size_varies"));

    let interface: Vec<Word> = variables.declared.values().chain(descriptors).copied().collect();
    let Declarations { imports, annotations, globals, capabilities, extensions, next_id, .. } = declarations;
    let mut start = Section(vec![MAGIC_NUMBER, VERSION_1_5, GENERATOR, next_id, 0]);
    capabilities.iter().for_each(|&capability| start.push(Op::Capability, [&[capability as Word]]));
    extensions.iter().for_each(|extension| start.push(Op::Extension, [&text(extension)]));
    start.0.extend(imports.0);
    start.push(Op::MemoryModel, [&[AddressingModel::PhysicalStorageBuffer64 as Word, MemoryModel::Vulkan as Word]]);
    start.push(Op::EntryPoint, [&[model as Word, entry], &text(&reflection.entry_point), &interface]);
    modes.iter().for_each(|mode| start.push(Op::ExecutionMode, [&[entry], mode]));
    // An instruction has at most 65,535 words.
    start.push(Op::Name, [&[entry], &text(&String::from_iter(kernel.name.chars().take(4096)))]);

    reflection.capabilities = capabilities.iter().map(|capability| format!("{capability:?}")).collect();
    reflection.extensions = extensions.into_iter().collect();
    ([start.0, annotations.0, globals.0, function.0].concat(), reflection)
}

/// The profile's float behaviour was measured under every mode that it offers, so the module asks for them all.
fn float_modes(declarations: &mut Declarations) -> Vec<Vec<Word>> {
    let mut modes = Vec::new();
    for scalar in declarations.scalars.clone().into_iter().filter(|scalar| scalar.is_float()) {
        for (setting, mode, capability) in FLOAT_MODES {
            if declarations.offers(&format!("host.{}_{setting}", scalar.name())) {
                declarations.require(capability, None);
                modes.push(vec![mode as Word, scalar.width()]);
            }
        }
    }
    modes
}
