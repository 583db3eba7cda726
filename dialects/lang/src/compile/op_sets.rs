//! Works out which ops each rule needs among its operands.

use crate::{OpSet, Pattern, Spec};
use relane_ir::{OpId, ParamKind};

impl Spec {
    /// The latest rules may look for ops that no earlier one did, so this starts afresh.
    pub(super) fn summarise_patterns(&mut self) {
        let mut is_sought = vec![false; self.semantics.len()];
        let mut pending = Vec::from_iter(self.rules.iter().flat_map(|rule| rule.patterns.iter()));
        while let Some(pattern) = pending.pop() {
            if let Pattern::Op(op, _) = pattern {
                is_sought[op.0 as usize] = true;
            }
            if let Pattern::Op(_, parts) | Pattern::List(parts) = pattern {
                pending.extend(parts);
            }
        }
        let mut number = 0;
        for (semantics, is_sought) in self.semantics.iter_mut().zip(is_sought) {
            semantics.as_set = if is_sought { OpSet::numbered(number) } else { OpSet::default() };
            number += usize::from(is_sought);
        }
        for index in 0..self.rules.len() {
            self.rules[index].operand_ops = self.operand_ops(self.rules[index].root, &self.rules[index].patterns);
        }
    }

    fn operand_ops(&self, op: OpId, patterns: &[Pattern]) -> OpSet {
        let operands = patterns
            .iter()
            .zip(&self.registry[op].params)
            .filter(|(_, param)| matches!(param.kind, ParamKind::Operand(_)));
        operands.fold(OpSet::default(), |all, (pattern, _)| match pattern {
            Pattern::Op(op, inner) => all | self.semantics(*op).as_set | self.operand_ops(*op, inner).as_operand(),
            Pattern::Literal(_) | Pattern::Bind { constant: true, .. } => all | OpSet::CONSTANT,
            _ => all,
        })
    }
}
