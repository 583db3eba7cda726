//! What is traced for one instruction must hold for the others of its form: they decode and expand as they do alone.

use relane_guest::{Container, Program, decode, decode_one};
use relane_ir::{Function, Instruction, Op, OpId, Term, Type};
use relane_lang::{Decodings, EvalError, Evaluator, Expansions, InstructionBits, Settings, Sink, Spec};
use relane_specs::gpu;
use std::collections::{BTreeMap, HashMap};
use std::path::Path;

const VARIANTS: usize = 60;

/// Numbers each value by how it is computed, so two expansions that mean the same leave the same here.
#[derive(Default)]
struct Meaning {
    numbers: HashMap<String, u32>,
    registers: BTreeMap<u16, Term>,
    effects: Vec<String>,
}

struct Observer<'a>(&'a Spec, &'a mut Meaning);

impl Sink for Observer<'_> {
    fn emit(&mut self, op: OpId, ty: Type, attributes: u64, operands: &[Term]) -> Result<Term, EvalError> {
        let Meaning { numbers, registers, effects } = &mut *self.1;
        let text = format!("{op:?} {ty} {attributes} {operands:?}");
        match (op, operands) {
            (gpu::READ_REGISTER, _) if let Some(known) = registers.get(&(attributes as u16)) => {
                return Ok(known.clone());
            }
            (gpu::READ_REGISTER, _) | (_, [.., Term::Bool(false)]) if ty != Type::UNIT => {}
            (gpu::SELECT, [_, yes, no]) if yes == no => return Ok(yes.clone()),
            (gpu::WRITE_REGISTER, [value]) => _ = registers.insert(attributes as u16, value.clone()),
            _ => effects.extend(self.0.registry[op].is_effect().then(|| text.clone())),
        }
        let next = numbers.len() as u32;
        Ok(if ty == Type::UNIT { Term::Unit } else { Term::Value(ty, *numbers.entry(text).or_insert(next)) })
    }
}

/// One instruction of each op in the corpus, and variants of it with a few bits flipped.
fn variants(spec: &Spec, file: &str) -> Vec<Program> {
    let cases = Path::new(env!("CARGO_MANIFEST_DIR")).join("corpus/cases").read_dir().unwrap();
    let mut paths = Vec::from_iter(cases.map(|case| case.unwrap().path().join(file)));
    paths.sort();
    let (mut samples, mut kernel) = (BTreeMap::new(), None);
    for bytes in paths.iter().filter_map(|path| std::fs::read(path).ok()) {
        let container = Container::parse(&bytes).unwrap();
        let program = container.program(container.kernel_names()[0]).unwrap();
        let function = decode(spec, &program).unwrap().function;
        for op in function.ops() {
            let size = function.instructions[op.attributes as usize].size as usize;
            samples.entry(op.id).or_insert_with(|| program.code[op.address as usize..][..size].to_vec());
        }
        kernel.get_or_insert(program.kernel);
    }
    let (kernel, mut random) = (kernel.unwrap(), fastrand::Rng::with_seed(1));
    let mut vary = |sample: &Vec<u8>| {
        let mut code = sample.clone();
        (0..random.usize(1..4)).for_each(|_| code[random.usize(..sample.len())] ^= 1 << random.u8(..8));
        code.extend([0; 12].map(|_| random.u8(..)));
        Program { kernel: kernel.clone(), own_bytes: code.len(), code: code.into() }
    };
    samples.values().flat_map(|sample| std::iter::repeat_n(sample, VARIANTS)).map(&mut vary).collect()
}

fn check(file: &str) {
    let spec = &relane_specs::builtin();
    let (mut shared, all) = (0, variants(spec, file));
    let kernel = &all[0].kernel;
    let (settings, architecture) =
        (Settings::new(spec).with_kernel(spec, kernel), spec.architecture(&kernel.architecture));
    for programs in all.chunks(VARIANTS) {
        let (mut decodings, mut function) = (Decodings::default(), Function::default());
        for program in programs {
            let traced = decodings.of(spec, &settings, architecture.unwrap(), InstructionBits::new(&program.code));
            let Some((op, instruction)) = traced else { continue };
            assert_eq!(
                decode_one(spec, &settings, program, 0).ok(),
                Some((op, instruction.clone())),
                "{:x?}",
                program.code
            );
            shared +=
                usize::from(function.instructions.iter().any(|known| known.form.as_ptr() == instruction.form.as_ptr()));
            function.append(function.body, Op::new(op, function.instructions.len() as u64, &[], 0));
            function.instructions.push(instruction);
        }
        let mut expansions = Expansions::of(&function);
        for (op, instruction) in function.ops().zip(&function.instructions) {
            let (alone, mut meaning) =
                (Instruction::new(instruction.size, instruction.fields().collect()), Meaning::default());
            let mut outcome = |is_traced: bool| {
                let mut observer = Observer(spec, &mut meaning);
                let mut evaluator = Evaluator::new(spec, &settings, &mut observer);
                evaluator.mode = kernel.mode;
                let result = match is_traced {
                    true => expansions.expand(&mut evaluator, op.id, instruction),
                    false => evaluator.expand_instruction(op.id, &alone),
                };
                drop(evaluator);
                (result.is_ok(), std::mem::take(&mut meaning.registers), std::mem::take(&mut meaning.effects))
            };
            assert_eq!(outcome(true), outcome(false), "{} {alone:?}", spec.registry[op.id].name);
        }
    }
    assert!(shared > all.len() / 8, "only {shared} of {} share a form", all.len());
}

#[test]
fn sass_instructions_fare_as_they_do_alone() {
    check("sm_86.cubin");
}

#[test]
fn gcn_instructions_fare_as_they_do_alone() {
    check("gfx700.hsaco");
}

#[test]
fn rdna_instructions_fare_as_they_do_alone() {
    check("gfx1030w64.hsaco");
}
