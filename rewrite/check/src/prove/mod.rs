//! Proofs of rules by an SMT solver.
//!
//! A rule is evaluated once for each choice of its types, its attributes and the settings that it reads, with its
//! values, constants and facts unknown. It is proved if no choice has a counterexample and none had to be left out.

mod bits;
mod choices;
mod claim;
mod formula;
mod latitude;
mod left;
mod query;
mod questions;
mod solver;
mod symbolic;
mod terms;

pub use solver::{Solver, SolverError};

use choices::Choices;
use claim::Instance;
use formula::{Formula, Node};
use query::{Detail, Query};
use relane_lang::{Relaxations, Rule, Settings, Spec};
use rustc_hash::FxHashSet;
use solver::Answer;
use std::time::{Duration, Instant};
use symbolic::Symbolic;

/// What a rule's left side works on, at the simplest types that it admits.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Domain {
    /// Scalar integers and booleans.
    Integer,
    Float,
    /// Vectors, matrices, memory, lanes or the launch.
    Other,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Finding {
    Proved,
    /// With the counterexample.
    Refuted(String),
    /// With the reason why there is no proof.
    Open(String),
}

pub struct Proof {
    pub domain: Domain,
    pub finding: Finding,
}

const OUT_OF_TIME: &str = "no proof was found in time";
const APPROXIMATE: &str = "it depends on the error of an approximate function";

pub fn prove(spec: &Spec, rule: &Rule, solver: &Solver, limit: Duration) -> Result<Proof, SolverError> {
    let start = Instant::now();
    let mut search = Search { spec, rule, solver, start, limit, domain: None, impossible: FxHashSet::default() };
    let finding = match search.run(false)? {
        Some(finding) => Some(finding),
        None => search.run(true)?,
    };
    let finding = finding.expect("a run that enumerates numbers never asks for that");
    Ok(Proof { domain: search.domain.unwrap_or(Domain::Other), finding })
}

struct Search<'a> {
    spec: &'a Spec,
    rule: &'a Rule,
    solver: &'a Solver,
    start: Instant,
    limit: Duration,
    domain: Option<Domain>,
    /// The scripts that had no solution. Many instances ask the same.
    impossible: FxHashSet<String>,
}

enum Solution {
    None,
    /// The bits of every node, as the interpreter's arithmetic gives them.
    Found {
        values: Vec<u64>,
        has_approximation: bool,
    },
    Undecided(&'static str),
}

impl Search<'_> {
    /// Gives nothing if the rule needs its `number`s enumerated.
    fn run(&mut self, enumerates_numbers: bool) -> Result<Option<Finding>, SolverError> {
        let (open, mut choices) = (Settings::open(), Choices::default());
        let (mut gap, mut applies) = (None::<String>, false);
        loop {
            let mut sink = Symbolic::new(self.spec, &open, &mut choices);
            sink.enumerates_numbers = enumerates_numbers;
            let (instance, has_floats) = claim::instance(&mut sink, self.rule);
            self.domain = self.domain.or(match instance {
                Instance::IllTyped => None,
                Instance::Unsupported(_) => Some(Domain::Other),
                _ if has_floats || self.rule.relaxes != Relaxations::NONE => Some(Domain::Float),
                _ => Some(Domain::Integer),
            });
            let left_out = match instance {
                Instance::IllTyped | Instance::Idle => None,
                Instance::Unsupported(error) if self.domain == Some(Domain::Other) => {
                    return Ok(Some(Finding::Open(error.message().to_owned())));
                }
                Instance::Stuck(_) if sink.has_symbolic_number => return Ok(None),
                Instance::Unsupported(error) | Instance::Stuck(error) => {
                    match self.solve(&sink.formula, sink.assumed)? {
                        Solution::None => None,
                        Solution::Undecided(why) => Some(why.to_owned()),
                        Solution::Found { .. } => Some(error.message().to_owned()),
                    }
                }
                Instance::Claim(claim) => {
                    applies = applies || matches!(self.solve(&sink.formula, sink.assumed)?, Solution::Found { .. });
                    match self.solve(&sink.formula, claim.fails)? {
                        Solution::None => None,
                        Solution::Undecided(why) => Some(why.to_owned()),
                        Solution::Found { has_approximation: true, .. } => Some(APPROXIMATE.to_owned()),
                        Solution::Found { values, .. } if claim.is_complete => {
                            return Ok(Some(Finding::Refuted(claim.describe(&mut sink, self.rule, &values))));
                        }
                        Solution::Found { .. } => Some("it needs more of its relaxations than a proof allows".into()),
                    }
                }
            };
            gap = gap.or(sink.gap).or(left_out);
            if !choices.advance() {
                let gap = gap.or_else(|| (!applies).then(|| "it never applies".to_owned()));
                return Ok(Some(gap.map_or(Finding::Proved, Finding::Open)));
            }
            if self.domain.is_some() && self.start.elapsed() > self.limit {
                return Ok(Some(Finding::Open(gap.unwrap_or(OUT_OF_TIME.to_owned()))));
            }
        }
    }

    /// Looks for bits that make `goal` true. What the solver offers counts only if evaluation agrees.
    fn solve(&mut self, formula: &Formula, goal: Node) -> Result<Solution, SolverError> {
        if formula.bits(goal) == Some(0) {
            return Ok(Solution::None);
        }
        if formula.bits(goal) == Some(1) {
            return Ok(Solution::Found { values: formula.evaluate(&[]), has_approximation: false });
        }
        for detail in [Detail::Outline, Detail::Exact] {
            let Query { script, unknowns, is_outline, has_approximation } = Query::new(formula, goal, detail);
            if self.impossible.contains(&script) {
                return Ok(Solution::None);
            }
            let bits = match self.solver.ask(&script, self.limit.saturating_sub(self.start.elapsed()))? {
                Answer::Sat(bits) => bits,
                Answer::Unknown => return Ok(Solution::Undecided(OUT_OF_TIME)),
                Answer::Unsat => {
                    self.impossible.insert(script);
                    return Ok(Solution::None);
                }
            };
            let values = formula.evaluate(&unknowns.into_iter().zip(bits).collect::<Vec<_>>());
            if values[goal.0] != 0 {
                return Ok(Solution::Found { values, has_approximation });
            }
            if !is_outline && has_approximation {
                return Ok(Solution::Undecided(APPROXIMATE));
            }
            if !is_outline {
                break;
            }
        }
        Ok(Solution::Undecided("evaluation contradicts the solver"))
    }
}
