//! One subgroup. The lanes that are furthest behind run together, so they meet again after each branch and loop.

use super::fault::{Cause, Use};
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
    /// The lanes that wait at each barrier.
    pub arrivals: Vec<Arrival>,
    values: Values,
    /// The lanes that can run, by their next step, with the lowest last.
    ready: Vec<(usize, Lanes)>,
    turns: Turns,
}

/// For each loop that has gone round and not ended, its last step and how often it has.
type Turns = Vec<(usize, u64)>;

pub(super) struct Arrival {
    pub lanes: Lanes,
    pub step: usize,
    pub turns: Turns,
}

/// A fault, before its step and place are put in the guest's terms.
pub(super) struct Stop {
    pub step: usize,
    pub place: usize,
    pub cause: Cause,
}

type Failure = (usize, Cause);

impl Subgroup {
    pub fn new(code: &Code, width: usize, first: usize, invocations: usize) -> Self {
        let (arrivals, ready, turns) = Default::default();
        Self { first, present: first_lanes(invocations), arrivals, values: Values::new(code, width), ready, turns }
    }

    pub fn restart(&mut self) {
        self.enqueue(0, self.present);
    }

    pub fn can_run(&self) -> bool {
        !self.ready.is_empty()
    }

    pub fn pass_barrier(&mut self) {
        while let Some(Arrival { lanes, step, .. }) = self.arrivals.pop() {
            self.enqueue(step + 1, lanes);
        }
    }

    fn enqueue(&mut self, step: usize, lanes: Lanes) {
        match self.ready.binary_search_by(|(other, _)| step.cmp(other)) {
            _ if lanes == 0 => {}
            Ok(index) => self.ready[index].1 |= lanes,
            Err(index) => self.ready.insert(index, (step, lanes)),
        }
    }

    /// Runs until no lane can, or until it has gone round `allowance` loops.
    pub fn take_turn(&mut self, environment: &mut Environment, allowance: u64) -> Result<(), Stop> {
        let end = environment.loops + allowance;
        while environment.loops < end
            && let Some((mut at, active)) = self.ready.pop()
        {
            let ran = self.run_straight(&mut at, active, environment);
            let stop = |(lane, cause)| Stop { step: at, place: self.first + lane, cause };
            ran.map_err(stop)?;
        }
        Ok(())
    }

    /// Runs lanes until they leave the straight path or catch up with others.
    fn run_straight(&mut self, at: &mut usize, active: Lanes, environment: &mut Environment) -> Result<(), Failure> {
        let (code, others) = (environment.code, self.ready.last().map_or(usize::MAX, |&(step, _)| step));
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
                    self.enqueue(*at + 1, active & !enabled);
                    return self.leave(leave, *at, enabled, environment);
                }
                ref action => self.perform(action, *at as u32, active, enabled, environment)?,
            }
            *at += 1;
        }
        self.enqueue(*at, active);
        Ok(())
    }

    fn decide(&self, condition: Slot, lanes: Lanes, environment: &Environment) -> Result<Lanes, Failure> {
        for lane in each(self.values.undefined_among(condition, lanes)) {
            environment.require(self.values.get(condition, lane), Use::Branch).map_err(|cause| (lane, cause))?;
        }
        Ok(self.values.where_true(condition, lanes))
    }

    fn leave(&mut self, leave: &Leave, at: usize, lanes: Lanes, environment: &mut Environment) -> Result<(), Failure> {
        match *leave {
            Leave::Goto(target) => {
                if target <= at {
                    let turns = self.turns.pop_if(|(last, _)| *last == at).map_or(0, |(_, turns)| turns);
                    self.turns.extend((lanes != 0).then_some((at, turns + 1)));
                    environment.loops += 1;
                }
                self.enqueue(target, lanes);
            }
            _ if lanes == 0 => {}
            Leave::Barrier => self.arrivals.push(Arrival { lanes, step: at, turns: self.turns.clone() }),
            Leave::Exit => {}
            _ => return Err((lanes.trailing_zeros() as usize, Cause::MachineCode)),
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
