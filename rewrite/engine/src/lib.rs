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
mod candidates;
mod cost;
mod extract;
mod facts;
mod forms;
mod graph;
mod insert;
mod journal;
mod limits;
mod matcher;
mod mismatch;
mod recipes;
mod rewriter;
mod shortcuts;
mod skeleton;
mod source;
mod stage;
mod usage;
mod watch;

pub use journal::{Limit, LimitKind, Member, Miss, Run, Tally, Trial};
pub use limits::{MAX_DEPTH, MAX_GROWTH};
pub use stage::Stage;
pub use usage::{Step, Usage, Way, signature};

use relane_ir::{Facts, Module, OpDef, Term, Type};
use relane_lang::{EvalError, Relaxations, Settings, Sink, Spec};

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
    pub hooks: Option<&'a dyn Hooks>,
    pub most_ops: usize,
}

impl<'a> Context<'a> {
    pub fn new(spec: &'a Spec, host: &'a Settings, costs: &'a [u32], allowed: Relaxations) -> Self {
        Self { spec, host, costs, allowed, usage: None, hooks: None, most_ops: limits::MAX_OPS }
    }
}

/// Where a caller's own code takes part in a translation.
pub trait Hooks: Sync {
    /// The cost of an op with a result of this type, given the profile's.
    fn cost(&self, op: &OpDef, ty: Type, usual: u32) -> u32;

    /// Runs after each pass. It gives what it gave up, or why the translation must stop.
    fn after(&self, pass: &str, context: &Context, module: &mut Module) -> Result<Relaxations, String>;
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
    let body = body.map_err(|error| {
        rewriter.report(context, None);
        RewriteError { address: rewriter.address, cause: error.render(context.spec) }
    })?;
    let (needed, relaxed) = extract::needed(&rewriter.graph, &body);
    rewriter.report(context, Some(&needed));
    module.function = extract::extract(context.spec, &rewriter.graph, &body, needed);
    Ok(relaxed | rewriter.relaxed_effects)
}

/// Rewrites what `build` makes of some opaque values, to see whether and how that can be done. The context's host
/// must have the kernel's settings too. It stops after a few thousand alternatives, as at [`MAX_GROWTH`].
pub fn rehearse(
    context: &Context,
    stage: Stage,
    inputs: &[(Type, Facts)],
    build: impl FnOnce(&mut dyn Sink, &[Term]) -> Result<Term, EvalError>,
) -> Result<(), EvalError> {
    let mut rewriter = rewriter::Rewriter::new(context, context.host, stage);
    rewriter.growth = MAX_GROWTH - 4096;
    let leaf = |&(ty, facts): &(Type, Facts)| {
        let Some(bits) = facts.as_constant() else {
            let leaf = rewriter.graph.leaf(ty, rewriter.skeleton.scope());
            rewriter.graph[leaf].facts = facts;
            return rewriter.graph.term(leaf);
        };
        Term::constant(ty, bits)
    };
    let terms = Vec::from_iter(inputs.iter().map(leaf));
    let result = build(&mut rewriter, &terms);
    let result = result.and_then(|result| result.ty().map(|_| rewriter.needed(&result)).transpose());
    rewriter.report(context, None);
    result.map(drop)
}
