//! Finds where the indirect jumps and calls of lockstep code go, and which modes it switches to, by propagating
//! constants through each chain of calls.

use crate::GuestError;
use crate::Transfer;
use crate::constants::{Known, Machine, Registers};
use crate::decode::Decoder;
use relane_ir::{Facts, Kernel};
use relane_lang::EvalError;
use std::collections::{BTreeMap, BTreeSet};

/// Code is copied for each mode, so a switch may leave only so many bits open.
const MAX_UNKNOWN_MODE_BITS: u32 = 4;
/// A step is an instruction that runs, or a register or return address that is kept for a block.
const MAX_STEPS: usize = 1 << 22;

#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
struct Point {
    address: u32,
    mode: u32,
    /// Where each call in progress returns.
    stack: Vec<u32>,
}

struct Finder<'a, 'b> {
    decoder: &'a mut Decoder<'b>,
    functions: BTreeSet<u32>,
    /// The functions that a pointer of unknown value may name.
    address_taken: BTreeSet<u32>,
    states: BTreeMap<Point, Registers>,
    pending: BTreeSet<Point>,
    /// The registers before each call, by the stack within it.
    before_calls: BTreeMap<Vec<u32>, Registers>,
    targets: BTreeMap<u32, BTreeSet<u32>>,
    returns: BTreeSet<u32>,
    /// The blocks that end in a call through an unknown pointer.
    unknown_calls: BTreeSet<Point>,
    steps: usize,
}

/// Lists the targets and the functions in `kernel`.
pub(crate) fn find(decoder: &mut Decoder, kernel: &mut Kernel) -> Result<(), GuestError> {
    let [functions, address_taken] =
        [&kernel.functions, &kernel.address_taken].map(|list| list.iter().copied().collect());
    let (states, pending, before_calls, targets, returns, unknown_calls) = Default::default();
    let mut finder = Finder {
        decoder,
        functions,
        address_taken,
        states,
        pending,
        before_calls,
        targets,
        returns,
        unknown_calls,
        steps: 0,
    };
    finder.reach(Point { address: kernel.entry, mode: kernel.mode, stack: Vec::new() }, &Registers::new());
    while let Some(start) = finder.pending.pop_first() {
        finder.run_block(start, kernel)?;
    }
    for (&address, targets) in &finder.targets {
        if targets.is_empty() || finder.returns.contains(&address) {
            return Err(finder.refusal(address, "its target cannot be found by propagating constants"));
        }
    }
    kernel.indirect_targets =
        finder.targets.into_iter().map(|(address, targets)| (address, Vec::from_iter(targets))).collect();
    kernel.functions = Vec::from_iter(finder.functions);
    Ok(())
}

impl Finder<'_, '_> {
    fn reach(&mut self, point: Point, registers: &Registers) {
        self.steps += registers.len() + point.stack.len();
        let merged = match self.states.get(&point) {
            None => registers.clone(),
            Some(old) => {
                old.iter().filter_map(|(&index, old)| Some((index, old.common(registers.get(&index)?)?))).collect()
            }
        };
        if self.states.get(&point) != Some(&merged) {
            self.states.insert(point.clone(), merged);
            self.pending.insert(point);
        }
    }

    fn run_block(&mut self, start: Point, kernel: &Kernel) -> Result<(), GuestError> {
        let (spec, settings) = (self.decoder.spec, self.decoder.settings);
        let mut machine = Machine::new(spec, settings, kernel.wave_size, self.states[&start].clone());
        let mut at = start.clone();
        let next = loop {
            let (op, instruction) = self.decoder.at(at.address)?;
            machine
                .run(op, &instruction, at.address, at.mode)
                .map_err(|error| self.decoder.error(at.address, &error))?;
            self.steps += 1;
            let next = at.address.wrapping_add(instruction.size);
            if !machine.exits.is_empty() || machine.next_mode.is_some() {
                break next;
            }
            at.address = next;
        };
        if self.steps > MAX_STEPS {
            return Err(self.refusal(at.address, "the kernel has too many chains of calls"));
        }

        self.note_function_pointers(&machine.registers, kernel);
        if let Some(facts) = machine.next_mode {
            let modes = possible_values(facts).ok_or_else(|| {
                self.refusal(at.address, "it sets too much of the mode to a value that is not constant")
            })?;
            self.targets.entry(at.address).or_default().extend(&modes);
            modes
                .into_iter()
                .for_each(|mode| self.reach(Point { address: next, mode, ..at.clone() }, &machine.registers));
            return Ok(());
        }
        for &(transfer, target) in &machine.exits {
            // The call of a fetch shader is listed already.
            let target = target.or_else(|| kernel.indirect_targets.get(&at.address)?.first().copied());
            if transfer == Transfer::CallIndirect && target.is_none() {
                self.unknown_calls.insert(start.clone());
            }
            self.leave(transfer, target, &at, next, &machine.registers)?;
        }
        if machine.falls_through {
            self.reach(Point { address: next, ..at }, &machine.registers);
        }
        Ok(())
    }

    fn note_function_pointers(&mut self, registers: &Registers, kernel: &Kernel) {
        let constants = registers.values().filter_map(Known::as_constant).map(|bits| bits as u32);
        for function in constants.filter(|&address| address != kernel.entry && kernel.functions.contains(&address)) {
            if self.address_taken.insert(function) {
                self.pending.extend(self.unknown_calls.iter().cloned());
            }
        }
    }

    fn leave(
        &mut self,
        transfer: Transfer,
        target: Option<u32>,
        at: &Point,
        next: u32,
        registers: &Registers,
    ) -> Result<(), GuestError> {
        let back = at.stack.last().copied();
        match (transfer, target) {
            (Transfer::Exit, _) => {}
            (Transfer::Jump(address), _) => self.reach(Point { address, ..at.clone() }, registers),
            (Transfer::Call(address), _) => self.call(address, at, next, registers),
            (Transfer::CallIndirect, _) => {
                let callees = target.map_or_else(|| self.address_taken.clone(), |target| [target].into());
                callees.iter().for_each(|&address| self.call(address, at, next, registers));
                self.targets.entry(at.address).or_default().extend(callees);
            }
            // A target that was lost track of is taken for the return address, unless it may be a function's.
            (_, target)
                if let Some(back) =
                    back.filter(|&back| target.map_or(self.unknown_calls.is_empty(), |target| target == back)) =>
            {
                self.returns.insert(at.address);
                self.return_to(back, at, registers.clone());
            }
            (_, Some(address)) => {
                self.targets.entry(at.address).or_default().insert(address);
                self.reach(Point { address, ..at.clone() }, registers);
            }
            (_, None) => return Err(self.refusal(at.address, "its target cannot be found by propagating constants")),
        }
        Ok(())
    }

    fn call(&mut self, address: u32, at: &Point, back: u32, registers: &Registers) {
        self.functions.insert(address);
        // Recursion is refused when calls are inlined.
        if !at.stack.contains(&back) {
            let stack = [&at.stack[..], &[back]].concat();
            self.before_calls.insert(stack.clone(), registers.clone());
            self.reach(Point { address, mode: at.mode, stack }, registers);
        }
    }

    /// A callee saves registers in memory, which is not followed. One that held an address in the code, and of which
    /// nothing is known now, was restored or is dead.
    fn return_to(&mut self, address: u32, at: &Point, mut registers: Registers) {
        let is_code = |_, bits: u64| self.functions.contains(&(bits as u32)) || at.stack.contains(&(bits as u32));
        for (&index, before) in &self.before_calls[&at.stack] {
            if let Some(saved) = before.filtered(is_code).filter(|_| !registers.contains_key(&index)) {
                registers.insert(index, saved);
            }
        }
        let stack = at.stack[..at.stack.len() - 1].to_vec();
        self.reach(Point { address, mode: at.mode, stack }, &registers);
    }

    fn refusal(&self, address: u32, cause: &str) -> GuestError {
        self.decoder.error(address, &EvalError::refusal(cause))
    }
}

fn possible_values(facts: Facts) -> Option<Vec<u32>> {
    let open = !(facts.zeros | facts.ones) as u32;
    let subsets = std::iter::successors(Some(open), |&subset| subset.checked_sub(1).map(|fewer| fewer & open));
    (open.count_ones() <= MAX_UNKNOWN_MODE_BITS).then(|| subsets.map(|subset| facts.ones as u32 | subset).collect())
}
