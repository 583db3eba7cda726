//! The simulated host. It runs structured code as a target would, and fails where the target promises nothing.

mod access;
mod fault;
mod flow;
mod races;
mod singles;
mod slots;
mod storage;
mod subgroup;
mod undefined;
mod values;
mod workgroup;

pub use fault::{Cause, Fault, Origin, SimulationError, Source, Touch, Use};

use crate::launch::Launch;
use crate::step::{Action, Check, Step};
use crate::wave::Lanes;
use crate::{Dispatch, Memory, RunError, compile};
use relane_ir::{Module, Primitive, Traits};
use relane_lang::{Settings, Spec};
use relane_specs::gpu;
use std::collections::BTreeMap;
use workgroup::Workgroup;

/// How many invocations run together where the host has no subgroups.
const BATCH: usize = 32;

#[derive(Clone, Copy, Debug)]
pub struct Options {
    /// Chooses the order of subgroups, and which invocations share one.
    pub seed: u64,
    /// How many orders to try. The first gives the results, and the others run on copies of the memory.
    pub orders: u32,
    pub spill: Option<Spill>,
    /// Lets undefined values reach global memory, and lists them in the [`Outcome`].
    pub stores_undefined: bool,
    /// Gives up once a workgroup's subgroups have gone round loops about this often.
    pub loop_limit: Option<u64>,
}

/// The global addresses that stand in for shared memory: a part for each workgroup, in order. No buffer lies there.
#[derive(Clone, Copy, Debug)]
pub struct Spill {
    pub address: u64,
    pub bytes_per_workgroup: u32,
}

#[derive(Clone, Debug, Default)]
pub struct Outcome {
    /// The undefined bits of each byte of global memory that has any.
    pub undefined: BTreeMap<u64, u8>,
}

impl Default for Options {
    fn default() -> Self {
        Self { seed: 0, orders: 1, spill: None, stores_undefined: false, loop_limit: None }
    }
}

impl Outcome {
    pub fn is_defined(&self, address: u64, bytes: u64) -> bool {
        self.undefined.range(address..address.saturating_add(bytes)).next().is_none()
    }
}

/// Runs a module in SSA form, whose kernel has a `shape`. Its ops may be of any dialects.
///
/// Once a module is lowered for a target, `dispatch.arguments` is what that target passes: for SPIR-V, the push
/// constants.
pub fn simulate(
    spec: &Spec,
    host: &Settings,
    module: &Module,
    dispatch: &Dispatch,
    memory: &mut Memory,
    options: &Options,
) -> Result<Outcome, SimulationError> {
    let kernel = &module.kernel;
    let is_free = kernel.mapping.is_some_and(|mapping| !mapping.uses_subgroups);
    let width = if is_free { host.number(spec, "host.subgroup_size") } else { kernel.wave_size };
    let shape = kernel.shape.filter(|_| (1..=Lanes::BITS).contains(&width)).ok_or(RunError::Shape)?;
    require_ssa(spec, module)?;
    let mut code = compile::compile_with_checks(spec, &host.with_kernel(spec, kernel), module)?;
    slots::share(&mut code);
    let batches_invocations = width == 1 && !code.steps.iter().any(sees_subgroup);
    let traits = workgroup::HostTraits {
        width: if batches_invocations { BATCH } else { width as usize },
        batches_invocations,
        scatters_invocations: is_free,
        lockstep: !batches_invocations && host.flag(spec, "host.lockstep"),
        barriers_skip_exited: host.flag(spec, "host.barriers_skip_exited"),
    };

    let run = |memory: &mut Memory, order: u32| {
        let launch = Launch::begin(kernel, shape, dispatch, memory);
        Workgroup::new(spec, &code, kernel, traits, options, launch, memory).run_all(order)
    };
    let before = (options.orders > 1).then(|| memory.clone());
    let outcome = run(memory, 0)?;
    for (order, before) in (1..options.orders).zip(before.iter().cycle()) {
        run(&mut before.clone(), order)?;
    }
    Ok(outcome)
}

fn sees_subgroup(step: &Step) -> bool {
    matches!(
        step.action,
        Action::Ballot { .. }
            | Action::Shuffle { .. }
            | Action::Check(Check::WaveBarrier)
            | Action::Query { what: Primitive::LaneId | Primitive::WaveId, .. }
    )
}

fn require_ssa(spec: &Spec, module: &Module) -> Result<(), RunError> {
    let of_machine_code = |op: &&relane_ir::Op| {
        spec.registry[op.id].traits.has(Traits::INSTRUCTION | Traits::CONTROL)
            || matches!(op.id, gpu::READ_REGISTER | gpu::WRITE_REGISTER)
    };
    let found = module.function.ops().find(of_machine_code);
    found.map_or(Ok(()), |op| Err(RunError::Op { address: op.address, cause: fault::NOT_SSA.to_owned() }))
}
