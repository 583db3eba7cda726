//! What float arithmetic does under the modes that a module asks for. One shader runs every experiment, on operands
//! from a buffer, so that the driver can fold nothing.

mod experiments;

use super::shader::Shader;
use crate::{Device, Result};
use experiments::{Experiment, Operation};
use relane_ir::{Scalar, Type};
use relane_specs::Profile;
use rspirv::spirv::{Capability, ExecutionMode, GlslStd450Op, Op, Word};
use std::collections::BTreeMap;

/// The invocations, each of which tries one case of every experiment.
const SAMPLES: u32 = 4096;
const WORKGROUP: u32 = 128;
/// A sample is three operands and a result, of 64 bits each.
const SAMPLE_BYTES: u32 = 32;
const RESULT: u32 = 3;

pub fn measure(device: &Device, profile: &mut Profile) -> Result<()> {
    let available = |ty| match ty {
        Type::F16 => profile.has("float16"),
        Type::F64 => profile.has("float64"),
        _ => true,
    };
    let mut experiments = experiments::all();
    // A setting is false if none of its experiments can run.
    let mut verdicts: BTreeMap<_, _> = experiments.iter().map(|experiment| (experiment.setting, None)).collect();
    experiments.retain(|experiment| available(experiment.from) && available(experiment.to));

    let mut shader = Shader::new(WORKGROUP, None);
    for ty in [Type::F16, Type::F32, Type::F64].into_iter().filter(|&ty| available(ty)) {
        ask_for_modes(&mut shader, profile, ty);
    }
    let invocation = shader.invocation();
    let mut contents = Vec::new();
    for experiment in &experiments {
        perform(&mut shader, experiment, 4 * contents.len() as u32, invocation);
        let samples = experiment.cases.iter().cycle().take(SAMPLES as usize);
        let values = samples.flat_map(|case| case.operands.into_iter().chain([0]));
        contents.extend(values.flat_map(|value| [value as u32, (value >> 32) as u32]));
    }

    let contents = shader.run(device, SAMPLES / WORKGROUP, &contents)?;
    let values: Vec<_> = contents.chunks(2).map(|words| u64::from(words[0]) | u64::from(words[1]) << 32).collect();
    let mut results = values.chunks(SAMPLE_BYTES as usize / 8).map(|sample| sample[RESULT as usize]);
    for experiment in &experiments {
        let results: Vec<_> = results.by_ref().take(SAMPLES as usize).collect();
        let passed = experiment.cases.iter().zip(results).all(|(case, bits)| case.accepts(bits & experiment.to.mask()));
        *verdicts.entry(experiment.setting).or_default().get_or_insert(true) &= passed;
    }
    verdicts.into_iter().for_each(|(setting, verdict)| profile.set(setting, verdict.unwrap_or(false)));
    Ok(())
}

fn ask_for_modes(shader: &mut Shader, profile: &Profile, ty: Type) {
    let modes = [
        ("denormal", Capability::DenormPreserve, ExecutionMode::DenormPreserve),
        ("special", Capability::SignedZeroInfNanPreserve, ExecutionMode::SignedZeroInfNanPreserve),
        ("nearest", Capability::RoundingModeRTE, ExecutionMode::RoundingModeRTE),
    ];
    for (name, capability, mode) in modes {
        if profile.has(&format!("{ty}_{name}_mode")) {
            shader.float_mode(capability, mode, ty);
        }
    }
}

/// Emits an experiment whose samples lie from the byte `start` on.
fn perform(shader: &mut Shader, experiment: &Experiment, start: u32, invocation: Word) {
    let &Experiment { operation, from, to, .. } = experiment;
    let mut address = |slot: u32| shader.address(start + 8 * slot, invocation, SAMPLE_BYTES);
    let (sources, destination) = ((0..operation.operands()).map(&mut address).collect::<Vec<_>>(), address(RESULT));
    let operands: Vec<_> = sources.into_iter().map(|source| load_float(shader, source, from)).collect();
    let result = match operation {
        Operation::Core(op, _) => shader.op(op, to, &operands),
        Operation::Glsl(op, _) => shader.glsl(op, to, &operands),
        Operation::Reciprocal => {
            let one = shader.constant(1f32.to_bits());
            let one = shader.op(Op::Bitcast, Type::F32, &[one]);
            shader.op(Op::FDiv, to, &[one, operands[0]])
        }
        Operation::PackHalves => {
            let pair = shader.op(Op::CompositeConstruct, Type::vector(Scalar::F32, 2), &[operands[0], operands[0]]);
            shader.glsl(GlslStd450Op::PackHalf2x16, to, &[pair])
        }
        Operation::IfLess => {
            let less = shader.op(Op::FOrdLessThan, Type::BOOL, &operands[..2]);
            shader.op(Op::Select, to, &[less, operands[2], operands[0]])
        }
    };
    // As in a translated module.
    if matches!(operation, Operation::Core(..) | Operation::Glsl(GlslStd450Op::Fma, _) | Operation::Reciprocal) {
        shader.forbid_contraction(result);
    }
    store_float(shader, destination, to, result);
}

// A half travels in a word, since a device with `f16` arithmetic may lack 16-bit accesses.
const HALVES: Type = Type::vector(Scalar::F16, 2);

fn load_float(shader: &mut Shader, address: Word, ty: Type) -> Word {
    if ty != Type::F16 {
        return shader.load(address, ty);
    }
    let word = shader.load(address, Type::U32);
    let halves = shader.op(Op::Bitcast, HALVES, &[word]);
    shader.extract(ty, halves, 0)
}

fn store_float(shader: &mut Shader, address: Word, ty: Type, value: Word) {
    if ty != Type::F16 {
        return shader.store(address, ty, value);
    }
    let halves = shader.op(Op::CompositeConstruct, HALVES, &[value, value]);
    let word = shader.op(Op::Bitcast, Type::U32, &[halves]);
    shader.store(address, Type::U32, word);
}
