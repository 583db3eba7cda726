//! From machine code to instructions.

use crate::{Flow, GuestError, Place, Program, targets};
use relane_ir::{Function, Instruction, Kernel, Module, Op, OpId};
use relane_lang::{Architecture, Decodings, EvalError, Evaluator, Guest, InstructionBits, NoValues, Settings, Spec};
use rustc_hash::{FxHashMap, FxHashSet};
use std::cell::LazyCell;
use std::fmt::Write;

/// The most that a kernel may reach, and the most that inlining its calls may leave.
pub const MAX_INSTRUCTIONS: usize = 1 << 18;

/// Of an instruction, for setting memory aside.
const USUAL_BYTES: usize = 8;

pub(crate) struct Decoder<'a> {
    pub spec: &'a Spec,
    pub settings: &'a Settings,
    program: &'a Program,
    guest: &'a Guest,
    architecture: &'a Architecture,
    decoded: FxHashMap<u32, (OpId, Instruction)>,
    forms: Decodings,
}

/// The instructions that can be reached from the kernel's entry, in the order of their addresses.
pub fn decode(spec: &Spec, program: &Program) -> Result<Module, GuestError> {
    let settings = Settings::new(spec).with_kernel(spec, &program.kernel);
    let (mut decoder, mut kernel) = (Decoder::new(spec, &settings, program)?, program.kernel.clone());
    let mut addresses = match decoder.reachable(&kernel, !kernel.lockstep)? {
        Some(addresses) => addresses,
        None => {
            targets::find(&mut decoder, &mut kernel)?;
            decoder.reachable(&kernel, true)?.unwrap_or_default()
        }
    };
    addresses.sort_unstable();

    let mut function = Function::with_room(addresses.len());
    function.instructions.reserve(addresses.len());
    for (address, (op, instruction)) in addresses.iter().filter_map(|address| decoder.decoded.remove_entry(address)) {
        function.append(function.body, Op::new(op, function.instructions.len() as u64, &[], address));
        function.instructions.push(instruction);
    }
    function.code = program.code.clone();
    Ok(Module { kernel, function })
}

/// The instruction at an address. `settings` must be those of the program's kernel.
pub fn decode_one(
    spec: &Spec,
    settings: &Settings,
    program: &Program,
    address: u32,
) -> Result<(OpId, Instruction), GuestError> {
    Decoder::new(spec, settings, program)?.read(address)
}

/// A line for each instruction of the kernel's own code: its offset, and its vendor's syntax.
pub fn disassemble(spec: &Spec, program: &Program) -> Result<String, GuestError> {
    let settings = Settings::new(spec).with_kernel(spec, &program.kernel);
    let mut decoder = Decoder::new(spec, &settings, program)?;
    let mut listing = String::new();
    let (entry, mut address) = (program.kernel.entry, program.kernel.entry);
    let end = LazyCell::new(|| decode(spec, program).ok()?.function.ops().map(|op| op.address).max());
    while ((address - entry) as usize) < program.own_bytes {
        let (op, instruction) = match decoder.at(address) {
            // A compiler may put constants after the last instruction that can run.
            Err(_) if end.is_some_and(|last| last < address) => {
                let rest = &program.code[address as usize..entry as usize + program.own_bytes];
                for (&word, at) in rest.as_chunks().0.iter().zip((address - entry..).step_by(4)) {
                    writeln!(listing, "{at:04x}: .long {:#010x}", u32::from_le_bytes(word)).expect("a string grows");
                }
                break;
            }
            decoded => decoded?,
        };
        let mut sink = NoValues;
        let mut evaluator = Evaluator::new(spec, &settings, &mut sink);
        evaluator.address = address;
        let text = evaluator.syntax(op, &instruction).map_err(|error| decoder.error(address, &error))?;
        writeln!(listing, "{:04x}: {text}", address - entry).expect("a string grows");
        address += instruction.size;
    }
    Ok(listing)
}

impl<'a> Decoder<'a> {
    pub fn new(spec: &'a Spec, settings: &'a Settings, program: &'a Program) -> Result<Self, GuestError> {
        let name = &program.kernel.architecture;
        let (guest, architecture) =
            spec.architecture(name).ok_or_else(|| GuestError::unknown_architecture(spec, name))?;
        Ok(Self {
            spec,
            settings,
            program,
            guest,
            architecture,
            decoded: FxHashMap::default(),
            forms: Decodings::default(),
        })
    }

    /// Gives up at the first indirect jump, unless the kernel lists the targets of those.
    pub fn reachable(&mut self, kernel: &Kernel, lists_targets: bool) -> Result<Option<Vec<u32>>, GuestError> {
        let (mut found, mut pending) = (FxHashSet::default(), vec![kernel.entry]);
        let expected = (self.program.own_bytes / USUAL_BYTES).min(MAX_INSTRUCTIONS);
        found.reserve(expected);
        self.decoded.reserve(expected.saturating_sub(self.decoded.len()));
        while let Some(address) = pending.pop() {
            if !found.insert(address) {
                continue;
            }
            if found.len() > MAX_INSTRUCTIONS {
                return Err(GuestError::TooLong { address });
            }
            let (op, instruction) = self.at(address)?;
            let flow = Flow::of(self.spec, self.settings, op, &instruction, address)
                .map_err(|error| self.error(address, &error))?;
            if flow.is_indirect() && !lists_targets {
                return Ok(None);
            }
            pending.extend(flow.successors(kernel, address, address + instruction.size));
        }
        Ok(Some(Vec::from_iter(found)))
    }

    pub fn at(&mut self, address: u32) -> Result<(OpId, Instruction), GuestError> {
        if let Some(known) = self.decoded.get(&address) {
            return Ok(known.clone());
        }
        let decoded = self.by_form(address).map_or_else(|| self.read(address), Ok)?;
        self.decoded.insert(address, decoded.clone());
        Ok(decoded)
    }

    /// What `read` would give, unless anything is amiss.
    fn by_form(&mut self, address: u32) -> Option<(OpId, Instruction)> {
        let code = self.program.code.get(address as usize..)?;
        let decoded =
            self.forms.of(self.spec, self.settings, (self.guest, self.architecture), InstructionBits::new(code));
        decoded.filter(|(_, instruction)| instruction.size as usize <= code.len())
    }

    fn read(&self, address: u32) -> Result<(OpId, Instruction), GuestError> {
        let code = self.program.code.get(address as usize..).unwrap_or_default();
        let mut bits = InstructionBits::new(code);
        let mut sink = NoValues;
        let mut evaluator = Evaluator::new(self.spec, self.settings, &mut sink);
        evaluator.address = address;
        let (size, opcode) =
            evaluator.size_and_opcode(self.guest, &mut bits).map_err(|error| self.error(address, &error))?;
        if code.len() < size as usize {
            return Err(GuestError::PastEnd { address });
        }
        let mut first_error = None;
        for op in self.architecture.instructions(opcode) {
            match evaluator.decode(op, bits, size) {
                Ok(Some(instruction)) if instruction.size as usize > code.len() => {
                    return Err(GuestError::PastEnd { address });
                }
                Ok(Some(instruction)) => return Ok((op, instruction)),
                Ok(None) => {}
                Err(error) => drop(first_error.get_or_insert(error)),
            }
        }
        let cause = first_error.map_or_else(
            || format!("no {} instruction has opcode {opcode:#x}", self.architecture.name),
            |error| error.render(self.spec),
        );
        Err(GuestError::Unknown { place: Place::new(&self.program.code, address, size), cause })
    }

    pub fn error(&self, address: u32, error: &EvalError) -> GuestError {
        let size = self.decoded.get(&address).map_or(16, |(_, instruction)| instruction.size);
        GuestError::Refused { place: Place::new(&self.program.code, address, size), cause: error.render(self.spec) }
    }
}
