//! Whether fuzzing catches a mutant; and if not, whether something other than fuzzing shows it to be right.

use super::{Mutant, kinship};
use crate::prove::{Finding, Solver, SolverError, prove};
use crate::{Effort, Fuzzer, Verdict};
use relane_lang::{Source, Spec};
use std::time::Duration;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Fate {
    /// It does not compile, or never applies.
    Void,
    /// One round of fuzzing refutes it, perhaps only because its right side cannot be built.
    Caught {
        was_run: bool,
    },
    /// The solver or a later round does.
    Missed,
    Right(Reason),
    /// Nothing shows it to be wrong, or right.
    Unexplained,
}

/// The strongest first. All but the first hold of each instance that was drawn, and rest on the original being right.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Reason {
    Proved,
    /// Its guard implies the original's, wherever its right side is not refused.
    Narrower,
    /// Where it does not, both sides expand to the same program.
    SameSides,
    /// Or else other settings of the host meet the original's guard, and change neither side's program.
    OtherHost,
}

const LATER_ROUNDS: u64 = 4;

impl Mutant {
    /// The solver has `limit` for a mutant that is not caught.
    pub fn fate(&self, base: &Spec, effort: Effort, solver: &Solver, limit: Duration) -> Result<Fate, SolverError> {
        let text = format!("dialect {};\nrule {};\n", self.dialect, self.text);
        let Ok(spec) = base.clone().extend(vec![Source::new("mutant", text)]) else {
            return Ok(Fate::Void);
        };
        let rules = [&spec, base].map(|spec| spec.rules.iter().find(|rule| rule.name == self.rule));
        let [Some(rule), Some(original)] = rules else { return Ok(Fate::Void) };
        let fuzz =
            |round| Fuzzer::new(&spec, Effort { seed: effort.seed.wrapping_add(round), ..effort }).check_briefly(rule);
        match fuzz(0) {
            Err(was_run) => return Ok(Fate::Caught { was_run }),
            Ok(Verdict::Unchecked(_)) => return Ok(Fate::Void),
            Ok(_) => {}
        }
        Ok(match prove(&spec, rule, solver, limit)?.finding {
            Finding::Proved => Fate::Right(Reason::Proved),
            Finding::Refuted(_) => Fate::Missed,
            Finding::Open(_) if (1..=LATER_ROUNDS).any(|round| fuzz(round).is_err()) => Fate::Missed,
            Finding::Open(_) if self.kind != "guard" => Fate::Unexplained,
            Finding::Open(_) => {
                kinship::reason(&spec, rule, original, effort.seed).map_or(Fate::Unexplained, Fate::Right)
            }
        })
    }
}
