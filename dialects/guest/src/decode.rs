//! From machine code to instructions.

use crate::{Flow, GuestError, Place, Program};
use relane_ir::{Function, Instruction, Module, Op, OpId};
use relane_lang::{Architecture, EvalError, Evaluator, Guest, InstructionBits, NoValues, Settings, Spec};
use std::collections::BTreeMap;
use std::fmt::Write;

struct Decoder<'a> {
    spec: &'a Spec,
    program: &'a Program,
    guest: &'a Guest,
    architecture: &'a Architecture,
    settings: Settings,
}

struct Decoded {
    op: OpId,
    instruction: Instruction,
}

/// The instructions that can be reached from the kernel's entry, in the order of their addresses.
pub fn decode(spec: &Spec, program: &Program) -> Result<Module, GuestError> {
    let decoder = Decoder::new(spec, program)?;
    let mut found = BTreeMap::new();
    let mut pending = vec![program.kernel.entry];
    while let Some(address) = pending.pop() {
        if found.contains_key(&address) {
            continue;
        }
        let decoded = decoder.at(address)?;
        let Instruction { size, ref fields } = decoded.instruction;
        let flow = Flow::of(spec, &decoder.settings, decoded.op, fields, address);
        let flow = flow.map_err(|error| decoder.error(address, size, &error))?;
        pending.extend(flow.successors(&program.kernel, address, address + size));
        found.insert(address, decoded);
    }

    let mut function = Function::default();
    for (address, Decoded { op, instruction }) in found {
        function.append(function.body, Op::new(op, function.instructions.len() as u64, &[], address));
        function.instructions.push(instruction);
    }
    function.code = program.code.clone();
    Ok(Module { kernel: program.kernel.clone(), function })
}

/// A line for each instruction of the kernel's own code: its offset, and its vendor's syntax.
pub fn disassemble(spec: &Spec, program: &Program) -> Result<String, GuestError> {
    let decoder = Decoder::new(spec, program)?;
    let mut listing = String::new();
    let (entry, mut address) = (program.kernel.entry, program.kernel.entry);
    while ((address - entry) as usize) < program.own_bytes {
        let Decoded { op, instruction: Instruction { size, fields } } = decoder.at(address)?;
        let mut sink = NoValues;
        let mut evaluator = Evaluator::new(spec, &decoder.settings, &mut sink);
        evaluator.address = address;
        let text = evaluator.syntax(op, &fields).map_err(|error| decoder.error(address, size, &error))?;
        writeln!(listing, "{:04x}: {text}", address - entry).expect("a string grows");
        address += size;
    }
    Ok(listing)
}

impl<'a> Decoder<'a> {
    fn new(spec: &'a Spec, program: &'a Program) -> Result<Self, GuestError> {
        let name = &program.kernel.architecture;
        let (guest, architecture) = spec.architecture(name).ok_or_else(|| GuestError::Architecture(name.clone()))?;
        Ok(Self {
            spec,
            program,
            guest,
            architecture,
            settings: Settings::new(spec).with_kernel(spec, &program.kernel),
        })
    }

    fn at(&self, address: u32) -> Result<Decoded, GuestError> {
        let code = self.program.code.get(address as usize..).unwrap_or_default();
        let mut bits = InstructionBits::new(code);
        let mut sink = NoValues;
        let mut evaluator = Evaluator::new(self.spec, &self.settings, &mut sink);
        evaluator.address = address;
        let (size, opcode) =
            evaluator.size_and_opcode(self.guest, &mut bits).map_err(|error| self.error(address, 16, &error))?;
        if code.len() < size as usize {
            return Err(GuestError::PastEnd { address });
        }
        let mut first_error = None;
        for &op in self.architecture.opcodes.get(&opcode).into_iter().flatten() {
            match evaluator.decode(op, bits, size) {
                Ok(Some(instruction)) if instruction.size as usize > code.len() => {
                    return Err(GuestError::PastEnd { address });
                }
                Ok(Some(instruction)) => return Ok(Decoded { op, instruction }),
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

    fn error(&self, address: u32, size: u32, error: &EvalError) -> GuestError {
        GuestError::Refused { place: Place::new(&self.program.code, address, size), cause: error.render(self.spec) }
    }
}
