//! Calls of ops: checking their arguments, folding them, and expanding their clauses.

use super::steps::copy;
use super::{EvalError, Evaluated, Evaluator, NoValues, Terms};
use crate::Body;
use relane_ir::{
    Arithmetic, AttributeKind, Bindings, Constraint, OpDef, OpId, ParamKind, Primitive, Registry, Term, Type, softfloat,
};

impl<'a> Evaluator<'a> {
    #[inline]
    pub(super) fn primitive<const N: usize>(&mut self, primitive: Primitive, mut arguments: [Term; N]) -> Evaluated {
        self.apply_op(self.spec.primitive(primitive), &mut arguments)
    }

    /// Applies an op to arguments as a spec writes them: attributes among the operands, and literals untyped.
    pub fn call_op(&mut self, op: OpId, arguments: &[Term]) -> Evaluated {
        self.apply_op(op, &mut Terms::from(arguments))
    }

    /// As `call_op`. The operands are gathered at the start of `arguments`.
    #[inline(never)]
    pub(super) fn apply_op(&mut self, op: OpId, arguments: &mut [Term]) -> Evaluated {
        let def = &self.spec.registry[op];
        let (mut attributes, mut count, mut listed, mut open) = (0, 0, None, Vec::new());
        for (index, param) in def.params.iter().enumerate() {
            let missing = || EvalError::new(format!("`{}` lacks `{}`", def.name, param.name));
            match (&param.kind, arguments.get(index)) {
                (ParamKind::Operand(_), Some(_)) => {
                    if count != index {
                        arguments.swap(count, index);
                    }
                    count += 1;
                }
                (
                    ParamKind::Attribute { kind: AttributeKind::Int { width: 32 }, .. },
                    Some(&Term::Value(ty, value)),
                ) if self.sink.is_number(value) => {
                    open.push((index, Term::Value(ty, value)));
                }
                (ParamKind::Attribute { kind, shift, default }, argument) => {
                    let value = argument.or(default.as_ref()).ok_or_else(missing)?;
                    let unfit =
                        || EvalError::expected(&format!("a static `{}` that suits `{}`", param.name, def.name), value);
                    attributes |= self.spec.registry.attribute_field(*kind, value).ok_or_else(unfit)? << shift;
                }
                (ParamKind::Operands(_), Some(Term::List(items))) => {
                    self.spend(items.len())?;
                    listed = Some([&arguments[..count], items].concat());
                }
                (ParamKind::Operands(_), Some(other)) => return Err(EvalError::expected("a list", other)),
                _ => return Err(missing()),
            }
        }
        let operands = listed.as_deref_mut().unwrap_or(&mut arguments[..count]);
        let ty = type_operands(def, operands, attributes)?;
        if !open.is_empty() {
            return self.sink.emit_open(op, ty, attributes, operands, &open);
        }
        self.build(op, ty, attributes, operands)
    }

    /// Emits a well-typed op, unless it folds. An effect gets the current predicate.
    pub fn build(&mut self, op: OpId, ty: Type, attributes: u64, operands: &[Term]) -> Evaluated {
        if !self.spec.registry[op].is_effect() {
            return match self.fold(op, ty, attributes, operands) {
                Some(folded) => Ok(folded),
                None => self.sink.emit(op, ty, attributes, operands),
            };
        }
        match self.enabled()? {
            Term::Bool(true) => self.sink.emit(op, ty, attributes, operands),
            Term::Bool(false) if ty == Type::UNIT => Ok(Term::Unit),
            predicate => {
                self.sink.emit(op, ty, attributes, &operands.iter().cloned().chain([predicate]).collect::<Terms>())
            }
        }
    }

    #[inline]
    fn fold(&mut self, op: OpId, ty: Type, attributes: u64, operands: &[Term]) -> Option<Term> {
        let def = &self.spec.registry[op];
        // These keep conditions static, and spare the ops that generic helpers would leave.
        match (def.primitive, operands) {
            (Some(Primitive::Select), [Term::Bool(holds), yes, no]) => {
                return Some(if *holds { yes } else { no }.clone());
            }
            (Some(Primitive::Bitcast | Primitive::ZExt | Primitive::SExt | Primitive::Trunc), [x])
                if x.ty() == Some(ty) =>
            {
                return Some(x.clone());
            }
            (
                Some(logic @ (Primitive::And | Primitive::Or)),
                [known @ Term::Bool(value), other] | [other, known @ Term::Bool(value)],
            ) => {
                return Some(if *value == (logic == Primitive::And) { other } else { known }.clone());
            }
            (Some(Primitive::Xor), [Term::Bool(false), other] | [other, Term::Bool(false)]) => {
                return Some(other.clone());
            }
            (
                Some(Primitive::Add | Primitive::Or | Primitive::Xor),
                [Term::Const(_, 0), other] | [other, Term::Const(_, 0)],
            )
            | (Some(Primitive::Sub | Primitive::Shl | Primitive::Shr), [other, Term::Const(_, 0)]) => {
                return Some(other.clone());
            }
            _ => {}
        }
        let is_constant = operands.iter().all(|operand| operand.bits().is_some());
        if is_constant { self.fold_constants(op, ty, attributes, operands) } else { None }
    }

    #[inline(never)]
    fn fold_constants(&mut self, op: OpId, ty: Type, attributes: u64, operands: &[Term]) -> Option<Term> {
        let (def, operand) = (&self.spec.registry[op], operands.first()?.ty()?);
        if let Some(primitive) = def.primitive.filter(|primitive| primitive.is_arithmetic()) {
            let bits = std::array::from_fn(|index| operands.get(index).and_then(Term::bits).unwrap_or(0));
            return Some(Term::constant(
                ty,
                Arithmetic::new(primitive, operand, ty, def.attribute_fields(attributes)).evaluate(bits),
            ));
        }
        if !self.spec.semantics(op).folds || !ty.is_scalar() {
            return None;
        }
        let mut sink = NoValues;
        let mut constant = Evaluator::new(self.spec, self.settings, &mut sink);
        (constant.depth, constant.effort) = (self.depth, self.effort);
        let folded = constant.expand(op, ty, attributes, operands).ok();
        self.effort = constant.effort;
        folded
    }

    /// Emits an op's `means` in its place.
    pub fn expand(&mut self, op: OpId, ty: Type, attributes: u64, operands: &[Term]) -> Evaluated {
        let semantics = self.spec.semantics(op);
        let undefined =
            || EvalError::new(format!("`{}` has no `means`", self.spec.registry[op].name)).at(semantics.span);
        let means = semantics.means.as_ref().ok_or_else(undefined)?;
        let result = self.clause(means, op, attributes, operands)?;
        result_of_type(result, ty).map_err(|error| error.at(means.span()))
    }

    /// Runs the right side of a rule for an op of type `ty`.
    pub fn rewrite(&mut self, result: &'a Body, bindings: &[Term], ty: Type) -> Evaluated {
        result_of_type(self.run(result, bindings)?, ty).map_err(|error| error.at(result.span()))
    }

    /// Evaluates one of an op's clauses, such as `prints`.
    pub fn clause(&mut self, body: &'a Body, op: OpId, attributes: u64, operands: &[Term]) -> Evaluated {
        let (spec, def) = (self.spec, &self.spec.registry[op]);
        let count = def.params.len() + def.variables.len();
        self.run_filled(body, count, |slots| fill_arguments(&spec.registry, def, attributes, operands, slots))
    }

    /// What an op's clauses see: its parameters, and then its type variables.
    pub fn arguments(&self, op: OpId, attributes: u64, operands: &[Term]) -> Vec<Term> {
        let def = &self.spec.registry[op];
        let mut slots = vec![Term::Unit; def.params.len() + def.variables.len()];
        fill_arguments(&self.spec.registry, def, attributes, operands, &mut slots);
        slots
    }
}

fn fill_arguments(registry: &Registry, def: &OpDef, attributes: u64, mut operands: &[Term], slots: &mut [Term]) {
    let (params, variables) = slots.split_at_mut(def.params.len());
    for (param, slot) in def.params.iter().zip(params) {
        let (constraint, first) = match param.kind {
            ParamKind::Attribute { kind, shift, .. } => {
                copy(registry.attribute(kind, kind.field(attributes, shift)), slot);
                continue;
            }
            ParamKind::Operand(constraint) => {
                (constraint, operands.split_off_first().inspect(|&first| copy(first.clone(), slot)))
            }
            ParamKind::Operands(constraint) => {
                copy(Term::list(operands.iter().cloned()), slot);
                (constraint, std::mem::take(&mut operands).first())
            }
            ParamKind::Field => continue,
        };
        if let (Constraint::Variable(index), Some(ty)) = (constraint, first.and_then(Term::ty)) {
            copy(Term::Type(ty), &mut variables[index as usize]);
        }
    }
}

/// Gives literals their types, checks all operands, and gives the result's type.
#[inline(always)]
fn type_operands(def: &OpDef, operands: &mut [Term], attributes: u64) -> Evaluated<Type> {
    let mut bindings = def.no_bindings();
    let mut has_literals = false;
    for (operand, (param, constraint)) in operands.iter().zip(def.constraints()) {
        match operand.ty() {
            Some(ty) => def.bind(param, constraint, ty, &mut bindings).map_err(EvalError::new)?,
            None => has_literals = true,
        }
    }
    if has_literals {
        type_literals(def, operands, &mut bindings)?;
    }
    let result = def.result_type(&bindings, attributes, operands.len());
    if let Some(primitive) = def.primitive {
        let from = operands.first().and_then(Term::ty).unwrap_or(Type::UNIT);
        primitive.check(from, operands.len(), result, attributes).map_err(EvalError::new)?;
    }
    Ok(result)
}

fn type_literals(def: &OpDef, operands: &mut [Term], bindings: &mut Bindings) -> Evaluated<()> {
    let literals = operands.iter_mut().zip(def.constraints()).filter(|(operand, _)| operand.ty().is_none());
    for (operand, (param, constraint)) in literals {
        let wanted = match constraint {
            Constraint::Exact(ty) => Some(ty),
            Constraint::Variable(index) => bindings[index as usize],
            Constraint::Class(_) => None,
        };
        *operand = coerce(operand, wanted)?;
        def.bind(param, constraint, operand.ty().unwrap_or(Type::UNIT), bindings).map_err(EvalError::new)?;
    }
    Ok(())
}

/// A literal as a constant of type `wanted`, or else of `u32` or `f32`. Values and constants stay as they are.
pub(super) fn coerce(term: &Term, wanted: Option<Type>) -> Evaluated {
    let float = |ty, value| Ok(Term::Const(ty, softfloat::from_f64(ty, value)));
    match (term, wanted) {
        (Term::Bool(_) | Term::Const(..) | Term::Value(..), _) => Ok(term.clone()),
        (&Term::Int(value), Some(ty)) if ty.is_float() => float(ty, value as f64),
        (&Term::Int(value), _) => {
            let ty = wanted.unwrap_or(Type::U32);
            let fits = ty.is_int() && (value as u64 & !ty.mask() == 0 || ty.signed(value as u64) == value);
            if fits {
                Ok(Term::constant(ty, value as u64))
            } else {
                Err(EvalError::new(format!("{value} is not a {ty}")))
            }
        }
        (&Term::Float(value), _) if wanted.is_none_or(Type::is_float) => float(wanted.unwrap_or(Type::F32), value),
        _ => Err(EvalError::expected(&wanted.map_or("a value".to_owned(), |ty| format!("a {ty} value")), term)),
    }
}

#[inline]
fn result_of_type(result: Term, ty: Type) -> Evaluated {
    if result.ty() == Some(ty) {
        return Ok(result);
    }
    if ty == Type::UNIT {
        return Ok(Term::Unit);
    }
    let result = coerce(&result, Some(ty))?;
    if result.ty() == Some(ty) { Ok(result) } else { Err(EvalError::expected(&format!("a {ty} value"), &result)) }
}
