//! Most ops have just one way to go, which is one other op. That is inserted in their place, with the outcome that
//! choosing it would have had.

use crate::facts;
use crate::graph::Node;
use crate::limits::MAX_DEPTH;
use crate::rewriter::Rewriter;
use egg::Id;
use relane_ir::{Term, Type};
use relane_lang::{EvalError, OpSet, Relaxations, RuleKind};

impl Rewriter<'_> {
    /// Gives nothing if the op must go the long way after all, as it does whenever its ways are to be reported.
    pub fn shortcut(
        &mut self,
        node: Node,
        ops: OpSet,
        candidate: usize,
        operands: &[Term],
    ) -> Result<Option<Id>, EvalError> {
        let (spec, Node { op, ty, attributes, .. }) = (self.spec, node);
        let rule = &spec.rules[self.forms.candidates[candidate].rule as usize];
        let replaces = rule.kind == RuleKind::Simplify || rule.relaxes != Relaxations::NONE;
        // Facts may show such an op to be a constant, and come before its rules.
        let has_facts = ty.is_int() || ty == Type::BOOL;
        let is_allowed = self.attempts.is_none() && self.depth + 1 < MAX_DEPTH && !(replaces && has_facts);
        let recipe = self.forms.recipe(candidate).filter(|recipe| is_allowed && recipe.is_one_step(spec));
        let Some(recipe) = recipe.cloned() else { return Ok(None) };

        let first_fresh = Id::from(self.graph.size());
        self.depth += 1;
        let followed = self.evaluator().follow(&recipe, operands, &[]);
        self.depth -= 1;
        let result = match followed {
            Ok(Some(result)) => self.graph.class_of(&result),
            Err(fault) if !fault.is_refusal() => return Err(fault),
            _ => return Ok(None),
        };
        if rule.kind != RuleKind::Simplify && self.graph[result].best.is_err() {
            return Ok(None);
        }
        if replaces {
            self.graph[result].relaxed |= rule.relaxes;
            return Ok(Some(result));
        }
        let facts = facts::derive(spec, self.settings, &self.graph, op, ty, attributes, operands)?;
        if let Some(bits) = facts.as_constant() {
            return Ok(Some(self.graph.constant(ty, bits)));
        }
        if self.may_join(result, first_fresh, self.graph.latest_leaf(&node)) {
            self.graph.alias(result, node, ops, facts);
        }
        Ok(Some(result))
    }
}
