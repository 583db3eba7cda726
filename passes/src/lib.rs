//! What is not a local rewrite: control flow, SSA, the order of memory accesses, and lane mapping.

pub mod affine;
mod analyses;
mod blocks;
mod branches;
mod dead_code;
mod deferred_stores;
mod definitions;
mod edit;
mod guards;
mod lanes;
mod lift;
mod loop_flags;
mod masks;
mod matrix_loops;
mod origins;
mod predicates;
mod reductions;
mod resources;
mod retype;
mod routines;
mod shared_barriers;
mod shared_order;
mod ssa;
mod sums;
mod tiles;

pub use analyses::{ANALYSES, Analysis, Notes};
pub use relane_rewrite::{Context, Hooks, Stage, Step, Usage, Way};
pub use resources::{Bound, GuestRange, PageTable, Paging, Plan, Resolution, Resolver, Unresolved, by_words};
pub use sums::is_wide_atomic;

use relane_guest::GuestError;
use relane_ir::{Data, Module, Traits};
use relane_lang::Relaxations;
use relane_rewrite::RewriteError;
use relane_specs::gpu;

#[derive(Debug, thiserror::Error)]
pub enum PassError {
    #[error(transparent)]
    Guest(#[from] GuestError),
    #[error(transparent)]
    Rewrite(#[from] RewriteError),
    #[error("cannot translate the instruction at {address:#06x}: {cause}")]
    At { address: u32, cause: String },
    /// The kernel goes beyond what relane or the host can do.
    #[error("{0}")]
    Limit(String),
}

impl PassError {
    /// Of the guest instruction at fault.
    pub fn address(&self) -> Option<u32> {
        match self {
            Self::Guest(error) => error.address(),
            &Self::Rewrite(RewriteError { address, .. }) | &Self::At { address, .. } => Some(address),
            Self::Limit(_) => None,
        }
    }
}

/// What a pass gave up, if it succeeds.
pub type Outcome = Result<Relaxations, PassError>;

#[derive(Clone, Copy)]
pub struct Pass {
    pub name: &'static str,
    pub summary: &'static str,
    pub run: fn(&Context, &mut Module) -> Outcome,
}

/// In the order that a translation first runs them.
pub const PASSES: &[Pass] = &[
    Pass { name: "lift", summary: "expand machine code into structured control flow over registers", run: lift::run },
    Pass { name: "ssa", summary: "turn registers into SSA values", run: ssa::run },
    Pass { name: "dce", summary: "remove what nothing needs", run: dead_code::run },
    Pass {
        name: "recover-masks",
        summary: "turn lane masks into a boolean in each lane",
        run: |context, module| Ok(masks::run(context, module)? | dead_code::run(context, module)?),
    },
    Pass { name: "narrow", summary: "drop the vacant lanes of a wave of vertices or pixels", run: lanes::narrow },
    Pass {
        name: "recover-branches",
        summary: "turn masked code into each lane's own branches and loops",
        run: branches::run,
    },
    Pass { name: "drop-guards", summary: "give predicated code the results of its own predicate", run: guards::run },
    Pass {
        name: "recover-routines",
        summary: "replace a compiler's routines by what they compute",
        run: routines::run,
    },
    Pass {
        name: "simplify",
        summary: "apply the rules that keep to the gpu dialect",
        run: |context, module| rewrite(context, module, Stage::Simplify),
    },
    Pass {
        name: "lower-wave",
        summary: "simplify, and lower the ops that lane mapping does not know",
        run: |context, module| rewrite(context, module, Stage::Wave),
    },
    Pass {
        name: "find-reductions",
        summary: "find the reductions whose result only the first lane reads",
        run: reductions::run,
    },
    Pass {
        name: "order-shared",
        summary: "add barriers where a lane may see another's shared accesses",
        run: shared_order::run,
    },
    Pass {
        name: "defer-stores",
        summary: "move the stores of asynchronous copies to where they are awaited",
        run: deferred_stores::run,
    },
    Pass { name: "retype", summary: "pass floats through branches, loops and selections as floats", run: retype::run },
    Pass { name: "settle-flags", summary: "stop carrying the flag that ends a loop", run: loop_flags::run },
    Pass { name: "find-sums", summary: "find the 64-bit atomic adds of which only the total is seen", run: sums::run },
    Pass { name: "map-lanes", summary: "fit the guest's waves to the host's subgroups", run: lanes::run },
    Pass { name: "find-blocks", summary: "load evenly spaced rows as blocks of tiles", run: blocks::run },
    Pass {
        name: "narrow-barriers",
        summary: "find the barriers that need order only shared memory",
        run: shared_barriers::run,
    },
    Pass { name: "keep-matrices", summary: "pass matrices round loops as matrices", run: matrix_loops::run },
    Pass { name: "find-tiles", summary: "load evenly spaced rows of shared memory as a matrix", run: tiles::run },
    Pass { name: "unpredicate", summary: "turn predicated effects into branches", run: predicates::run },
];

/// Those that a translation runs before a target's rules.
pub fn pipeline() -> impl Iterator<Item = &'static Pass> {
    PASSES
        .iter()
        .filter(|pass| !matches!(pass.name, "dce" | "simplify" | "keep-matrices" | "find-tiles" | "unpredicate"))
}

impl Pass {
    /// Runs it, and then the context's hooks.
    pub fn apply(&self, context: &Context, module: &mut Module) -> Outcome {
        Ok((self.run)(context, module)? | after(context, module, self.name)?)
    }
}

fn after(context: &Context, module: &mut Module, pass: &str) -> Outcome {
    context.hooks.map_or(Ok(Relaxations::NONE), |hooks| hooks.after(pass, context, module).map_err(PassError::Limit))
}

fn run_all(context: &Context, module: &mut Module, names: &[&str]) -> Outcome {
    names.iter().try_fold(Relaxations::NONE, |relaxed, &name| {
        let pass = PASSES.iter().find(|pass| pass.name == name).expect("the pipeline names built-in passes");
        Ok(relaxed | pass.apply(context, module)?)
    })
}

fn rewrite(context: &Context, module: &mut Module, stage: Stage) -> Outcome {
    Ok(relane_rewrite::rewrite(context, module, stage)? | dead_code::run(context, module)?)
}

/// Takes machine code to SSA form, and finds where its descriptors come from. [`Plan::specialise`] comes next.
pub fn analyse(context: &Context, module: &mut Module) -> Result<Plan, PassError> {
    to_ssa(context, module)?;
    resources::plan(context, module)
}

fn to_ssa(context: &Context, module: &mut Module) -> Outcome {
    if require_ssa(context, module, "").is_ok() {
        return Ok(Relaxations::NONE);
    }
    let relaxed = run_all(context, module, &["lift", "ssa"])?;
    masks::run(context, module)?;
    dead_code::run(context, module)?;
    Ok(relaxed | after(context, module, "recover-masks")? | run_all(context, module, &["narrow", "recover-branches"])?)
}

/// From any earlier stage to the `gpu` dialect, which describes one whole wave of the guest.
pub fn to_gpu(context: &Context, module: &mut Module) -> Outcome {
    let relaxed = to_ssa(context, module)?;
    if let Some(op) = module.function.ops().find(|op| op.id == gpu::BOUND_IMAGE) {
        let cause = "it uses an image, so its code depends on a launch that has the image".to_owned();
        return Err(PassError::At { address: op.address, cause });
    }
    let relaxed = relaxed
        | run_all(context, module, &["drop-guards", "recover-routines", "lower-wave", "find-reductions"])?
        | run_all(context, module, &["order-shared", "defer-stores", "retype", "settle-flags", "find-sums"])?;
    if !module.function.ops().any(|op| matches!(op.id, gpu::DATA_ADDRESS | gpu::CONSTANT_DATA)) {
        module.kernel.data = Data::default();
    }
    Ok(relaxed)
}

/// Fits the result of [`to_gpu`] to the host's subgroups.
pub fn map_lanes(context: &Context, module: &mut Module) -> Outcome {
    let passes: &[_] =
        if module.kernel.mapping.is_some() { &[] } else { &["map-lanes", "find-blocks", "narrow-barriers"] };
    run_all(context, module, passes)
}

/// In place of [`map_lanes`], for a host whose vectors have any length. `lanes` is the one that it likes best.
pub fn map_lanes_onto_vectors(context: &Context, module: &mut Module, lanes: u32) -> Outcome {
    Ok(lanes::onto_vectors(context, module, lanes)? | after(context, module, "map-lanes")?)
}

/// After [`map_lanes`], for a host where every move between fragments and matrices has a cost.
pub fn spare_matrix_moves(context: &Context, module: &mut Module) -> Outcome {
    run_all(context, module, &["keep-matrices", "find-tiles"])
}

/// From mapped lanes to a target's dialect, with no predicates left.
pub fn to_target(context: &Context, module: &mut Module, dialect: &str) -> Outcome {
    let relaxed = rewrite(context, module, Stage::Target(dialect))? | predicates::run(context, module)?;
    Ok(relaxed
        | context.hooks.map_or(Ok(Relaxations::NONE), |_| after(context, module, &Stage::Target(dialect).pass()))?)
}

/// The memory that an op accesses, if it has a `Space` attribute. Its first operand is then the address.
pub fn space_of(context: &Context, op: &relane_ir::Op) -> Option<relane_specs::gpu::Space> {
    let registry = &context.spec.registry;
    registry[op.id].params.iter().find_map(|param| match param.kind {
        relane_ir::ParamKind::Attribute { kind: kind @ relane_ir::AttributeKind::Enum(owner), shift, .. }
            if registry.enums[owner as usize].name == "gpu.Space" =>
        {
            relane_specs::gpu::Space::ALL.get(kind.field(op.attributes, shift) as usize).copied()
        }
        _ => None,
    })
}

/// Refuses machine code and registers, for a pass that works on SSA values.
fn require_ssa(context: &Context, module: &Module, pass: &str) -> Result<(), PassError> {
    use relane_specs::gpu::{READ_REGISTER, WRITE_REGISTER};
    let early = |op: &&relane_ir::Op| {
        context.spec.registry[op.id].traits.has(Traits::INSTRUCTION | Traits::CONTROL)
            || matches!(op.id, READ_REGISTER | WRITE_REGISTER)
    };
    match module.function.ops().find(early) {
        Some(op) => {
            Err(PassError::At { address: op.address, cause: format!("`lift` and `ssa` must run before `{pass}`") })
        }
        None => Ok(()),
    }
}
