//! Finds the part of a rule that stops it, by matching ever more of the rule.

use crate::matcher::{Bindings, Matcher};
use relane_ir::{Term, Type};
use relane_lang::{EvalError, Pattern, Rule};

impl Matcher<'_> {
    /// Gives nothing if the rule matches.
    pub fn obstacle(&self, rule: &Rule, attributes: u64, operands: &[Term]) -> Result<Option<String>, EvalError> {
        // One more slot, for what a sub-pattern meets.
        let spare = rule.bindings;
        let find = |patterns: Vec<Pattern>| {
            self.find(
                &Rule { patterns: patterns.into(), guard: None, bindings: spare + 1, ..rule.clone() },
                attributes,
                operands,
            )
        };
        let mut kept = 0;
        let bindings = loop {
            let mut pruner = Pruner { left: kept, next: None, spare };
            let found = find(pruner.all(&rule.patterns))?;
            match (found, pruner.next) {
                (None, _) => return self.mismatch(rule, kept, find).map(Some),
                (Some(bindings), None) => break bindings,
                (Some(_), Some(_)) => kept += 1,
            }
        };
        if self.find(rule, attributes, operands)?.is_some() {
            return Ok(None);
        }
        let bindings = &bindings[..spare as usize];
        for part in rule.guard.iter().flat_map(|guard| guard.conjuncts()) {
            if !self.holds(&part, bindings)? {
                let values = rule
                    .variables
                    .iter()
                    .zip(bindings)
                    .map(|(name, term)| format!("{name} is {}", self.describe(term)));
                let values = Vec::from_iter(values).join(", ");
                return Ok(Some(format!("the guard `{}` is false, where {values}", self.spec.excerpt(part.span()))));
            }
        }
        Ok(Some("the guard is false".to_owned()))
    }

    /// The last of the first `kept` nodes of the pattern is at fault.
    fn mismatch(
        &self,
        rule: &Rule,
        kept: usize,
        find: impl Fn(Vec<Pattern>) -> Result<Option<Bindings>, EvalError>,
    ) -> Result<String, EvalError> {
        let mut pruner = Pruner { left: kept.saturating_sub(1), next: None, spare: rule.bindings };
        let met = find(pruner.all(&rule.patterns))?;
        Ok(match pruner.next.zip(met) {
            Some((pattern, met)) => {
                format!(
                    "the sub-pattern `{}` meets {}",
                    pattern.text(self.spec, rule),
                    self.describe(&met[rule.bindings as usize])
                )
            }
            None => "an attribute that the pattern leaves out is not at its default".to_owned(),
        })
    }

    fn describe(&self, term: &Term) -> String {
        let registry = &self.spec.registry;
        match *term {
            Term::Value(ty, class) => {
                let members = self.graph.members((class as usize).into()).filter(|node| node.op != crate::graph::LEAF);
                let mut names = Vec::from_iter(members.map(|node| registry[node.op].name.as_str()));
                names.dedup();
                if names.is_empty() { format!("an opaque {ty}") } else { format!("a {ty} from {}", names.join(" or ")) }
            }
            Term::Const(ty, bits) if ty != Type::BOOL => format!("the {ty} {bits:#x}"),
            Term::List(ref items) => format!("a list of {}", items.len()),
            _ => self.spec.literal(term),
        }
    }
}

/// Copies the first nodes of a pattern, from left to right, and lets the others match anything.
struct Pruner<'a> {
    left: usize,
    /// The first node that was left out. It binds the `spare` slot.
    next: Option<&'a Pattern>,
    spare: u16,
}

impl<'a> Pruner<'a> {
    fn all(&mut self, patterns: &'a [Pattern]) -> Vec<Pattern> {
        patterns.iter().map(|pattern| self.one(pattern)).collect()
    }

    fn one(&mut self, pattern: &'a Pattern) -> Pattern {
        let Some(left) = self.left.checked_sub(1) else {
            if self.next.is_some() {
                return Pattern::Any;
            }
            self.next = Some(pattern);
            return Pattern::Bind { slot: self.spare, constraint: None, constant: false };
        };
        self.left = left;
        match pattern {
            Pattern::Op(op, patterns) => Pattern::Op(*op, self.all(patterns)),
            Pattern::List(patterns) => Pattern::List(self.all(patterns)),
            leaf => leaf.clone(),
        }
    }
}
