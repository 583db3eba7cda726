//! Operators, subscripts and conversions: computed if static, and emitted otherwise.

use super::ops::coerce;
use super::{EvalError, Evaluated, Evaluator, Terms, integer, range};
use crate::syntax::Operator;
use relane_ir::{Primitive, Shape, Term, Type};
use std::cmp::Ordering;

impl<'a> Evaluator<'a> {
    pub(super) fn not(&mut self, operand: &Term) -> Evaluated {
        match *operand {
            Term::Bool(value) => Ok(Term::Bool(!value)),
            Term::Int(value) => Ok(Term::Int(!value)),
            _ => self.primitive(Primitive::Not, [operand.clone()]),
        }
    }

    pub(super) fn negate(&mut self, operand: &Term) -> Evaluated {
        match *operand {
            Term::Float(value) => Ok(Term::Float(-value)),
            _ => self.binary(Operator::Sub, &Term::Int(0), operand),
        }
    }

    #[inline(never)]
    pub(super) fn binary(&mut self, operator: Operator, left: &Term, right: &Term) -> Evaluated {
        if let (Operator::Eq | Operator::Ne, Term::Symbol(_) | Term::Type(_), Term::Symbol(_) | Term::Type(_)) =
            (operator, left, right)
        {
            return Ok(Term::Bool(equal(left, right) == (operator == Operator::Eq)));
        }
        self.weigh(left)?;
        self.weigh(right)?;
        if let Some(result) = static_binary(operator, left, right)? {
            return self.weighed(result);
        }
        let Some((primitive, swapped, negated)) = operator.on_values() else {
            return Err(EvalError::expected("static operands", if left.ty().is_some() { left } else { right }));
        };
        if negated && primitive == Primitive::Eq && left.ty() == Some(Type::BOOL) {
            return self.primitive(Primitive::Xor, [left.clone(), right.clone()]);
        }
        let (first, second) = if swapped { (right, left) } else { (left, right) };
        let result = self.primitive(primitive, [first.clone(), second.clone()])?;
        if negated { self.not(&result) } else { Ok(result) }
    }

    pub(super) fn slice(&mut self, subject: &Term, (start, end): (i64, i64)) -> Evaluated {
        let mask = shift_left(1, end - start).wrapping_sub(1);
        if let Term::Int(bits) = subject {
            return Ok(Term::Int(bits >> start.clamp(0, 63) & mask));
        }
        if let Some(ty) = subject.ty().filter(|ty| ty.is_int()) {
            let shifted = self.binary(Operator::Shr, subject, &Term::Int(start))?;
            return if end >= ty.width().into() {
                Ok(shifted)
            } else {
                self.binary(Operator::And, &shifted, &Term::Int(mask))
            };
        }
        (start..end)
            .map(|index| self.element(subject, &Term::Int(index)))
            .collect::<Evaluated<Terms>>()
            .and_then(|items| self.weighed(Term::list(items)))
    }

    pub(super) fn element(&mut self, subject: &Term, index: &Term) -> Evaluated {
        match (subject, index) {
            (Term::Int(bits), &Term::Int(index)) => Ok(Term::Bool(bits >> index.clamp(0, 63) & 1 != 0)),
            (Term::List(items), &Term::Value(_, value)) if self.sink.is_number(value) => {
                for (position, item) in (0..).zip(items.iter()) {
                    if self.binary(Operator::Eq, index, &Term::Int(position))? == Term::Bool(true) {
                        return Ok(item.clone());
                    }
                }
                Err(EvalError::new(format!("a list of {} has no such item", items.len())))
            }
            (Term::List(items), _) => {
                let index = integer(index)?;
                let item = usize::try_from(index).ok().and_then(|index| items.get(index));
                item.cloned().ok_or_else(|| EvalError::new(format!("a list of {} has no item {index}", items.len())))
            }
            _ if let Some(Shape::Vector(_)) = subject.ty().map(Type::shape) => {
                self.primitive(Primitive::Extract, [subject.clone(), index.clone()])
            }
            _ => {
                let shifted = self.binary(Operator::Shr, subject, index)?;
                let bit = self.binary(Operator::And, &shifted, &Term::Int(1))?;
                self.binary(Operator::Ne, &bit, &Term::Int(0))
            }
        }
    }

    /// `t(value)`.
    pub(super) fn convert(&mut self, value: Term, to: Type) -> Evaluated {
        let primitive = match (&value, value.ty()) {
            (Term::Int(bits), _) if to.is_int() => return Ok(Term::constant(to, *bits as u64)),
            (_, None) => return coerce(&value, Some(to)),
            (_, Some(from)) if from == to => return Ok(value),
            (_, Some(Type::BOOL)) if to.is_int() => {
                return self.primitive(Primitive::Select, [value, Term::Const(to, 1), Term::Const(to, 0)]);
            }
            (_, Some(from)) if from.is_int() && to.is_int() && from.width() < to.width() => Primitive::ZExt,
            (_, Some(from)) if from.is_int() && to.is_int() => Primitive::Trunc,
            (_, Some(from)) if from.is_float() && to.is_float() => Primitive::Convert,
            (_, Some(from)) => {
                return Err(EvalError::new(format!("{from} does not convert to {to}; `as` keeps the bits")));
            }
        };
        self.primitive(primitive, [value, Term::Type(to)])
    }
}

/// Equality of static things. An integer equals a constant of the same value.
#[inline(always)]
pub(super) fn equal(a: &Term, b: &Term) -> bool {
    match (a, b) {
        (Term::Int(a), Term::Int(b)) => a == b,
        (Term::Type(a), Term::Type(b)) => a == b,
        (Term::Symbol(a), Term::Symbol(b)) => a == b,
        _ => equal_otherwise(a, b),
    }
}

fn equal_otherwise(a: &Term, b: &Term) -> bool {
    match (a, b) {
        (&Term::Int(value), &Term::Const(ty, bits)) | (&Term::Const(ty, bits), &Term::Int(value)) => {
            ty.is_int() && (bits as i64 == value || ty.signed(bits) == value)
        }
        (Term::List(a), Term::List(b)) => a.len() == b.len() && a.iter().zip(b.iter()).all(|(a, b)| equal(a, b)),
        _ => a == b,
    }
}

fn shift_left(value: i64, count: i64) -> i64 {
    u32::try_from(count).ok().and_then(|count| value.checked_shl(count)).unwrap_or(0)
}

/// The result of an operator, unless it takes an op.
fn static_binary(operator: Operator, left: &Term, right: &Term) -> Evaluated<Option<Term>> {
    use Operator::*;
    Ok(Some(match (operator, left, right) {
        (Range, ..) => {
            range(integer(left)?, integer(right)?).map(|(start, end)| Term::list((start..end).map(Term::Int)))?
        }
        (_, &Term::Int(a), &Term::Int(b)) => integer_binary(operator, a, b)?,
        (_, Term::Value(..), _) | (_, _, Term::Value(..)) if operator != In => return Ok(None),
        (As, &Term::Int(bits), &Term::Type(ty)) if ty.is_scalar() => Term::constant(ty, bits as u64),
        (Concat, Term::List(a), Term::List(b)) => Term::list(a.iter().chain(b.iter()).cloned()),
        (Concat, Term::Text(a), Term::Text(b)) => Term::Text(format!("{a}{b}").into()),
        (In, Term::Value(..), _) => return Ok(None),
        (In, _, Term::List(items)) => Term::Bool(items.iter().any(|item| equal(left, item))),
        (Eq | Ne, Term::Const(..), Term::Const(..)) => return Ok(None),
        (Eq | Ne, ..) => Term::Bool(equal(left, right) == (operator == Eq)),
        (And | AndThen, Term::Bool(a), Term::Bool(b)) => Term::Bool(*a && *b),
        (Or | OrElse, Term::Bool(a), Term::Bool(b)) => Term::Bool(*a || *b),
        // A bound may lie beyond the constant's type, as in `at_most(byte) < 256`.
        (Lt | Le | Gt | Ge, &Term::Const(ty, a), &Term::Int(b @ 0..)) if ty.is_int() => {
            compare(operator, a.cmp(&(b as u64)))
        }
        (Lt | Le | Gt | Ge, &Term::Int(a @ 0..), &Term::Const(ty, b)) if ty.is_int() => {
            compare(operator, (a as u64).cmp(&b))
        }
        (_, &Term::Float(a), &Term::Float(b)) => return Ok(float_binary(operator, a, b)),
        (_, &Term::Float(a), &Term::Int(b)) => return Ok(float_binary(operator, a, b as f64)),
        (_, &Term::Int(a), &Term::Float(b)) => return Ok(float_binary(operator, a as f64, b)),
        _ => return Ok(None),
    }))
}

#[inline(always)]
pub(crate) fn integer_binary(operator: Operator, a: i64, b: i64) -> Evaluated {
    use Operator::*;
    let by_zero = || EvalError::new("division by zero");
    Ok(Term::Int(match operator {
        Add => a.wrapping_add(b),
        Sub => a.wrapping_sub(b),
        Mul => a.wrapping_mul(b),
        Div => a.checked_div(b).ok_or_else(by_zero)?,
        Rem => a.checked_rem(b).ok_or_else(by_zero)?,
        Shl => shift_left(a, b),
        Shr => a >> b.clamp(0, 63),
        And => a & b,
        Or => a | b,
        Xor => a ^ b,
        Eq | Ne | Lt | Le | Gt | Ge => return Ok(compare(operator, a.cmp(&b))),
        As | Concat | Range | In | AndThen | OrElse => {
            return Err(EvalError::new("this operator does not take two integers"));
        }
    }))
}

fn float_binary(operator: Operator, a: f64, b: f64) -> Option<Term> {
    match operator {
        Operator::Add => Some(Term::Float(a + b)),
        Operator::Sub => Some(Term::Float(a - b)),
        Operator::Mul => Some(Term::Float(a * b)),
        Operator::Div => Some(Term::Float(a / b)),
        Operator::Lt | Operator::Le | Operator::Gt | Operator::Ge => Some(compare(operator, a.partial_cmp(&b)?)),
        _ => None,
    }
}

#[inline(always)]
fn compare(operator: Operator, order: Ordering) -> Term {
    Term::Bool(match operator {
        Operator::Eq => order.is_eq(),
        Operator::Lt => order.is_lt(),
        Operator::Le => order.is_le(),
        Operator::Gt => order.is_gt(),
        Operator::Ge => order.is_ge(),
        _ => order.is_ne(),
    })
}
