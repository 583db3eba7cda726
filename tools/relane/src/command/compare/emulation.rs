//! Sorts the steps that the engine took into native ops and emulations.

use relane_ir::{Op, Shape, Type};
use relane_lang::RuleKind;
use relane_passes::{Context, Step, Way, space_of};
use serde::Serialize;
use std::collections::{BTreeMap, BTreeSet};

/// A `means` that costs no more than so many times its op is only another spelling of it.
const TRIVIAL_FACTOR: u64 = 2;

#[derive(Serialize)]
pub struct Emulation {
    pub op: String,
    /// The rule's name, or `means`.
    pub by: String,
    /// How many such ops there were.
    pub count: u32,
    /// What they became in all, not counting ops that cost nothing.
    pub ops: u64,
}

/// What a step left in the result.
#[derive(Clone, Copy, Default)]
struct Work {
    ops: u64,
    cost: u64,
    /// Part of it is an emulation.
    is_mixed: bool,
}

/// An emulation takes in all that lies within it, except that a `means` leaves out emulations of its own ops.
pub fn classify(context: &Context, steps: &[Step]) -> (BTreeSet<String>, Vec<Emulation>) {
    let spec = context.spec;
    let rule = |step: &Step| if let Way::Rule(index) = step.way { Some(&spec.rules[index as usize]) } else { None };
    let kind = |step: &Step| rule(step).map(|rule| rule.kind);
    let mut in_fallback = Vec::with_capacity(steps.len());
    for step in steps {
        let inherits = |outer: usize| in_fallback[outer] || kind(&steps[outer]) == Some(RuleKind::Fallback);
        in_fallback.push(step.within.is_some_and(inherits));
    }

    let (mut native, mut emulated) = (BTreeSet::new(), BTreeMap::<_, (u32, u64)>::new());
    let mut works = vec![Work::default(); steps.len()];
    for (index, step) in steps.iter().enumerate().rev() {
        let (mut work, own_cost) = (works[index], u64::from(context.costs[step.op.0 as usize]));
        let is_emulation = kind(step) == Some(RuleKind::Fallback)
            || step.way == Way::Means && work.ops > 1 && work.cost > TRIVIAL_FACTOR * own_cost.max(1);
        if step.way == Way::Itself {
            work = Work { ops: own_cost.min(1), cost: own_cost, is_mixed: false };
        } else if in_fallback[index] || kind(step) == Some(RuleKind::Simplify) {
        } else if is_emulation {
            let by = rule(step).map_or("means", |rule| &rule.name);
            let (count, ops) = emulated.entry((label(context, step), by)).or_default();
            (*count, *ops) = (*count + 1, *ops + work.ops);
            work = Work { is_mixed: true, ..Work::default() };
        } else if !work.is_mixed {
            native.insert(label(context, step));
        }
        if let Some(outer) = step.within.map(|outer| &mut works[outer]) {
            outer.ops += work.ops;
            outer.cost += work.cost;
            outer.is_mixed |= work.is_mixed;
        }
    }
    let emulated = emulated.into_iter().map(|((op, by), (count, ops))| Emulation { op, by: by.to_owned(), count, ops });
    let mut emulated: Vec<_> = emulated.collect();
    emulated.sort_by_key(|emulation| std::cmp::Reverse(emulation.ops));
    (native, emulated)
}

/// The op's name, the memory that it accesses, and the types of its data other than `u32`: `atomic shared u64`.
fn label(context: &Context, step: &Step) -> String {
    let name = &context.spec.registry[step.op].name;
    let space = space_of(context, &Op::new(step.op, step.attributes, &[], 0));
    let mut words = vec![name.strip_prefix("gpu.").unwrap_or(name).to_owned()];
    words.extend(space.map(|space| format!("{space:?}").to_lowercase()));
    for &ty in step.types.iter().skip(space.iter().len()).filter(|ty| ![Type::UNIT, Type::BOOL, Type::U32].contains(ty))
    {
        let word = match ty.shape() {
            Shape::Vector(count) => format!("{}x{count}", ty.element()),
            _ => ty.to_string(),
        };
        if !words.contains(&word) {
            words.push(word);
        }
    }
    words.join(" ")
}
