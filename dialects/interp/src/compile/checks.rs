//! The steps that only the simulated host needs.

use super::Compiler;
use crate::step::{Action, Check, Slot, Slots};
use relane_ir::{OpId, Shape, Term, Type};
use relane_lang::{Body, EvalError, Evaluator};

impl<'a> Compiler<'a> {
    /// Expands an op's `means`, between its `forbidden` and `undefined` clauses.
    pub(super) fn expand_checked(
        &mut self,
        op: OpId,
        ty: Type,
        attributes: u64,
        operands: &[Term],
        predicate: Option<&Term>,
    ) -> Result<Term, EvalError> {
        let (spec, settings) = (self.spec, self.settings);
        let condition = |compiler: &mut Self, clause: &'a Option<Body>| {
            let Some(body) = clause else { return Ok(None) };
            match Evaluator::new(spec, settings, compiler).clause(body, op, attributes, operands)? {
                Term::Bool(false) => Ok(None),
                holds if holds.ty() == Some(Type::BOOL) => Ok(Some(compiler.slot(&holds))),
                _ => Err(EvalError::new("this clause must give a boolean").through(body.span())),
            }
        };
        if let Some(condition) = condition(self, &spec.semantics(op).forbidden)? {
            let predicate = predicate.map(|predicate| self.slot(predicate));
            self.push(Action::Check(Check::Forbid { condition, op }), predicate);
        }
        let undefined = condition(self, &spec.semantics(op).undefined)?;
        let result = Evaluator::new(spec, settings, self).under(predicate).expand(op, ty, attributes, operands)?;
        let Some(condition) = undefined else { return Ok(result) };
        if ty == Type::UNIT {
            let predicate = predicate.map(|predicate| self.slot(predicate));
            self.push(Action::Check(Check::Forbid { condition, op }), predicate);
            return Ok(result);
        }
        let values = self.slots(&result);
        let results = self.undefined_where(condition, &values, op, ty);
        Ok(self.value(ty, results))
    }

    pub(super) fn undefined_where(&mut self, condition: Slot, values: &Slots, op: OpId, ty: Type) -> Slots {
        let results = self.temporaries(values.len());
        let bits = if matches!(ty.shape(), Shape::Pointer { .. }) { u64::MAX } else { ty.mask() };
        for (&value, &result) in values.iter().zip(&results) {
            self.push(Action::Check(Check::Undefine { condition, value, result, bits, op }), None);
        }
        results
    }
}
