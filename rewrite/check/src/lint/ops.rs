//! Lowers drawn instances of an op for each target and profile.

use super::{Finding, fault_in_means, rehearse};
use crate::instance::{Host, draw};
use relane_ir::{Kernel, LaneMapping, OpId, Parameter, Traits};
use relane_lang::{Pattern, Relaxations, Rule, RuleKind, Spec};
use relane_rewrite::{LimitKind, Stage};
use relane_specs::Profile;

const DRAWS: usize = 200;
const INSTANCES: usize = 4;

pub(super) struct Target {
    dialect: &'static str,
    profile: String,
    host: Host,
}

pub(super) fn targets(spec: &Spec) -> Vec<Target> {
    let on_vulkan = Profile::builtin_names().filter_map(Profile::builtin).map(|profile| ("spv", profile));
    let on_metal = Profile::builtin("apple").map(|profile| ("msl", profile.through_metal()));
    let all = on_vulkan.chain(on_metal).chain([("llvm", Profile::cpu()), ("mlir", Profile::mlir(32))]);
    let target = |(dialect, profile): (_, Profile)| {
        // Lanes are mapped by then, onto ballots and shuffles that are no wider than the host's.
        let wave_size = profile.subgroup_size();
        let mapping = Some(LaneMapping { threads: wave_size, invocations: wave_size, uses_subgroups: wave_size > 1 });
        let kernel =
            Kernel { wave_size, mapping, parameters: vec![Parameter { offset: 0, size: 16 }], ..Kernel::default() };
        let settings = profile.settings(spec).ok()?.with_kernel(spec, &kernel);
        Some(Target { dialect, profile: profile.name, host: Host { settings, kernel } })
    };
    all.filter_map(target).collect()
}

pub(super) fn check(spec: &Spec, targets: &[Target], op: OpId) -> Option<Finding> {
    let (def, semantics) = (&spec.registry[op], spec.semantics(op));
    let means = semantics.means.clone().filter(|_| !def.traits.has(Traits::INSTRUCTION))?;
    let anything = Rule {
        name: def.name.clone(),
        dialect: def.dialect().to_owned(),
        kind: RuleKind::Lower,
        root: op,
        patterns: vec![Pattern::Any; def.params.len()].into(),
        operand_ops: Default::default(),
        target: None,
        bindings: 0,
        variables: Vec::new().into(),
        guard: None,
        relaxes: Relaxations::NONE,
        result: means,
        span: semantics.span,
    };
    let mut random = crate::random_for(&anything, 0);
    let (mut fault, mut is_ever_typed, mut stranded, mut reason) = (None, false, Vec::new(), None);
    for Target { dialect, profile, host } in targets {
        let mut failure = None;
        for instance in (0..DRAWS).filter_map(|_| draw(spec, &anything, host, &mut random)).take(INSTANCES) {
            let own = fault_in_means(&instance).filter(|error| !error.is_refusal());
            is_ever_typed |= own.is_none();
            // An op that sees other lanes needs the pass that maps them, unless the host has them too.
            let is_lowered =
                semantics.prints.is_none() && !(def.traits.has(Traits::CONVERGENT) && host.kernel.wave_size == 1);
            if own.is_none() && is_lowered {
                let (outcome, run) = rehearse(&instance, Stage::Target(dialect), Relaxations::NONE);
                let is_cut_short = run.limits.iter().any(|limit| matches!(limit.kind, LimitKind::Growth(_)));
                failure = failure.or(outcome.err().filter(|_| !is_cut_short));
            }
            fault = fault.or(own);
        }
        stranded.extend(failure.is_some().then(|| format!("`{dialect}` on `{profile}`")));
        reason = reason.or(failure);
    }
    if let Some(fault) = fault.filter(|_| !is_ever_typed) {
        return Some(Finding {
            is_error: true,
            text: format!("the `means` of `{}` is ill-typed: {}", def.name, fault.render(spec)),
        });
    }
    let message = format!("`{}` has no path to {}: {}", def.name, stranded.join(", "), reason?.message());
    Some(Finding { is_error: false, text: spec.diagnostic(&message, semantics.span).to_string() })
}
