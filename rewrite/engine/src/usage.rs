//! Which rules a result really used. Nothing is recorded unless the context asks for it.

use crate::graph::Graph;
use crate::journal::{Journal, Run};
use egg::Id;
use relane_ir::{OpId, ParamKind, Term, Traits, Type};
use relane_lang::{EvalError, Spec};
use smallvec::SmallVec;
use std::collections::BTreeSet;
use std::sync::{Mutex, MutexGuard, PoisonError};

/// How an op was computed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Way {
    /// It stayed as it was.
    Itself,
    /// An index into `Spec::rules`.
    Rule(u16),
    Means,
}

impl Way {
    pub fn rule(self) -> Option<u16> {
        if let Self::Rule(index) = self { Some(index) } else { None }
    }
}

/// An op with the types of its operands, and its attributes.
pub fn signature(spec: &Spec, op: OpId, attributes: u64, operands: impl Iterator<Item = Type>) -> String {
    let (registry, def) = (&spec.registry, &spec.registry[op]);
    let attributes = def.params.iter().filter_map(|param| {
        let ParamKind::Attribute { kind, shift, .. } = param.kind else { return None };
        Some(match registry.attribute(kind, kind.field(attributes, shift)) {
            Term::Symbol(symbol) => format!("{} = {}", param.name, registry.symbol_name(symbol)),
            other => format!("{} = {}", param.name, spec.literal(&other)),
        })
    });
    format!("{}({})", def.name, Vec::from_iter(operands.map(|ty| ty.to_string()).chain(attributes)).join(", "))
}

/// A choice that left its mark on a result.
#[derive(Clone, Debug)]
pub struct Step {
    pub op: OpId,
    pub attributes: u64,
    /// Those of the operands, then the result's.
    pub types: SmallVec<[Type; 4]>,
    pub way: Way,
    /// The earlier step that emitted this op, unless the op is the source's.
    pub within: Option<usize>,
}

/// The steps of every run of the engine that succeeded, in order.
#[derive(Default)]
pub struct Usage {
    steps: Mutex<Vec<Step>>,
    most_attempts: Option<usize>,
    /// Those that failed too.
    runs: Option<Mutex<Vec<Run>>>,
    watched: Option<u16>,
}

impl Usage {
    /// Also keeps all that each run tried, and why the `watched` rule did not apply.
    pub fn with_journal(self, watched: Option<u16>) -> Self {
        Self { runs: Some(Mutex::default()), watched, ..self }
    }

    pub fn into_runs(self) -> Vec<Run> {
        self.runs.unwrap_or_default().into_inner().unwrap_or_else(PoisonError::into_inner)
    }

    pub(crate) fn journal(&self, spec: &Spec, pass: impl FnOnce() -> String) -> Option<Journal> {
        self.runs.as_ref().map(|_| Journal::new(pass(), spec.rules.len(), self.watched))
    }

    /// A pass that is run again starts over, so its earlier run is dropped.
    pub(crate) fn add_run(&self, run: Run) {
        let Some(runs) = &self.runs else { return };
        let mut runs = runs.lock().unwrap_or_else(PoisonError::into_inner);
        runs.pop_if(|last| last.pass == run.pass);
        runs.push(run);
    }

    /// A run that builds more alternatives than this fails, which bounds its time and memory.
    pub fn limited(most_attempts: usize) -> Self {
        Self { most_attempts: Some(most_attempts), ..Self::default() }
    }

    pub fn steps(&self) -> MutexGuard<'_, Vec<Step>> {
        self.steps.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// The names of the rules that were used.
    pub fn rules<'a>(&self, spec: &'a Spec) -> BTreeSet<&'a str> {
        let name = |step: &Step| Some(spec.rules[step.way.rule()? as usize].name.as_str());
        self.steps().iter().filter_map(name).collect()
    }
}

/// Every alternative that one run has built, chosen or not.
pub(crate) struct Attempts {
    most: Option<usize>,
    all: Vec<Attempt>,
    /// The one that is being built.
    current: Option<usize>,
}

struct Attempt {
    step: Step,
    is_chosen: bool,
    /// The member that computed the result when it was chosen.
    result: Option<Id>,
}

impl Attempts {
    pub fn new(usage: &Usage) -> Self {
        Self { most: usage.most_attempts, all: Vec::new(), current: None }
    }

    pub fn check_limit(&self) -> Result<(), EvalError> {
        match self.most.filter(|&most| self.all.len() > most) {
            Some(most) => Err(EvalError::refusal(format!("the kernel grows beyond the {most} steps of a report"))),
            None => Ok(()),
        }
    }

    pub fn current(&self) -> Option<usize> {
        self.current
    }

    pub fn begin(&mut self, step: Step) -> usize {
        self.current = Some(self.all.len());
        self.all.push(Attempt { step, is_chosen: false, result: None });
        self.all.len() - 1
    }

    pub fn end(&mut self, index: usize) {
        self.current = self.all[index].step.within;
    }

    pub fn choose(&mut self, index: usize, result: Option<Id>, graph: &Graph) {
        self.all[index].is_chosen = true;
        self.all[index].result = result.and_then(|result| graph[result].best.as_ref().ok().copied());
    }

    /// Which attempts left something in the result. `needed` says which classes were extracted.
    pub fn used(&self, spec: &Spec, graph: &Graph, needed: &[bool]) -> Vec<bool> {
        let mut stands = Vec::with_capacity(self.all.len());
        for attempt in &self.all {
            stands.push(attempt.is_chosen && attempt.step.within.is_none_or(|outer| stands[outer]));
        }
        // A later op may see through a result, as through a cast, and still need the work that led to it.
        let (mut used, mut left_ops) = (vec![false; self.all.len()], vec![false; self.all.len()]);
        for (index, Attempt { step, is_chosen, result }) in self.all.iter().enumerate().rev() {
            let is_extracted = result.is_some_and(|member| {
                needed[usize::from(graph.find(member))] && graph[member].best.as_ref().ok() == Some(&member)
            });
            let writes = stands[index] && spec.registry[step.op].traits.has(Traits::WRITES);
            used[index] = *is_chosen && (left_ops[index] || is_extracted || writes);
            if let Some(outer) = step.within {
                left_ops[outer] |= used[index] && (left_ops[index] || step.way == Way::Itself);
            }
        }
        used
    }

    pub fn mark(&self, used: &[bool], run: &mut Run) {
        for ((trial, attempt), &is_used) in run.trials.iter_mut().zip(&self.all).zip(used) {
            (trial.is_chosen, trial.is_used) = (attempt.is_chosen, is_used);
        }
    }

    /// Adds those that were used to `usage`.
    pub fn report(self, used: &[bool], usage: &Usage) {
        let mut steps = usage.steps();
        let mut places = vec![None; self.all.len()];
        for (index, Attempt { step, .. }) in self.all.into_iter().enumerate() {
            places[index] = step.within.and_then(|outer| places[outer]);
            if used[index] {
                let within = places[index].replace(steps.len());
                steps.push(Step { within, ..step });
            }
        }
    }
}
