//! Bounds on what rules may make of one op and of a kernel, and the rule to blame for reaching one.

use crate::journal::LimitKind;
use crate::rewriter::Rewriter;
use crate::usage::Way;
use egg::Id;
use relane_lang::{EvalError, RuleKind};

/// Beyond this many rules within one another, an op is no longer simplified or lowered.
pub const MAX_DEPTH: u32 = 40;
/// How many alternatives one op of the source may lead to.
pub const MAX_GROWTH: u32 = 1 << 18;
/// How many ops the e-graph of a kernel may have, unless the context says otherwise. Each takes up to 550 bytes.
pub const MAX_OPS: usize = 1 << 24;

impl Rewriter<'_> {
    /// The rule that is being applied most times within itself.
    fn busiest_rule(&self) -> Option<u16> {
        let rules = || self.path.iter().filter_map(|&(way, _)| way.rule());
        rules().max_by_key(|&rule| rules().filter(|&other| other == rule).count())
    }

    fn meet(&mut self, kind: Option<LimitKind>) {
        self.journal.iter_mut().zip(kind).for_each(|(journal, kind)| journal.meet(kind, self.address));
    }

    pub fn check_size(&self) -> Result<(), EvalError> {
        if self.graph.size() > self.most_ops {
            return Err(EvalError::refusal(format!(
                "by here, the kernel has grown to more than {} ops",
                self.most_ops
            )));
        }
        Ok(())
    }

    #[cold]
    pub fn meet_depth(&mut self) {
        self.meet(self.busiest_rule().map(LimitKind::Depth));
    }

    #[cold]
    pub fn overgrown(&mut self) -> EvalError {
        let busiest = self.busiest_rule();
        self.meet(busiest.map(LimitKind::Growth));
        let message = format!("one op leads to more than {MAX_GROWTH} alternatives");
        match busiest.map(|index| &self.spec.rules[index as usize]) {
            Some(rule) => EvalError::new(format!("{message}, through the rule `{}`", rule.name)).through(rule.span),
            None => EvalError::new(message),
        }
    }

    /// A class is met again. If its own `simplify` rules are still being applied, they have undone each other.
    pub fn note_cycle(&mut self, class: Id) {
        let Some(start) = self.path.iter().position(|&(_, subject)| subject == Some(class)) else { return };
        let simplifies = |&index: &u16| self.spec.rules[index as usize].kind == RuleKind::Simplify;
        let rules = self.path[start..].iter().map(|(way, _)| way.rule().filter(simplifies)).collect::<Option<_>>();
        self.meet(rules.map(LimitKind::Cycle));
    }

    /// The rule or `means` whose result is being built.
    pub fn innermost(&self) -> Option<Way> {
        self.path.last().map(|&(way, _)| way)
    }
}
