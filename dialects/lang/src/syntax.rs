//! Expressions and patterns, with every name resolved.

use crate::Span;
use relane_ir::{Callee, Constraint, OpId, Term};
use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Expr {
    pub span: Span,
    pub kind: ExprKind,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) enum ExprKind {
    Literal(Term),
    Local(u16),
    /// A `const`, which is kept among the functions.
    Const(u16),
    Setting(u16),
    Text(Vec<Expr>),
    List(Vec<Expr>),
    Not(Box<Expr>),
    Negate(Box<Expr>),
    Binary(Operator, Box<[Expr; 2]>),
    Index(Box<[Expr; 2]>),
    /// Bits of the instruction: one, or a range.
    Bits(Box<Expr>),
    Call(Target, Vec<Expr>),
    /// A call of the function or type that the first expression gives.
    Apply(Vec<Expr>),
    /// A method of the first argument if that is an operand that has it, and otherwise the function of that name.
    Method {
        name: u16,
        otherwise: Option<Target>,
        arguments: Vec<Expr>,
    },
    /// Statements, and the expression that gives the result.
    Block(Vec<Expr>),
    Let(Binder, Box<Expr>),
    Assign(u16, Box<Expr>),
    /// The condition and both sides, with the outer variables that they assign.
    If(Box<[Expr; 3]>, Vec<u16>),
    Match(Box<Expr>, Vec<(Case, Expr)>),
    For {
        binder: Binder,
        parts: Box<[Expr; 2]>,
        collects: bool,
    },
    Loop(Binder, Box<[Expr; 2]>),
    ReadRegister(u16, Box<Expr>),
    WriteRegister(u16, Box<[Expr; 2]>),
    /// In a format: the instruction's own syntax or meaning, with the list of its inputs if it takes any.
    Inner(Option<Box<Expr>>),
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(crate) enum Target {
    Callee(Callee),
    Builtin(Builtin),
    Record(u16),
    Enum(u16),
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) enum Binder {
    Slot(u16),
    List(Vec<Binder>),
}

/// The left side of a `match` arm.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) enum Case {
    Any,
    Equal(Expr),
    Within(Expr, Expr),
    List(Vec<Case>),
    Either(Vec<Case>),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) enum Operator {
    As,
    Mul,
    Div,
    Rem,
    Add,
    Sub,
    Concat,
    Shl,
    Shr,
    And,
    Xor,
    Or,
    Range,
    Eq,
    Ne,
    Lt,
    Le,
    Gt,
    Ge,
    In,
    AndThen,
    OrElse,
}

/// The left side of a rule.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum Pattern {
    Any,
    /// If the slot is bound already, it matches only the same thing.
    Bind {
        slot: u16,
        constraint: Option<Constraint>,
        constant: bool,
    },
    Literal(Term),
    /// A pattern for each of the op's parameters; attributes left out at the end must have their defaults.
    Op(OpId, Vec<Pattern>),
    List(Vec<Pattern>),
}

macro_rules! builtins {
    ($($variant:ident $name:literal $arity:literal)*) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
        pub(crate) enum Builtin { $($variant),* }

        impl Builtin {
            /// Each with its name and its number of arguments.
            pub const ALL: &[(Self, &str, usize)] = &[$((Self::$variant, $name, $arity)),*];
        }
    };
}

builtins! {
    TypeOf "type_of" 1 Width "width" 1 Count "count" 1 Element "element" 1 IsFloat "is_float" 1 Uint "uint" 1
    Vector "vector" 2 Pointer "pointer" 2 Pointee "pointee" 1 Storage "storage" 1
    Matrix "matrix" 4 Rows "rows" 1 Columns "columns" 1 Role "role" 1
    IsConst "is_const" 1 Number "number" 1
    KnownZeros "known_zeros" 1 KnownOnes "known_ones" 1 AtLeast "at_least" 1 AtMost "at_most" 1
    Enabled "enabled" 0 Address "address" 0 Mode "mode" 0 Mnemonic "mnemonic" 0
    Hex "hex" 1 Decimal "decimal" 2 Scientific "scientific" 2 Fail "fail" 1
}

impl Operator {
    /// How tightly it binds; all associate to the left.
    pub fn precedence(self) -> u8 {
        match self {
            Self::As => 11,
            Self::Mul | Self::Div | Self::Rem => 10,
            Self::Add | Self::Sub | Self::Concat => 9,
            Self::Shl | Self::Shr => 8,
            Self::And => 7,
            Self::Xor => 6,
            Self::Or => 5,
            Self::Range => 4,
            Self::Eq | Self::Ne | Self::Lt | Self::Le | Self::Gt | Self::Ge | Self::In => 3,
            Self::AndThen => 2,
            Self::OrElse => 1,
        }
    }

    /// How it is computed on values: the primitive, whether the operands change places, and whether the result is
    /// negated.
    pub fn on_values(self) -> Option<(relane_ir::Primitive, bool, bool)> {
        use relane_ir::Primitive as P;
        let plain = |primitive| Some((primitive, false, false));
        match self {
            Self::As => plain(P::Bitcast),
            Self::Mul => plain(P::Mul),
            Self::Div => plain(P::UDiv),
            Self::Rem => plain(P::URem),
            Self::Add => plain(P::Add),
            Self::Sub => plain(P::Sub),
            Self::Shl => plain(P::Shl),
            Self::Shr => plain(P::Shr),
            Self::And | Self::AndThen => plain(P::And),
            Self::Xor => plain(P::Xor),
            Self::Or | Self::OrElse => plain(P::Or),
            Self::Eq => plain(P::Eq),
            Self::Lt => plain(P::ULt),
            Self::Ne => Some((P::Eq, false, true)),
            Self::Gt => Some((P::ULt, true, false)),
            Self::Le => Some((P::ULt, true, true)),
            Self::Ge => Some((P::ULt, false, true)),
            Self::Concat | Self::Range | Self::In => None,
        }
    }
}

impl Expr {
    /// The expressions directly within this one.
    pub fn for_each_child(&self, visit: &mut dyn FnMut(&Expr)) {
        use ExprKind::*;
        match &self.kind {
            Literal(_) | Local(_) | Const(_) | Setting(_) | Inner(None) => {}
            Not(inner) | Negate(inner) | Bits(inner) | Let(_, inner) | Assign(_, inner) => visit(inner),
            ReadRegister(_, inner) | Inner(Some(inner)) => visit(inner),
            Text(items) | List(items) | Call(_, items) | Apply(items) | Block(items) => items.iter().for_each(visit),
            Method { arguments, .. } => arguments.iter().for_each(visit),
            Binary(_, pair) | Index(pair) | Loop(_, pair) | WriteRegister(_, pair) | For { parts: pair, .. } => {
                pair.iter().for_each(visit)
            }
            If(parts, _) => parts.iter().for_each(visit),
            Match(subject, arms) => {
                visit(subject);
                for (case, arm) in arms {
                    case.for_each_value(visit);
                    visit(arm);
                }
            }
        }
    }
}

impl Case {
    fn for_each_value(&self, visit: &mut dyn FnMut(&Expr)) {
        match self {
            Self::Any => {}
            Self::Equal(value) => visit(value),
            Self::Within(start, end) => [start, end].into_iter().for_each(visit),
            Self::List(cases) | Self::Either(cases) => cases.iter().for_each(|case| case.for_each_value(visit)),
        }
    }
}
