//! Machine code, in a container and bare.

use crate::{BUILTIN, Outcome, Target, Unit, ir, message, repository};
use relane_guest::{BareState, Chip, Container, Members, Mode, Program, decode, disassemble};
use relane_ir::{Kernel, Module, OpId, Term, Type};
use relane_lang::{EvalError, Evaluator, Settings, Sink, Terms};
use std::collections::BTreeMap;
use std::sync::LazyLock;

pub const CONTAINER: Target =
    Target { name: "container", property: loads_sound_programs, seeds: binaries, unit: Unit::Fields };

/// The last byte of its input chooses the `Machine`, and the others are code.
pub const DECODER: Target =
    Target { name: "decoder", property: decodes_soundly, seeds: instructions, unit: Unit::Fields };

/// A file may ask for this many zeros.
const MOST_BYTES: u64 = 1 << 18;
/// `s_endpgm` and `EXIT`.
const AMD_EXIT: [u8; 4] = 0xbf81_0000_u32.to_le_bytes();
const SASS_EXIT: [u8; 16] = 0x000f_ea00_0380_0000_0000_0000_0000_794d_u128.to_le_bytes();

/// An architecture of the specs, at one of its wave sizes.
#[derive(Clone, Copy, Debug)]
pub struct Machine {
    pub architecture: &'static str,
    pub wave_size: u32,
    pub chip: Option<Chip>,
}

static MACHINES: LazyLock<Vec<Machine>> = LazyLock::new(|| {
    let mut machines = Vec::new();
    for guest in &BUILTIN.guests {
        for architecture in guest.architectures.iter().map(|known| known.name.as_str()) {
            let chip = Chip::AMD.into_iter().find(|chip| chip.name() == architecture);
            let sizes = chip.map_or(std::slice::from_ref(&guest.wave_size), |chip| chip.wave_sizes());
            machines.extend(sizes.iter().map(|&wave_size| Machine { architecture, wave_size, chip }));
        }
    }
    machines
});

impl Machine {
    pub fn all() -> &'static [Self] {
        &MACHINES
    }

    /// Exits follow the code, so that control seldom runs off its end.
    fn program(self, code: &[u8]) -> Program {
        let Self { architecture, wave_size, chip } = self;
        let exit: &[u8] = if chip.is_some() { &AMD_EXIT } else { &SASS_EXIT };
        let code = [&code[..code.len() - code.len() % exit.len()], &exit.repeat(4)].concat();
        let Some(chip) = chip else {
            let kernel = Kernel { architecture: architecture.to_owned(), wave_size, ..Kernel::default() };
            return Program { kernel, own_bytes: code.len(), code: code.into() };
        };
        let state = BareState {
            chip,
            architecture: None,
            wave_size,
            user_words: 4,
            group_ids: 1,
            mode: Mode::default(),
            local_bytes: 64,
            stage: Default::default(),
        };
        state.program(&code).unwrap()
    }
}

fn loads_sound_programs(input: &[u8]) -> Outcome {
    let members = Members::within(input, None, MOST_BYTES).map_err(message)?;
    let container = Container::of(&members).map_err(message)?;
    container.kernel_names().into_iter().take(2).try_for_each(|name| {
        let program = container.program(name).map_err(message)?;
        let Program { kernel, code, own_bytes } = &program;
        assert!(kernel.entry as usize + own_bytes <= code.len());
        assert!(kernel.functions.iter().all(|&start| (start as usize) < code.len()));
        assert!(kernel.address_taken.iter().all(|start| kernel.functions.contains(start)));
        // This verifies the interface, even if the code does not decode.
        let interface = Module { kernel: kernel.clone(), ..Module::default() };
        assert_eq!(&ir::read_back(&interface).kernel, kernel);
        check_code(&program)
    })
}

fn decodes_soundly(input: &[u8]) -> Outcome {
    let (&machine, code) = input.split_last().ok_or("it is empty")?;
    check_code(&MACHINES[machine as usize % MACHINES.len()].program(code))
}

/// What decodes also disassembles, has a meaning or is refused on purpose, and survives being printed as IR.
fn check_code(program: &Program) -> Outcome {
    let module = decode(&BUILTIN, program).map_err(message)?;
    let Module { kernel, function } = &module;
    let settings = Settings::new(&BUILTIN).with_kernel(&BUILTIN, kernel);
    let mut single = Program { own_bytes: 1, ..program.clone() };
    for op in function.ops() {
        single.kernel.entry = op.address;
        let listing = disassemble(&BUILTIN, &single).unwrap_or_else(|error| panic!("{error}"));
        assert_eq!(listing.lines().count(), 1, "{listing}");

        let mut sink = Discard(0);
        let mut evaluator = Evaluator::new(&BUILTIN, &settings, &mut sink);
        (evaluator.address, evaluator.mode) = (op.address, kernel.mode);
        if let Err(error) = evaluator.expand_instruction(op.id, &function.instructions[op.attributes as usize]) {
            assert!(error.is_refusal(), "{listing}{}", error.render(&BUILTIN));
        }
    }
    let parsed = ir::read_back(&module);
    assert_eq!((&parsed.kernel, &parsed.function.instructions), (kernel, &function.instructions));
    Ok(())
}

/// Takes any op, and forgets it.
struct Discard(u32);

impl Sink for Discard {
    fn emit(&mut self, _: OpId, ty: Type, _: u64, _: &[Term]) -> Result<Term, EvalError> {
        self.0 += 1;
        Ok(if ty == Type::UNIT { Term::Unit } else { Term::Value(ty, self.0) })
    }

    fn begin_loop(&mut self, first: &[Term]) -> Result<Terms, EvalError> {
        first.iter().filter_map(Term::ty).map(|ty| self.emit(OpId(0), ty, 0, &[])).collect()
    }

    fn end_loop(&mut self, first: &[Term], _: &[Term]) -> Result<Terms, EvalError> {
        self.begin_loop(first)
    }
}

fn corpus() -> impl Iterator<Item = Vec<u8>> {
    [".cubin", ".hsaco"].into_iter().flat_map(|ending| repository::files("tests/corpus/cases", ending))
}

/// Those with little code, which takes long to check, and those that have functions or data to link.
fn binaries() -> Vec<Vec<u8>> {
    let is_wanted = |Program { kernel, own_bytes, .. }: Program| own_bytes <= 512 || !kernel.functions.is_empty();
    let plain = corpus().filter(|file| file.len() < 12 << 10 && first_program(file).is_some_and(is_wanted));
    plain
        .chain([".fatbin", ".hipfb"].into_iter().flat_map(|ending| repository::files("tests/archives", ending)))
        .collect()
}

fn first_program(file: &[u8]) -> Option<Program> {
    let container = Container::parse(file).ok()?;
    container.program(container.kernel_names().first()?).ok()
}

/// For each op that a machine has in the corpus, its first instruction. Also the short kernels, for their jumps.
fn instructions() -> Vec<Vec<u8>> {
    let (mut singles, mut kernels) = (BTreeMap::new(), Vec::new());
    for program in corpus().filter_map(|file| first_program(&file)) {
        let Ok(Module { kernel, function }) = decode(&BUILTIN, &program) else { continue };
        let is_own = |own: &Machine| own.architecture == kernel.architecture && own.wave_size == kernel.wave_size;
        let machine = MACHINES.iter().position(is_own).unwrap() as u8;
        let seed = |start: u32, size: usize| [&program.code[start as usize..][..size], &[machine]].concat();
        for op in function.ops() {
            let size = function.instructions[op.attributes as usize].size as usize;
            singles.entry((machine, op.id)).or_insert_with(|| seed(op.address, size));
        }
        kernels.extend((program.own_bytes <= 256).then(|| seed(kernel.entry, program.own_bytes)));
    }
    singles.into_values().chain(kernels).collect()
}
