//! A wave's accesses to shared memory happen in order on the guest, but on the host only a lane's own do. This adds
//! a wave barrier wherever a load and a store may meet with no barrier between them.

use crate::edit::{Edit, edit};
use crate::{Context, Outcome, space_of};
use relane_ir::{Function, Module, Op, OpRef, RegionRef, Traits, Type};
use relane_lang::Relaxations;
use relane_specs::gpu::{self, Space};
use rustc_hash::FxHashSet;
use std::ops::BitOr;

/// Kinds of access to shared memory.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
struct Accesses(u8);

const NONE: Accesses = Accesses(0);
const LOADS: Accesses = Accesses(1);
const STORES: Accesses = Accesses(2);
const ATOMICS: Accesses = Accesses(4);

/// What a stretch of code means for the barriers around it.
#[derive(Clone, Copy, Default)]
struct Summary {
    /// The earlier accesses that it must not overtake.
    waits_for: Accesses,
    /// Its accesses that may have no barrier after them.
    leaves: Accesses,
    /// Every path through it has a barrier.
    is_barrier: bool,
}

struct Planner<'a> {
    context: &'a Context<'a>,
    function: &'a Function,
    /// The ops that get a barrier before them.
    planned: FxHashSet<OpRef>,
}

pub(crate) fn run(context: &Context, module: &mut Module) -> Outcome {
    let mut planner = Planner { context, function: &module.function, planned: FxHashSet::default() };
    planner.region(module.function.body);
    let planned = planner.planned;
    if !planned.is_empty() {
        edit(context.spec, &mut module.function, |builder, op| {
            if planned.contains(&op) {
                builder.op(gpu::WAVE_BARRIER, Type::UNIT, 0, &[]);
            }
            Edit::Keep
        });
    }
    Ok(Relaxations::NONE)
}

impl BitOr for Accesses {
    type Output = Self;

    fn bitor(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }
}

impl Summary {
    fn conflicts_with(self, later: Self) -> bool {
        self.leaves.0 & later.waits_for.0 != 0
    }
}

impl Planner<'_> {
    /// A barrier goes in the outermost region that can have it, where the most lanes take part.
    fn region(&mut self, region: RegionRef) -> Summary {
        let mut whole = Summary::default();
        for &op in &self.function[region].ops {
            let next = self.op(&self.function[op]);
            if whole.conflicts_with(next) {
                self.planned.insert(op);
                (whole.leaves, whole.is_barrier) = (NONE, true);
            }
            whole = Summary {
                waits_for: whole.waits_for | if whole.is_barrier { NONE } else { next.waits_for },
                leaves: next.leaves | if next.is_barrier { NONE } else { whole.leaves },
                is_barrier: whole.is_barrier || next.is_barrier,
            };
        }
        whole
    }

    fn op(&mut self, op: &Op) -> Summary {
        let def = &self.context.spec.registry[op.id];
        let access = |waits_for, leaves| Summary { waits_for, leaves, is_barrier: false };
        match op.id {
            gpu::BRANCH => {
                let (a, b) = (self.region(op.regions[0]), self.region(op.regions[1]));
                Summary {
                    waits_for: a.waits_for | b.waits_for,
                    leaves: a.leaves | b.leaves,
                    is_barrier: a.is_barrier && b.is_barrier,
                }
            }
            gpu::REPEAT => {
                let body = self.region(op.regions[0]);
                if !body.conflicts_with(body) {
                    return body;
                }
                // Lanes leave the loop at different turns, so what follows still needs its own barrier.
                self.planned.insert(self.function.terminator(op.regions[0]));
                body
            }
            gpu::BARRIER | gpu::WAVE_BARRIER => Summary { is_barrier: op.operands.is_empty(), ..Summary::default() },
            gpu::STORE_LATER => access(LOADS, NONE),
            gpu::AWAIT_STORES => access(NONE, STORES),
            _ if !def.is_effect() || space_of(self.context, op) != Some(Space::Shared) => Summary::default(),
            _ if !def.traits.has(Traits::WRITES) => access(STORES | ATOMICS, LOADS),
            gpu::STORE => access(LOADS | ATOMICS, STORES),
            _ => access(LOADS | STORES, ATOMICS),
        }
    }
}
