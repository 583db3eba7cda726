//! Runs the subgroups of a workgroup in a random order, from barrier to barrier.

use super::fault::{Cause, Fault, Origin, Source, Use};
use super::races::Races;
use super::storage::{Byte, Storage};
use super::subgroup::{Stop, Subgroup};
use super::values::{Value, each};
use super::{Options, Outcome};
use crate::Memory;
use crate::launch::Launch;
use crate::step::{Action, Check, Code};
use fastrand::Rng;
use relane_ir::Kernel;
use relane_lang::Spec;
use std::collections::BTreeMap;

/// The most loops that a subgroup goes round before the next one's turn, so that one which spins lets the others on.
const LONGEST_TURN: u64 = 64;

#[derive(Clone, Copy)]
pub(super) struct HostTraits {
    pub width: usize,
    /// The module does not ask for full subgroups, so any invocations may share one.
    pub scatters_invocations: bool,
    /// The host has no subgroups. `width` invocations run together only to save time.
    pub batches_invocations: bool,
    pub lockstep: bool,
    pub barriers_skip_exited: bool,
}

pub(super) struct Workgroup<'a> {
    subgroups: Vec<Subgroup>,
    environment: Environment<'a>,
}

/// What the subgroups share.
pub(super) struct Environment<'a> {
    pub spec: &'a Spec,
    pub code: &'a Code,
    pub traits: HostTraits,
    pub options: &'a Options,
    pub launch: Launch<'a>,
    /// The index of the invocation at each place.
    pub invocations: Vec<u32>,
    /// How often the workgroup has gone round a loop.
    pub loops: u64,
    pub memory: &'a mut Memory,
    pub undefined_globals: BTreeMap<u64, Byte>,
    /// The host's shared memory and, from `spill_start`, the global memory at `spill_address`.
    pub shared: Storage,
    pub spill_start: usize,
    pub spill_address: u64,
    pub races: Races,
    /// `private_bytes` for each place.
    pub private: Storage,
    pub private_bytes: usize,
}

impl<'a> Workgroup<'a> {
    pub fn new(
        spec: &'a Spec,
        code: &'a Code,
        kernel: &Kernel,
        traits: HostTraits,
        options: &'a Options,
        mut launch: Launch<'a>,
        memory: &'a mut Memory,
    ) -> Self {
        let (count, width) = (kernel.most_invocations() as usize, traits.width);
        let subgroups: Vec<_> =
            (0..count).step_by(width).map(|first| Subgroup::new(code, first, width.min(count - first))).collect();
        if options.spill.is_some() {
            launch.scratch_start = 0;
        }
        let waves = count.div_ceil(kernel.wave_size.max(1) as usize);
        let scratch_bytes = code.scratch_bytes_per_wave.map_or(0, |bytes| 16 + bytes as usize * waves);
        let spill_start = launch.scratch_start + scratch_bytes.next_multiple_of(16);
        let shared = Storage::new(spill_start + options.spill.map_or(0, |spill| spill.bytes_per_workgroup as usize));
        let private_bytes = (kernel.local_bytes as usize).next_multiple_of(4);
        let environment = Environment {
            spec,
            code,
            traits,
            options,
            launch,
            invocations: (0..count as u32).collect(),
            loops: 0,
            memory,
            undefined_globals: BTreeMap::new(),
            races: Races::new(shared.len(), subgroups.len(), width),
            shared,
            spill_start,
            spill_address: options.spill.map_or(0, |spill| spill.address),
            private: Storage::new(count * private_bytes),
            private_bytes,
        };
        Self { subgroups, environment }
    }

    /// Runs every workgroup of the launch. Each odd `order` starts as the reverse of the one before.
    pub fn run_all(mut self, order: u32) -> Result<Outcome, Box<Fault>> {
        let mut random = Rng::with_seed(self.environment.options.seed ^ u64::from(order / 2) << 32);
        let ran = self.environment.launch.groups().try_for_each(|group| {
            self.environment.launch.group = group;
            self.run(&mut random, order % 2 == 1).map_err(|Stop { step, place, cause }| {
                let Environment { code, invocations, .. } = &self.environment;
                Box::new(Fault { address: code.steps[step].address, invocation: invocations[place], group, cause })
            })
        });
        let Environment { launch, memory, undefined_globals, .. } = self.environment;
        launch.end(memory);
        ran.map(|()| Outcome { undefined: undefined_globals.iter().map(|(&at, byte)| (at, byte.undefined)).collect() })
    }

    fn run(&mut self, random: &mut Rng, reversed: bool) -> Result<(), Stop> {
        let environment = &mut self.environment;
        environment.shared.forget();
        environment.private.forget();
        environment.races.workgroup_barrier();
        environment.loops = 0;
        if environment.traits.scatters_invocations {
            random.shuffle(&mut environment.invocations);
        }
        self.subgroups.iter_mut().for_each(Subgroup::restart);
        let mut order: Vec<_> = (0..self.subgroups.len()).collect();
        loop {
            order.sort_unstable();
            random.shuffle(&mut order);
            if reversed {
                order.reverse();
            }
            for &index in &order {
                self.subgroups[index].take_turn(&mut self.environment, random.u64(1..=LONGEST_TURN))?;
            }
            if !self.subgroups.iter().any(|subgroup| subgroup.flow.can_run()) && !self.pass_barrier()? {
                break;
            }
            if self.environment.options.loop_limit.is_some_and(|limit| self.environment.loops > limit) {
                return Err(Stop { step: 0, place: 0, cause: Cause::LoopLimit });
            }
        }
        let environment = &mut self.environment;
        environment.spill_address += (environment.shared.len() - environment.spill_start) as u64;
        Ok(())
    }

    /// Once no lane can run, lets those at barriers go on. Gives false if there are none.
    fn pass_barrier(&mut self) -> Result<bool, Stop> {
        let first_arrival =
            self.subgroups.iter().find_map(|subgroup| Some((subgroup.first, subgroup.flow.at_barriers.first()?)));
        let Some((first, model)) = first_arrival else { return Ok(false) };
        for subgroup in self.subgroups.iter().filter(|_| !self.environment.traits.barriers_skip_exited) {
            let together = subgroup.flow.at_barriers.iter().filter(|party| party.is_with(model));
            let missing = together.fold(subgroup.present, |missing, party| missing & !party.lanes);
            let Some(lane) = each(missing).next() else { continue };
            let other = self.environment.invocations[subgroup.first + lane];
            let is_waiting = subgroup.flow.at_barriers.iter().any(|party| party.lanes >> lane & 1 != 0);
            let cause = if is_waiting { Cause::DivergentBarrier { other } } else { Cause::BarrierAfterExit { other } };
            return Err(Stop { step: model.step, place: first + model.lanes.trailing_zeros() as usize, cause });
        }
        self.environment.races.workgroup_barrier();
        self.subgroups.iter_mut().for_each(|subgroup| subgroup.flow.pass_barrier());
        Ok(true)
    }
}

impl Environment<'_> {
    /// The bits of a value that must be defined.
    #[inline]
    pub fn require(&self, value: Value, used: Use) -> Result<u64, Cause> {
        if value.undefined == 0 { Ok(value.bits) } else { Err(self.undefined(value, used)) }
    }

    #[cold]
    fn undefined(&self, value: Value, used: Use) -> Cause {
        let step = &self.code.steps[value.origin as usize];
        let source = match step.action {
            Action::Check(Check::Undefine { op, .. }) => Source::Op(self.spec.registry[op].name.clone()),
            Action::Shuffle { .. } => Source::InactiveLane,
            _ => Source::Load,
        };
        Cause::Undefined { used, origin: Origin { address: step.address, source } }
    }
}
