//! All that a run of the engine tried, for explaining it. Nothing here is kept unless the context asks for it.

use crate::graph::Graph;
use crate::usage::{Step, Way};
use egg::Id;
use relane_ir::{OpId, Type};
use std::time::{Duration, Instant};

/// One run of the engine over a function.
#[derive(Default)]
pub struct Run {
    /// The pass's name.
    pub pass: String,
    /// In the order that they began. `Step::within` is an index into these.
    pub trials: Vec<Trial>,
    /// Parallel to `Spec::rules`.
    pub tallies: Vec<Tally>,
    /// Each op at the root of the watched rule for which that rule built nothing.
    pub misses: Vec<Miss>,
    pub limits: Vec<Limit>,
    /// Every node of the e-graph, by its id.
    pub nodes: Vec<Member>,
}

/// An alternative that was built.
pub struct Trial {
    pub step: Step,
    pub address: u32,
    /// The alternatives for one op have the same number.
    pub choice: usize,
    /// With the work that it alone needs. There is none if it was not legal.
    pub cost: Option<u64>,
    /// Why it could not be had.
    pub failure: Option<String>,
    pub is_chosen: bool,
    /// It left something in the result.
    pub is_used: bool,
}

#[derive(Clone, Copy, Default)]
pub struct Tally {
    pub tried: u64,
    pub matched: u64,
    /// Matching it and building its result, without the rules within that.
    pub time: Duration,
}

pub struct Miss {
    pub address: u32,
    pub reason: String,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Limit {
    /// Where it was first met.
    pub address: u32,
    pub kind: LimitKind,
}

/// Rules are indices into `Spec::rules`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum LimitKind {
    /// Rules lay too deep within one another, and most of them were this one.
    Depth(u16),
    /// One op gave too many alternatives, mostly through this rule.
    Growth(u16),
    /// These `simplify` rules led back to the op that they began with.
    Cycle(Vec<u16>),
}

pub struct Member {
    pub class: usize,
    pub op: OpId,
    pub ty: Type,
    pub attributes: u64,
    /// Their classes.
    pub operands: Vec<usize>,
    /// The class that took this one's place.
    pub replacement: Option<usize>,
    pub address: u32,
    pub is_extracted: bool,
}

pub(crate) struct Journal {
    pub run: Run,
    pub watched: Option<u16>,
    /// The choices in progress, innermost last, each with its number and the first trial that can be its own.
    choices: Vec<(usize, usize)>,
    choices_made: usize,
    /// The size of the e-graph when each op of the source was taken, and its address.
    marks: Vec<(usize, u32)>,
    clock: Instant,
}

impl Journal {
    pub fn new(pass: String, rules: usize, watched: Option<u16>) -> Self {
        let run = Run { pass, tallies: vec![Tally::default(); rules], ..Run::default() };
        Self { run, watched, choices: Vec::new(), choices_made: 0, marks: Vec::new(), clock: Instant::now() }
    }

    pub fn take_op(&mut self, graph: &Graph, address: u32) {
        self.marks.push((graph.size(), address));
    }

    /// Counts the time since the last call for `way`.
    pub fn charge(&mut self, way: Option<Way>) {
        let start = std::mem::replace(&mut self.clock, Instant::now());
        if let Some(Way::Rule(index)) = way {
            self.run.tallies[index as usize].time += self.clock - start;
        }
    }

    pub fn count_search(&mut self, index: u16, matched: bool) {
        self.charge(Some(Way::Rule(index)));
        let tally = &mut self.run.tallies[index as usize];
        (tally.tried, tally.matched) = (tally.tried + 1, tally.matched + u64::from(matched));
    }

    pub fn begin_choice(&mut self) {
        self.choices.push((self.choices_made, self.run.trials.len()));
        self.choices_made += 1;
    }

    /// Gives the ways that were tried for it.
    pub fn end_choice(&mut self) -> impl Iterator<Item = Way> + Clone {
        let (choice, first) = self.choices.pop().unwrap_or_default();
        self.run.trials[first..].iter().filter(move |trial| trial.choice == choice).map(|trial| trial.step.way)
    }

    pub fn begin_trial(&mut self, step: Step, address: u32) {
        let choice = self.choices.last().map_or(0, |&(choice, _)| choice);
        self.run.trials.push(Trial {
            step,
            address,
            choice,
            cost: None,
            failure: None,
            is_chosen: false,
            is_used: false,
        });
    }

    /// Notes why the latest alternative of the choice in progress failed.
    pub fn fail(&mut self, reason: &str) {
        let choice = self.choices.last().map(|&(choice, _)| choice);
        if let Some(trial) = self.run.trials.iter_mut().rfind(|trial| Some(trial.choice) == choice) {
            trial.failure = Some(reason.to_owned());
        }
    }

    pub fn meet(&mut self, kind: LimitKind, address: u32) {
        if self.run.limits.iter().all(|limit| limit.kind != kind) {
            self.run.limits.push(Limit { address, kind });
        }
    }

    pub fn finish(mut self, graph: &Graph, needed: &[bool]) -> Run {
        let class = |id: Id| usize::from(graph.find(id));
        let member = |index: usize| {
            let (id, node) = (Id::from(index), graph.node(Id::from(index)));
            let mark = self.marks.partition_point(|&(size, _)| size <= index).checked_sub(1);
            Member {
                class: class(id),
                op: node.op,
                ty: node.ty,
                attributes: node.attributes,
                operands: graph.operands(node).iter().copied().map(class).collect(),
                replacement: graph[id].replacement.map(class),
                address: mark.map_or(0, |mark| self.marks[mark].1),
                is_extracted: needed[class(id)] && graph[id].best.as_ref().ok() == Some(&id),
            }
        };
        self.run.nodes = (0..graph.size()).map(member).collect();
        self.run
    }
}
