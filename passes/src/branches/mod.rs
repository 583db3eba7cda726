//! Recovers each lane's own control flow from code where the whole wave jumps together and masks do the rest.
//!
//! Such code enters a region if any lane wants to, and the other lanes tag along. If those provably change nothing
//! there, each lane may as well decide for itself. Within the region its mask is then known, and the selections and
//! predicates that depend on it go.

mod analysis;
mod demand;
mod idle;
mod logic;
mod rebuild;

use crate::edit::{Edit, edit};
use crate::lanes::Uniformity;
use crate::{Context, Outcome, dead_code, require_ssa};
use relane_ir::Module;
use relane_lang::Relaxations;
use relane_specs::gpu;

pub(crate) fn run(context: &Context, module: &mut Module) -> Outcome {
    if !module.kernel.lockstep {
        return Ok(Relaxations::NONE);
    }
    require_ssa(context, module, "recover-branches")?;
    let mut findings = analysis::analyse(&context.spec.registry, &module.function);
    rebuild::apply(context.spec, &mut module.function, &mut findings);
    demand::drop_unseen_sides(context.spec, &mut module.function, &mut findings);
    dead_code::run(context, module)?;
    drop_unanimous_votes(context, module);
    Ok(Relaxations::NONE)
}

/// A vote on a value that every lane shares, or another lane's copy of it, is that value.
fn drop_unanimous_votes(context: &Context, module: &mut Module) {
    let asks_others = |id| matches!(id, gpu::ANY_LANE | gpu::SHUFFLE | gpu::READ_LANE | gpu::FIRST_WHERE);
    if !module.function.ops().any(|op| asks_others(op.id)) {
        return;
    }
    let uniformity = Uniformity::of(context, &module.function);
    edit(context.spec, &mut module.function, |builder, op| match &builder.function[op] {
        op if asks_others(op.id) && !uniformity.varies(op.operands[0]) => Edit::Replace(op.operands[0]),
        _ => Edit::Keep,
    });
}
