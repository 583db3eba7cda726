//! One subgroup, or a batch of invocations where the host has no subgroups.

use super::fault::{Cause, Use};
use super::flow::{Flow, Party};
use super::values::{Value, Values, each, first_lanes};
use super::workgroup::Environment;
use crate::step::{Action, Check, Code, Leave, Slot};
use crate::wave::Lanes;
use relane_ir::Primitive;
use relane_specs::gpu::Scope;

pub(super) struct Subgroup {
    /// The place of lane 0 in the workgroup.
    pub first: usize,
    pub present: Lanes,
    pub flow: Flow,
    values: Values,
    /// How many turns in a row have ended with lanes still in a loop.
    long_turns: u32,
}

/// After this many, each party of a batch gets a turn of its own, since one may be spinning for another.
const PATIENCE: u32 = 32;

/// A fault, before its step and place are put in the guest's terms.
pub(super) struct Stop {
    pub step: usize,
    pub place: usize,
    pub cause: Cause,
}

type Failure = (usize, Cause);

impl Subgroup {
    pub fn new(code: &Code, first: usize, invocations: usize) -> Self {
        let (present, values) = (first_lanes(invocations), Values::new(code, invocations));
        Self { first, present, flow: Flow::default(), values, long_turns: 0 }
    }

    pub fn restart(&mut self) {
        self.flow.add(Party::at_entry(self.present));
    }

    /// Runs until no lane can, or until it has gone round `allowance` loops.
    pub fn take_turn(&mut self, environment: &mut Environment, allowance: u64) -> Result<(), Stop> {
        self.run(environment, allowance)?;
        self.long_turns = if self.flow.can_run() { (self.long_turns + 1) % PATIENCE } else { 0 };
        if environment.traits.batches_invocations && self.long_turns == PATIENCE - 1 {
            let mut served = Vec::new();
            for party in self.flow.take_all() {
                self.flow.add(party);
                self.run(environment, allowance)?;
                served.extend(self.flow.take_all());
            }
            served.into_iter().for_each(|party| self.flow.add(party));
        }
        Ok(())
    }

    fn run(&mut self, environment: &mut Environment, allowance: u64) -> Result<(), Stop> {
        let end = environment.loops + allowance;
        while environment.loops < end
            && let Some(party) = self.flow.take_next()
        {
            let mut at = party.step;
            let ran = self.run_straight(&mut at, party, environment);
            ran.map_err(|(lane, cause)| Stop { step: at, place: self.first + lane, cause })?;
        }
        Ok(())
    }

    /// Runs a party until it leaves the straight path or catches up with another.
    fn run_straight(&mut self, at: &mut usize, mut party: Party, environment: &mut Environment) -> Result<(), Failure> {
        let (code, active, others) = (environment.code, party.lanes, self.flow.next_meeting(*at));
        while *at != others {
            let step = &code.steps[*at];
            let enabled = match step.predicate {
                Some(predicate) => self.decide(predicate, active, environment)?,
                None => active,
            };
            match step.action {
                Action::Compute { ref op, operands, result } => self.values.compute(op, operands, result, enabled),
                Action::Copy { from, to } => self.values.copy(from, to, enabled),
                Action::Leave(ref leave) => {
                    party.step = *at;
                    return self.leave(leave, party, enabled, environment);
                }
                ref action => self.perform(action, *at as u32, active, enabled, environment)?,
            }
            *at += 1;
        }
        party.step = *at;
        self.flow.add(party);
        Ok(())
    }

    fn decide(&self, condition: Slot, lanes: Lanes, environment: &Environment) -> Result<Lanes, Failure> {
        for lane in each(self.values.undefined_among(condition, lanes)) {
            environment.require(self.values.get(condition, lane), Use::Branch).map_err(|cause| (lane, cause))?;
        }
        Ok(self.values.where_true(condition, lanes))
    }

    fn leave(
        &mut self,
        leave: &Leave,
        party: Party,
        lanes: Lanes,
        environment: &mut Environment,
    ) -> Result<(), Failure> {
        match *leave {
            Leave::Goto(target) => {
                environment.loops += u64::from(target <= party.step);
                self.flow.branch(party, lanes, target);
            }
            Leave::Barrier => {
                let waiting = self.flow.hold(&party, lanes);
                self.flow.at_barriers.extend((lanes != 0).then_some(waiting));
            }
            Leave::Exit => _ = self.flow.hold(&party, lanes),
            _ => return Err((party.lanes.trailing_zeros() as usize, Cause::MachineCode)),
        }
        Ok(())
    }

    fn perform(
        &mut self,
        action: &Action,
        step: u32,
        active: Lanes,
        lanes: Lanes,
        environment: &mut Environment,
    ) -> Result<(), Failure> {
        let (values, first) = (&mut self.values, self.first);
        match *action {
            Action::Query { what, attribute, result } => values.set_each(result, lanes, |_, lane| {
                Value::defined(match what {
                    Primitive::FlatThreadId => environment.invocations[first + lane].into(),
                    Primitive::LaneId => lane as u64,
                    Primitive::WaveId => (first / environment.traits.width) as u64,
                    _ => environment.launch.query(what, attribute),
                })
            }),
            Action::Argument { offset, result } => {
                for lane in each(lanes) {
                    let offset = environment.require(values.get(offset, lane), Use::Address);
                    let offset = offset.map_err(|cause| (lane, cause))?;
                    values.set(result, lane, Value::defined(environment.launch.argument(offset)));
                }
            }
            Action::Ballot { condition, word, result } => {
                let in_word = lanes & Lanes::from(u32::MAX).checked_shl(32 * word).unwrap_or(0);
                let bits = |lanes: Lanes| lanes.checked_shr(32 * word).unwrap_or(0) as u64;
                let undefined = values.undefined_among(condition, in_word);
                let origin = each(undefined).next().map_or(0, |lane| values.get(condition, lane).origin);
                let ballot =
                    Value { bits: bits(values.where_true(condition, in_word)), undefined: bits(undefined), origin };
                values.set_each(result, lanes, |_, _| ballot);
            }
            Action::Shuffle { value, lane: source, result } => values.set_each(result, lanes, |values, lane| {
                let source = values.get(source, lane);
                match lanes.checked_shr(source.bits as u32) {
                    _ if source.undefined != 0 => Value::junk(u32::MAX.into(), source.origin),
                    Some(others) if others & 1 != 0 => values.get(value, source.bits as usize),
                    _ => Value::junk(u32::MAX.into(), step),
                }
            }),
            Action::Access(ref access) => {
                for lane in each(lanes) {
                    environment.access(access, step, first, lane, values).map_err(|cause| (lane, cause))?;
                }
                for &result in &access.results {
                    values.set_each(result, active & !lanes, |_, _| Value::junk(access.ty.mask(), step));
                }
            }
            Action::Check(check) => return self.check(check, step, lanes, environment),
            _ => return Err((active.trailing_zeros() as usize, Cause::MachineCode)),
        }
        Ok(())
    }

    fn check(&mut self, check: Check, step: u32, lanes: Lanes, environment: &mut Environment) -> Result<(), Failure> {
        let values = &mut self.values;
        match check {
            // Undefined operands count as the bits that they happen to hold: a guard makes any of them safe.
            Check::Forbid { condition, op } => {
                if let Some(lane) = each(values.where_true(condition, lanes)).next() {
                    return Err((lane, Cause::Forbidden { op: environment.spec.registry[op].name.clone() }));
                }
            }
            Check::Undefine { condition, value, result, bits, .. } => {
                let unsure = values.undefined_among(condition, lanes);
                let holds = values.where_true(condition, lanes & !unsure);
                values.copy(value, result, lanes & !unsure & !holds);
                values.set_each(result, holds, |_, _| Value::junk(bits, step));
                values.set_each(result, unsure, |values, lane| Value::junk(bits, values.get(condition, lane).origin));
            }
            Check::WaveBarrier => environment.races.wave_barrier(self.first, lanes),
            Check::Fence(scope) => {
                if environment.traits.lockstep {
                    environment.races.wave_barrier(self.first, lanes);
                }
                if scope != Scope::Wave {
                    environment.races.fence(self.first, lanes);
                }
            }
        }
        Ok(())
    }
}
