//! The unit of evaluation, and its stored form.

use crate::code::Code;
use crate::syntax::Expr;
use crate::{Span, Spec};
use serde::de::Deserializer;
use serde::ser::Serializer;
use serde::{Deserialize, Serialize};
use std::borrow::Cow;
use std::sync::OnceLock;

/// An expression with the number of its variables. Its parameters are the first of them.
///
/// A translation uses few of the bodies, so each stays packed until then.
#[derive(Clone, Debug)]
pub struct Body {
    code: OnceLock<Box<Code>>,
    packed: Cow<'static, [u8]>,
    pub(crate) variables: u16,
}

impl Body {
    pub(crate) fn new(expr: &Expr, variables: u16) -> Self {
        let packed = postcard::to_stdvec(expr).expect("an expression is plain data").into();
        Self { code: OnceLock::new(), packed, variables }
    }

    pub(crate) fn expr(&self) -> Expr {
        postcard::from_bytes(&self.packed).expect("`new` packed it")
    }

    #[inline]
    pub(crate) fn code(&self, spec: &Spec) -> &Code {
        self.code.get_or_init(|| Code::of(spec, &self.expr(), self.variables).into())
    }

    /// Whether it may look at the parameter in this slot.
    pub fn reads(&self, spec: &Spec, slot: usize) -> bool {
        self.code(spec).reads(slot)
    }

    pub fn span(&self) -> Span {
        postcard::take_from_bytes(&self.packed).expect("an expression starts with its span").0
    }
}

impl Serialize for Body {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        (&self.packed, self.variables).serialize(serializer)
    }
}

/// Stored specs lie in the program, so nothing need be copied out of them.
impl<'de: 'static> Deserialize<'de> for Body {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let (packed, variables): (&[u8], u16) = Deserialize::deserialize(deserializer)?;
        Ok(Self { code: OnceLock::new(), packed: packed.into(), variables })
    }
}
