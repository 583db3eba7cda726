//! Built-in functions, and text.

use super::{EvalError, Evaluated, Evaluator, Question, integer};
use crate::syntax::Builtin;
use relane_ir::{Facts, Role, Shape, Term, Type, softfloat};
use std::num::NonZero;

impl<'a> Evaluator<'a> {
    #[inline(never)]
    pub(super) fn builtin(&mut self, builtin: Builtin, arguments: &[Term]) -> Evaluated {
        if let (Some(question), &[Term::Value(ty, value)]) = (question(builtin), arguments)
            && let Some(answer) = self.sink.answer(question, ty, value)
        {
            return answer;
        }
        let argument = |index: usize| arguments.get(index).ok_or_else(|| EvalError::new("an argument is missing"));
        let ty = || type_of(argument(0)?);
        let byte =
            |index| u8::try_from(integer(argument(index)?)?).map_err(|_| EvalError::new("this size must be below 256"));
        let size = |index| NonZero::new(byte(index)?).map(u8::from).ok_or_else(|| EvalError::new("a size cannot be 0"));
        let matrix = || match ty()?.shape() {
            Shape::Matrix { rows, columns, role } => Ok((rows, columns, role)),
            _ => Err(EvalError::expected("a matrix", argument(0)?)),
        };
        let fact = |pick: fn(Facts) -> u64| match *argument(0)? {
            Term::Value(ty, value) => Ok(Term::constant(ty, pick(self.sink.facts(ty, value)))),
            Term::Const(ty, bits) => Ok(Term::constant(ty, pick(Facts::constant(ty, bits)))),
            ref other => Err(EvalError::expected("an integer value", other)),
        };
        Ok(match builtin {
            Builtin::TypeOf => Term::Type(ty()?),
            Builtin::Width => ty()?.width().into(),
            Builtin::Count => match argument(0)? {
                Term::List(items) => Term::Int(items.len() as i64),
                _ => ty()?.count().into(),
            },
            Builtin::Element => Term::Type(ty()?.element()),
            Builtin::IsFloat => ty()?.scalar().is_float().into(),
            Builtin::Uint => {
                Term::Type(Type::uint(byte(0)?.into()).ok_or_else(|| EvalError::new("no integer type has this width"))?)
            }
            Builtin::Vector => Term::Type(Type::vector(ty()?.scalar(), size(1)?)),
            Builtin::Pointer => match (ty()?.count() as u8, integer(argument(1)?)?.try_into()) {
                (count @ ..16, Ok(storage)) => Term::Type(Type::new(ty()?.scalar(), Shape::Pointer { count, storage })),
                _ => return Err(EvalError::new("a pointer is to at most 15 scalars, in a storage class below 65536")),
            },
            Builtin::Pointee => Term::Type(ty()?.pointee()),
            Builtin::Storage => match ty()?.shape() {
                Shape::Pointer { storage, .. } => Term::Int(storage.into()),
                _ => return Err(EvalError::expected("a pointer", argument(0)?)),
            },
            Builtin::Matrix => {
                let role = match argument(3)? {
                    Term::Symbol(symbol) => Role::named(self.spec.registry.symbol_name(*symbol)),
                    _ => None,
                };
                let role = role.ok_or_else(|| EvalError::new("a role is `.a`, `.b` or `.sum`"))?;
                Term::Type(Type::new(ty()?.scalar(), Shape::Matrix { rows: size(1)?, columns: size(2)?, role }))
            }
            Builtin::Rows => Term::Int(matrix()?.0.into()),
            Builtin::Columns => Term::Int(matrix()?.1.into()),
            Builtin::Role => self.spec.registry.symbol_named(matrix()?.2.name()).map_or(Term::Unit, Term::Symbol),
            Builtin::IsConst => Term::Bool(!matches!(argument(0)?, Term::Value(..))),
            Builtin::Number => Term::Int(match argument(0)? {
                Term::Symbol(symbol) => {
                    self.spec
                        .registry
                        .member(*symbol)
                        .ok_or_else(|| EvalError::new("a literal symbol has no number"))?
                        .number
                }
                other => other.bits().map_or_else(|| integer(other), |bits| Ok(bits as i64))?,
            }),
            Builtin::KnownZeros => fact(|facts| facts.zeros)?,
            Builtin::KnownOnes => fact(|facts| facts.ones)?,
            Builtin::AtLeast => fact(|facts| facts.least)?,
            Builtin::AtMost => fact(|facts| facts.most)?,
            Builtin::Enabled => self.enabled()?,
            Builtin::Address => self.address.into(),
            Builtin::Mode => self.mode.into(),
            Builtin::Mnemonic => self.mnemonic()?,
            Builtin::Hex => Term::Text(match *argument(0)? {
                Term::Const(_, bits) => format!("{bits:#x}").into(),
                ref other => integer(other)
                    .map(|value| format!("{}{:#x}", if value < 0 { "-" } else { "" }, value.unsigned_abs()))?
                    .into(),
            }),
            Builtin::Decimal => Term::Text(general(float(argument(0)?)?, byte(1)?.into()).into()),
            Builtin::Scientific => Term::Text(scientific(float(argument(0)?)?, byte(1)?.into()).into()),
            Builtin::Fail => return Err(EvalError::refusal(self.text(argument(0)?)?)),
        })
    }

    pub(super) fn interpolate(&mut self, parts: &[Term]) -> Evaluated {
        let mut text = String::new();
        parts.iter().try_for_each(|part| self.write_text(part, &mut text))?;
        self.weighed(Term::Text(text.into()))
    }

    pub(super) fn text(&mut self, term: &Term) -> Evaluated<String> {
        let mut text = String::new();
        self.write_text(term, &mut text).map(|()| text)
    }

    pub(super) fn write_text(&mut self, term: &Term, text: &mut String) -> Evaluated<()> {
        let before = text.len();
        self.nested(|evaluator| evaluator.write_term(term, text))?;
        self.spend(text.len() - before)
    }

    fn write_term(&mut self, term: &Term, text: &mut String) -> Evaluated<()> {
        let registry = &self.spec.registry;
        match term {
            Term::Value(..) | Term::Const(..) | Term::Type(_) if let Some(spelt) = self.sink.spelling(term) => {
                text.push_str(&spelt)
            }
            Term::Unit => {}
            Term::Text(part) => text.push_str(part),
            Term::Bool(value) => text.push_str(&value.to_string()),
            Term::Int(value) => text.push_str(&value.to_string()),
            Term::Float(value) => text.push_str(&value.to_string()),
            Term::Const(_, bits) => text.push_str(&bits.to_string()),
            Term::Type(ty) => text.push_str(&ty.to_string()),
            Term::Symbol(symbol) => {
                text.push_str(registry.member(*symbol).map_or(registry.symbol_name(*symbol), |member| &member.text))
            }
            Term::List(items) => items.iter().try_for_each(|item| self.write_text(item, text))?,
            Term::Record(..) => {
                let method =
                    registry.symbol_named("text").ok_or_else(|| EvalError::new("no operand has a `text` method"))?;
                let result = self.call_method(method.name, None, &mut [term.clone()], 1)?;
                self.write_text(&result, text)?;
            }
            Term::Function(_) | Term::Value(..) => return Err(EvalError::expected("something that prints", term)),
        }
        Ok(())
    }
}

fn question(builtin: Builtin) -> Option<Question> {
    Some(match builtin {
        Builtin::IsConst => Question::IsConst,
        Builtin::Number => Question::Number,
        Builtin::KnownZeros => Question::KnownZeros,
        Builtin::KnownOnes => Question::KnownOnes,
        Builtin::AtLeast => Question::AtLeast,
        Builtin::AtMost => Question::AtMost,
        _ => return None,
    })
}

fn type_of(term: &Term) -> Evaluated<Type> {
    match term {
        Term::Type(ty) => Ok(*ty),
        _ => term.ty().ok_or_else(|| EvalError::expected("a type or a value", term)),
    }
}

fn float(term: &Term) -> Evaluated<f64> {
    match *term {
        Term::Float(value) => Ok(value),
        Term::Const(ty, bits) if ty.is_float() => Ok(softfloat::to_f64(ty, bits)),
        _ => Err(EvalError::expected("a float constant", term)),
    }
}

/// The digits and the exponent of `value`, with `decimals` digits after the point. Infinities and NaNs have none.
fn digits_and_exponent(value: f64, decimals: usize) -> Option<(String, i32)> {
    let text = format!("{value:.decimals$e}");
    text.split_once('e').and_then(|(digits, exponent)| Some((digits.to_owned(), exponent.parse().ok()?)))
}

/// C's `%.*e`.
fn scientific(value: f64, decimals: usize) -> String {
    digits_and_exponent(value, decimals)
        .map_or_else(|| value.to_string(), |(digits, exponent)| format!("{digits}e{exponent:+03}"))
}

/// C's `%.*g`.
fn general(value: f64, precision: usize) -> String {
    let trimmed = |digits: &str| {
        if digits.contains('.') { digits.trim_end_matches('0').trim_end_matches('.') } else { digits }.to_owned()
    };
    let decimals = precision.saturating_sub(1);
    match digits_and_exponent(value, decimals) {
        Some((_, exponent)) if (-4..=decimals as i32).contains(&exponent) => {
            trimmed(&format!("{value:.*}", (decimals as i32 - exponent) as usize))
        }
        Some((digits, exponent)) => format!("{}e{exponent:+03}", trimmed(&digits)),
        None => value.to_string(),
    }
}
