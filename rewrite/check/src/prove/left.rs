//! The left side of a rule, for one choice of its types and attributes.

use super::symbolic::{Evaluated, Stage, Symbolic};
use relane_ir::Primitive::{Bitcast, SExt, Trunc, ZExt};
use relane_ir::{AttributeKind, Bindings, Constraint, OpId, ParamKind, Role, Scalar, Shape, Term, Type, softfloat};
use relane_lang::{EvalError, Pattern, Rule, Sink};

pub enum Left {
    Leaf(Term),
    Op { op: OpId, ty: Type, attributes: u64, open: Vec<(usize, Term)>, operands: Vec<Left> },
}

/// Every scalar type, and one of each other shape to find out whether the pattern admits such.
const TYPES: [Type; 12] = [
    Type::U32,
    Type::U8,
    Type::U16,
    Type::U64,
    Type::BOOL,
    Type::F16,
    Type::of(Scalar::BF16),
    Type::F32,
    Type::F64,
    Type::vector(Scalar::U32, 2),
    Type::new(Scalar::F32, Shape::Matrix { rows: 16, columns: 8, role: Role::Sum }),
    Type::new(Scalar::U32, Shape::Pointer { count: 1, storage: 0 }),
];
const WIDEST_ENUMERATED_ATTRIBUTE: u8 = 8;

impl Left {
    pub fn ty(&self) -> Type {
        match self {
            Self::Leaf(term) => term.ty().unwrap_or(Type::UNIT),
            Self::Op { ty, .. } => *ty,
        }
    }

    /// The distinct values and constants, in order.
    pub fn leaves(&self, found: &mut Vec<Term>) {
        match self {
            Self::Leaf(term) if found.contains(term) => {}
            Self::Leaf(term) => found.push(term.clone()),
            Self::Op { operands, .. } => operands.iter().for_each(|operand| operand.leaves(found)),
        }
    }

    /// With each leaf that is first in a pair replaced by the second.
    pub fn emit(&self, sink: &mut Symbolic, replaced: &[(Term, Term)]) -> Evaluated {
        match self {
            Self::Leaf(term) => Ok(replaced.iter().find(|pair| pair.0 == *term).map_or(term, |pair| &pair.1).clone()),
            Self::Op { op, ty, attributes, open, operands } => {
                let operands = operands.iter().map(|operand| operand.emit(sink, replaced));
                let operands = operands.collect::<Evaluated<Vec<_>>>()?;
                sink.emit_open(*op, *ty, *attributes, &operands, open)
            }
        }
    }
}

pub enum NoInstance {
    /// Nothing can match with these choices.
    IllTyped,
    Unsupported(EvalError),
}

type Chosen<T> = Result<T, NoInstance>;

pub struct Instantiation<'a, 'b> {
    pub sink: &'a mut Symbolic<'b>,
    pub rule: &'a Rule,
    pub bindings: Vec<Term>,
}

fn not_scalar() -> NoInstance {
    NoInstance::Unsupported(EvalError::new("it matches more than scalars"))
}

fn admits(pattern: &Pattern, ty: Type) -> bool {
    match *pattern {
        Pattern::Bind { constant: true, .. } if !ty.is_scalar() => false,
        Pattern::Bind { constraint: Some(Constraint::Exact(wanted)), .. } => ty == wanted,
        Pattern::Bind { constraint: Some(Constraint::Class(class)), .. } => class.admits(ty),
        Pattern::Literal(ref literal) => constant(literal, ty).is_some(),
        _ => true,
    }
}

/// The constant of a type that a literal matches.
fn constant(literal: &Term, ty: Type) -> Option<Term> {
    match *literal {
        Term::Bool(_) if ty == Type::BOOL => Some(literal.clone()),
        Term::Float(value) if ty.is_float() => Some(Term::Const(ty, softfloat::from_f64(ty, value))),
        Term::Int(value) if ty.is_float() => constant(&Term::Float(value as f64), ty),
        Term::Int(value) if ty.is_int() && (value as u64 <= ty.mask() || ty.signed(value as u64) == value) => {
            Some(Term::constant(ty, value as u64))
        }
        _ => None,
    }
}

impl Instantiation<'_, '_> {
    pub fn op(&mut self, op: OpId, patterns: &[Pattern]) -> Chosen<Left> {
        let registry = &self.sink.spec.registry;
        let def = &registry[op];
        let mut variables: Bindings = smallvec::smallvec![None; def.variables.len()];
        let (mut attributes, mut open, mut operands) = (0, Vec::new(), Vec::new());
        for (position, param) in def.params.iter().enumerate() {
            match (&param.kind, patterns.get(position)) {
                (ParamKind::Attribute { kind, shift, default }, pattern) => {
                    let value = match pattern {
                        Some(pattern) => self.attribute(pattern, *kind, &param.name)?,
                        None => default.clone().ok_or(NoInstance::IllTyped)?,
                    };
                    if let Term::Value(_, index) = value {
                        let is_open = *kind == (AttributeKind::Int { width: 32 }) && self.sink.is_number(index);
                        let mixed = || EvalError::new("it binds one name to things of two kinds");
                        open.push(
                            is_open.then_some((position, value)).ok_or_else(|| NoInstance::Unsupported(mixed()))?,
                        );
                        continue;
                    }
                    attributes |= registry.attribute_field(*kind, &value).ok_or(NoInstance::IllTyped)? << shift;
                }
                (&ParamKind::Operand(constraint), Some(pattern)) => {
                    let fits = |ty| def.bind(param, constraint, ty, &mut variables.clone()).is_ok();
                    let operand = self.operand(pattern, &fits, constraint)?;
                    def.bind(param, constraint, operand.ty(), &mut variables).map_err(|_| NoInstance::IllTyped)?;
                    operands.push(operand);
                }
                (ParamKind::Operand(_), None) => return Err(NoInstance::IllTyped),
                (ParamKind::Operands(_) | ParamKind::Field, _) => return Err(not_scalar()),
            }
        }
        let types: Vec<Type> = operands.iter().map(Left::ty).collect();
        // Whether an op suits one vector says nothing of the others.
        let is_scalar = types.iter().all(|ty| ty.is_scalar());
        let ty =
            def.check(&types, attributes).map_err(|_| if is_scalar { NoInstance::IllTyped } else { not_scalar() })?;
        // The evaluator never emits a cast to the same type.
        let is_cast = matches!(def.primitive, Some(Bitcast | ZExt | SExt | Trunc));
        if is_cast && types == [ty] {
            return Err(NoInstance::IllTyped);
        }
        Ok(Left::Op { op, ty, attributes, open, operands })
    }

    fn bound(&self, pattern: &Pattern) -> Option<Term> {
        let Pattern::Bind { slot, .. } = *pattern else { return None };
        Some(self.bindings[slot as usize].clone()).filter(|term| *term != Term::Unit)
    }

    fn bind(&mut self, pattern: &Pattern, term: Term) -> Term {
        let mut name = "_";
        if let Pattern::Bind { slot, .. } = *pattern {
            self.bindings[slot as usize] = term.clone();
            name = &self.rule.variables[slot as usize];
        }
        self.sink.shown.push((name.to_owned(), term.clone()));
        term
    }

    fn operand(&mut self, pattern: &Pattern, fits: &dyn Fn(Type) -> bool, declared: Constraint) -> Chosen<Left> {
        if let Pattern::Op(op, patterns) = pattern {
            return self.op(*op, patterns);
        }
        if let Some(term) = self.bound(pattern) {
            let is_admitted = term.ty().is_some_and(|ty| admits(pattern, ty));
            return if is_admitted { Ok(Left::Leaf(term)) } else { Err(NoInstance::IllTyped) };
        }
        let own = if let Pattern::Bind { constraint, .. } = *pattern { constraint } else { None };
        let types = match own.unwrap_or(declared) {
            Constraint::Exact(ty) => vec![ty],
            _ => TYPES.to_vec(),
        };
        let types: Vec<Type> = types.into_iter().filter(|&ty| fits(ty) && admits(pattern, ty)).collect();
        let ty = self.sink.choices.pick(&types).ok_or(NoInstance::IllTyped)?;
        let stage = match pattern {
            Pattern::Literal(literal) => return constant(literal, ty).map(Left::Leaf).ok_or(NoInstance::IllTyped),
            Pattern::List(_) => return Err(NoInstance::IllTyped),
            Pattern::Bind { constant: true, .. } => Stage::Constant,
            _ => Stage::Dynamic,
        };
        // Any other shape is here only to be typed.
        let unknown = self.sink.formula.unknown(ty.element());
        let term = self.sink.scalar(ty, unknown, stage);
        Ok(Left::Leaf(self.bind(pattern, term)))
    }

    fn attribute(&mut self, pattern: &Pattern, kind: AttributeKind, name: &str) -> Chosen<Term> {
        let registry = &self.sink.spec.registry;
        if let Some(term) = self.bound(pattern) {
            return Ok(term);
        }
        let count = match (pattern, kind) {
            (Pattern::Literal(literal), _) => return Ok(literal.clone()),
            (Pattern::Op(..) | Pattern::List(_), _) => return Err(NoInstance::IllTyped),
            (_, AttributeKind::Type) => {
                let types: Vec<Type> = TYPES.into_iter().filter(|&ty| admits(pattern, ty)).collect();
                let ty = self.sink.choices.pick(&types).ok_or_else(not_scalar)?;
                return Ok(self.bind(pattern, Term::Type(ty)));
            }
            (_, AttributeKind::Bool) => 2,
            (_, AttributeKind::Enum(owner)) => registry.enums[owner as usize].members.len(),
            (_, AttributeKind::Int { width: width @ ..=WIDEST_ENUMERATED_ATTRIBUTE }) => 1 << width,
            (_, AttributeKind::Int { width: 32 }) => {
                let unknown = self.sink.formula.unknown(Type::U32);
                let number = self.sink.formula.resize(unknown, Type::U64);
                let number = self.sink.scalar(Type::U64, number, Stage::Number { is_wide: false });
                return Ok(self.bind(pattern, number));
            }
            (_, AttributeKind::Int { .. }) => {
                self.sink.gap.get_or_insert(format!("the attribute `{name}` has too many values"));
                1
            }
        };
        let field = self.sink.choices.pick(&Vec::from_iter(0..count as u64)).ok_or(NoInstance::IllTyped)?;
        Ok(self.bind(pattern, registry.attribute(kind, field)))
    }
}

/// Fails unless every operand and result is a scalar.
pub fn require_scalars(left: &Left) -> Chosen<()> {
    match left {
        _ if !left.ty().is_scalar() => Err(not_scalar()),
        Left::Leaf(_) => Ok(()),
        Left::Op { operands, .. } => operands.iter().try_for_each(require_scalars),
    }
}
