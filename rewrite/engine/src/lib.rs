//! The e-graph engine.
//!
//! Pure values live in one e-graph for the whole function. Effects and control flow stay in an ordered skeleton that
//! refers to e-classes. Ops are taken once, in program order, and the rules rooted at an op run when it is inserted,
//! so a pattern always sees operands that are finished.
//!
//! Two invariants make a rebuild and a separate extraction search unnecessary:
//!
//! - A class gains members only while the op that made it is being inserted. A rule whose result is an older class,
//!   or is inexact, or depends on other effects, replaces the op in place of joining its class.
//! - So each class can choose its cheapest legal member at once, and the choices never form a cycle.

mod alternatives;
mod cost;
mod extract;
mod facts;
mod graph;
mod matcher;
mod rewriter;
mod skeleton;
mod source;
mod stage;
mod usage;

pub use stage::Stage;
pub use usage::{Step, Usage, Way};

use relane_ir::Module;
use relane_lang::{Relaxations, Settings, Spec};

/// What a translation is for.
#[derive(Clone, Copy)]
pub struct Context<'a> {
    pub spec: &'a Spec,
    pub host: &'a Settings,
    /// Indexed by `OpId`.
    pub costs: &'a [u32],
    pub allowed: Relaxations,
    /// Where to report the rules that are used, if anywhere.
    pub usage: Option<&'a Usage>,
}

#[derive(Debug, thiserror::Error)]
#[error("cannot translate the instruction at {address:#06x}: {cause}")]
pub struct RewriteError {
    pub address: u32,
    pub cause: String,
}

/// Rewrites a function until only the stage's ops are left, and gives the relaxations that the result uses.
/// After an error the module is unchanged.
pub fn rewrite(context: &Context, module: &mut Module, stage: Stage) -> Result<Relaxations, RewriteError> {
    let settings = context.host.with_kernel(context.spec, &module.kernel);
    let mut rewriter = rewriter::Rewriter::new(context, &settings, stage);
    let body = rewriter.function(&module.function);
    let body = body.map_err(|error| RewriteError { address: rewriter.address, cause: error.render(context.spec) })?;
    let (needed, relaxed) = extract::needed(&rewriter.graph, &body);
    if let Some((attempts, usage)) = rewriter.attempts.zip(context.usage) {
        attempts.report(context.spec, &rewriter.graph, &needed, usage);
    }
    module.function = extract::extract(context.spec, &rewriter.graph, &body, needed);
    Ok(relaxed | rewriter.relaxed_effects)
}
