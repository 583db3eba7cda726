//! Says why the watched rule built nothing for an op.

use crate::insert::Subject;
use crate::journal::Miss;
use crate::rewriter::Rewriter;
use crate::usage::Way;
use relane_lang::{Rule, RuleKind};

impl Rewriter<'_> {
    pub fn end_choice(&mut self, subject: &Subject) {
        let Some(journal) = &mut self.journal else { return };
        let watched = journal.watched.filter(|&index| self.spec.rules[index as usize].root == subject.op);
        let Some(index) = watched else { return drop(journal.end_choice()) };
        let ways = Vec::from_iter(journal.end_choice());
        if !ways.contains(&Way::Rule(index)) {
            let miss = Miss { address: self.address, reason: self.why_not(index, subject, &ways) };
            self.journal.iter_mut().next().expect("a rule is watched").run.misses.push(miss);
        }
    }

    fn why_not(&self, index: u16, subject: &Subject, ways: &[Way]) -> String {
        let rule = &self.spec.rules[index as usize];
        match self.matcher().obstacle(rule, subject.attributes, subject.operands) {
            Ok(Some(obstacle)) => obstacle,
            Ok(None) => format!("it matches, but {}", self.why_not_tried(index, rule, subject, ways)),
            Err(error) => format!("its guard fails: {}", error.message()),
        }
    }

    fn why_not_tried(&self, index: u16, rule: &Rule, subject: &Subject, ways: &[Way]) -> String {
        let last = ways.last().and_then(|way| way.rule()).map(|other| &self.spec.rules[other as usize]);
        match last {
            _ if !self.spec.semantics(subject.op).rules.contains(&index) => "it is disabled".to_owned(),
            _ if !self.allowed.includes(rule.relaxes) => {
                format!("it relaxes {}, which the accuracy does not allow", rule.relaxes.names(self.spec).join(", "))
            }
            _ if !self.forms.may_use(rule) => format!("it serves only the lowering to `{}`", rule.dialect),
            Some(other) if other.kind == RuleKind::Simplify => format!("`{}` replaces the op first", other.name),
            _ if self.forms.is_legal(subject.op) && rule.kind > RuleKind::Rule => "the op may stay".to_owned(),
            Some(other) => format!("it is a fallback, and `{}` comes before it", other.name),
            None => "rules already lie too deep here".to_owned(),
        }
    }
}
