//! The ops that dialects declare: their signatures, attributes and traits.

use crate::{Primitive, Shape, Symbol, Term, Type};
use serde::{Deserialize, Serialize};
use smallvec::SmallVec;
use std::borrow::Cow;
use std::ops::{BitOr, Index};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct OpId(pub u16);

/// Everything that the IR needs to know of the dialects in use. Names are qualified, as in `gpu.add`.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(bound(deserialize = "'de: 'static"))]
pub struct Registry {
    pub ops: Vec<OpDef>,
    pub enums: Vec<EnumDef>,
    pub symbols: Vec<String>,
    pub records: Vec<RecordDef>,
    /// Every register of every guest.
    pub registers: Vec<RegisterDef>,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(bound(deserialize = "'de: 'static"))]
pub struct OpDef {
    pub name: String,
    /// Operands and attributes, in the order that specs pass them.
    pub params: Vec<Param>,
    /// The class of each type variable.
    pub variables: Vec<Class>,
    pub result: ResultType,
    pub traits: Traits,
    pub primitive: Option<Primitive>,
    pub cost: u32,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Param {
    #[serde(borrow)]
    pub name: Cow<'static, str>,
    pub kind: ParamKind,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum ParamKind {
    Operand(Constraint),
    /// All the operands of an op, however many.
    Operands(Constraint),
    /// A field of the op's attribute word.
    Attribute {
        kind: AttributeKind,
        shift: u8,
        default: Option<Term>,
    },
    /// A decoded part of a guest instruction.
    Field,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum AttributeKind {
    Bool,
    Int {
        width: u8,
    },
    Type,
    /// Stored as the member's position in the enum.
    Enum(u16),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Constraint {
    Exact(Type),
    Class(Class),
    Variable(u8),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Class {
    Int,
    Bits,
    Float,
    Scalar,
    Vector,
    Matrix,
    Pointer,
    Any,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum ResultType {
    #[default]
    Unit,
    Exact(Type),
    Variable(u8),
    ElementOf(u8),
    PointeeOf(u8),
    /// A vector with an element for each operand.
    VectorOf(u8),
    /// The type attribute at this shift.
    Attribute(u8),
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Traits(u8);

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct EnumDef {
    pub name: String,
    pub members: Vec<Member>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Member {
    pub symbol: u16,
    pub number: i64,
    pub text: String,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct RecordDef {
    pub name: String,
    pub fields: usize,
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct RegisterDef {
    pub ty: Type,
    pub initial: u64,
    pub per_wave: bool,
}

/// The types that an op's variables stand for, as far as they are known.
pub type Bindings = SmallVec<[Option<Type>; 4]>;

impl Traits {
    pub const COMMUTATIVE: Self = Self(1);
    pub const READS: Self = Self(2);
    pub const WRITES: Self = Self(4);
    pub const CONTROL: Self = Self(8);
    pub const CONVERGENT: Self = Self(16);
    pub const VARYING: Self = Self(32);
    pub const EARLY: Self = Self(64);
    /// A guest's instruction. Its attribute word is an index into `Function::instructions`.
    pub const INSTRUCTION: Self = Self(128);

    /// Whether any of `traits` is present.
    pub const fn has(self, traits: Self) -> bool {
        self.0 & traits.0 != 0
    }
}

impl BitOr for Traits {
    type Output = Self;

    fn bitor(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }
}

impl Class {
    pub const NAMES: [(&str, Self); 8] = [
        ("int", Self::Int),
        ("bits", Self::Bits),
        ("float", Self::Float),
        ("scalar", Self::Scalar),
        ("vector", Self::Vector),
        ("matrix", Self::Matrix),
        ("pointer", Self::Pointer),
        ("any", Self::Any),
    ];

    pub fn name(self) -> &'static str {
        Self::NAMES[self as usize].0
    }

    #[inline]
    pub fn admits(self, ty: Type) -> bool {
        match self {
            Self::Int => ty.is_int(),
            Self::Bits => ty.is_int() || ty == Type::BOOL,
            Self::Float => ty.is_float(),
            Self::Scalar => ty.is_scalar(),
            Self::Vector => matches!(ty.shape(), Shape::Vector(_)),
            Self::Matrix => matches!(ty.shape(), Shape::Matrix { .. }),
            Self::Pointer => matches!(ty.shape(), Shape::Pointer { .. }),
            Self::Any => ty != Type::UNIT,
        }
    }
}

impl AttributeKind {
    pub const fn width(self) -> u32 {
        match self {
            Self::Bool => 1,
            Self::Int { width } => width as u32,
            Self::Type => Type::BITS,
            Self::Enum(_) => 6,
        }
    }

    pub const fn field(self, word: u64, shift: u8) -> u64 {
        word >> shift & u64::MAX >> (64 - self.width())
    }
}

impl OpDef {
    pub fn dialect(&self) -> &str {
        self.name.split_once('.').map_or("", |(dialect, _)| dialect)
    }

    /// Whether the op keeps its place. Such an op may have a last, extra operand: the lanes where it happens.
    #[inline]
    pub fn is_effect(&self) -> bool {
        self.traits.has(Traits::READS | Traits::WRITES | Traits::CONTROL)
    }

    /// Splits an op's operands into its own and its predicate.
    #[inline]
    pub fn split_predicate<'a, T>(&self, operands: &'a [T]) -> (&'a [T], Option<&'a T>) {
        let declared = || self.params.iter().filter(|param| matches!(param.kind, ParamKind::Operand(_))).count();
        match operands.split_last() {
            Some((predicate, own)) if self.is_effect() && own.len() == declared() => (own, Some(predicate)),
            _ => (operands, None),
        }
    }

    /// The stored form of each attribute, in order.
    pub fn attribute_fields(&self, word: u64) -> impl Iterator<Item = u64> {
        self.params.iter().filter_map(move |param| match param.kind {
            ParamKind::Attribute { kind, shift, .. } => Some(kind.field(word, shift)),
            _ => None,
        })
    }

    /// The inverse of `attribute_fields`.
    pub fn attribute_word(&self, fields: &[u64]) -> u64 {
        let shifts = self.params.iter().filter_map(|param| match param.kind {
            ParamKind::Attribute { shift, .. } => Some(shift),
            _ => None,
        });
        shifts.zip(fields).fold(0, |word, (shift, field)| word | field << shift)
    }

    /// The parameter of each operand in turn, with its constraint.
    #[inline]
    pub fn constraints(&self) -> impl Iterator<Item = (&Param, Constraint)> {
        let mut rest = &self.params[..];
        std::iter::from_fn(move || {
            loop {
                let (param, later) = rest.split_first()?;
                if let ParamKind::Operands(constraint) = param.kind {
                    return Some((param, constraint));
                }
                rest = later;
                if let ParamKind::Operand(constraint) = param.kind {
                    return Some((param, constraint));
                }
            }
        })
    }

    #[inline]
    pub fn no_bindings(&self) -> Bindings {
        match self.variables.len() {
            ..=4 => Bindings::from_buf([None; 4]),
            count => smallvec::smallvec![None; count],
        }
    }

    /// Checks an operand's type, and binds the variable that it may stand for.
    #[inline(always)]
    pub fn bind(&self, param: &Param, constraint: Constraint, ty: Type, bindings: &mut Bindings) -> Result<(), String> {
        let wanted = match constraint {
            Constraint::Variable(index) => match &mut bindings[index as usize] {
                Some(bound) => Constraint::Exact(*bound),
                unbound => {
                    *unbound = Some(ty);
                    Constraint::Class(self.variables[index as usize])
                }
            },
            fixed => fixed,
        };
        match wanted {
            Constraint::Exact(exact) if exact != ty => Err(self.mismatch(param, &exact, ty)),
            Constraint::Class(class) if !class.admits(ty) => Err(self.mismatch(param, &class.name(), ty)),
            _ => Ok(()),
        }
    }

    #[cold]
    fn mismatch(&self, param: &Param, wanted: &dyn std::fmt::Display, ty: Type) -> String {
        format!("`{}` of `{}` must be {wanted}, not {ty}", param.name, self.name)
    }

    /// The result's type, once every operand is bound.
    #[inline]
    pub fn result_type(&self, bindings: &Bindings, attributes: u64, operands: usize) -> Type {
        let bound = |index: u8| bindings[index as usize].unwrap_or(Type::UNIT);
        match self.result {
            ResultType::Unit => Type::UNIT,
            ResultType::Exact(ty) => ty,
            ResultType::Variable(index) => bound(index),
            ResultType::ElementOf(index) => bound(index).element(),
            ResultType::PointeeOf(index) => bound(index).pointee(),
            ResultType::VectorOf(index) => Type::new(bound(index).scalar(), Shape::Vector(operands as u8)),
            ResultType::Attribute(shift) => Type::from_bits(AttributeKind::Type.field(attributes, shift)),
        }
    }

    /// Checks the types of an op's own operands, and gives the type of its result.
    pub fn check(&self, operands: &[Type], attributes: u64) -> Result<Type, String> {
        let mut bindings = self.no_bindings();
        let mut rest = operands.iter();
        for param in &self.params {
            match param.kind {
                ParamKind::Operand(constraint) => {
                    let ty =
                        rest.next().ok_or_else(|| format!("`{}` lacks its operand `{}`", self.name, param.name))?;
                    self.bind(param, constraint, *ty, &mut bindings)?;
                }
                ParamKind::Operands(constraint) => {
                    rest.by_ref().try_for_each(|ty| self.bind(param, constraint, *ty, &mut bindings))?;
                }
                ParamKind::Attribute { .. } | ParamKind::Field => {}
            }
        }
        if rest.len() > 0 {
            return Err(format!("`{}` has too many operands", self.name));
        }
        let result = self.result_type(&bindings, attributes, operands.len());
        let first = operands.first().copied().unwrap_or(Type::UNIT);
        self.primitive.map_or(Ok(()), |primitive| primitive.check(first, operands.len(), result, attributes))?;
        Ok(result)
    }
}

impl Registry {
    pub fn op_named(&self, name: &str) -> Option<OpId> {
        self.ops.iter().position(|op| op.name == name).map(|index| OpId(index as u16))
    }

    pub fn symbol_named(&self, name: &str) -> Option<Symbol> {
        self.symbols.iter().position(|symbol| symbol == name).map(|index| Symbol { name: index as u16, owner: None })
    }

    pub fn symbol_name(&self, symbol: Symbol) -> &str {
        &self.symbols[symbol.name as usize]
    }

    /// The member that a symbol is, if it came from an enum.
    pub fn member(&self, symbol: Symbol) -> Option<&Member> {
        self.enums[symbol.owner? as usize].members.iter().find(|member| member.symbol == symbol.name)
    }

    /// An attribute's value, from its stored form.
    #[inline]
    pub fn attribute(&self, kind: AttributeKind, field: u64) -> Term {
        match kind {
            AttributeKind::Bool => Term::Bool(field != 0),
            AttributeKind::Int { .. } => Term::Int(field as i64),
            AttributeKind::Type => Term::Type(Type::from_bits(field)),
            AttributeKind::Enum(owner) => {
                let name = self.enums[owner as usize].members[field as usize].symbol;
                Term::Symbol(Symbol { name, owner: Some(owner) })
            }
        }
    }

    /// An attribute's stored form, if the value is one of its kind.
    #[inline]
    pub fn attribute_field(&self, kind: AttributeKind, value: &Term) -> Option<u64> {
        match (kind, value) {
            (AttributeKind::Bool, Term::Bool(value)) => Some((*value).into()),
            (AttributeKind::Int { width }, &Term::Int(value)) => Some(value as u64).filter(|value| value >> width == 0),
            (AttributeKind::Int { width }, &Term::Const(_, value)) => Some(value).filter(|value| value >> width == 0),
            (AttributeKind::Type, Term::Type(ty)) => Some(ty.to_bits()),
            (AttributeKind::Enum(owner), Term::Symbol(symbol)) => {
                let members = &self.enums[owner as usize].members;
                members.iter().position(|member| member.symbol == symbol.name).map(|position| position as u64)
            }
            _ => None,
        }
    }
}

impl Index<OpId> for Registry {
    type Output = OpDef;

    #[inline]
    fn index(&self, op: OpId) -> &OpDef {
        &self.ops[op.0 as usize]
    }
}

/// "; did you mean `x`?", or nothing if no candidate is close.
pub fn suggestion<'a>(name: &str, candidates: impl IntoIterator<Item = &'a str>) -> String {
    // A distance takes time and memory for each pair of letters.
    const LONGEST: usize = 256;
    let most = name.len().div_ceil(3);
    let may_be_near = |candidate: &&str| name.len() <= LONGEST && name.len().abs_diff(candidate.len()) <= most;
    let near = candidates.into_iter().filter(may_be_near);
    let distances = near.map(|candidate| (strsim::damerau_levenshtein(name, candidate), candidate));
    match distances.min() {
        Some((distance, nearest)) if distance <= most => format!("; did you mean `{nearest}`?"),
        _ => String::new(),
    }
}
