//! The left side of a rule, as it is stored.

use crate::Pattern;
use serde::{Deserialize, Deserializer, Serialize, Serializer};
use std::borrow::Cow;
use std::ops::Deref;
use std::sync::OnceLock;

/// A pattern for each parameter of an op. Some have thousands of nodes, so they stay packed until they are tried.
#[derive(Clone, Debug)]
pub struct Patterns {
    unpacked: OnceLock<Box<[Pattern]>>,
    packed: Cow<'static, [u8]>,
}

impl From<Vec<Pattern>> for Patterns {
    fn from(patterns: Vec<Pattern>) -> Self {
        let packed = postcard::to_stdvec(&patterns).expect("a pattern is plain data").into();
        Self { unpacked: patterns.into_boxed_slice().into(), packed }
    }
}

impl Deref for Patterns {
    type Target = [Pattern];

    #[inline]
    fn deref(&self) -> &[Pattern] {
        self.unpacked.get_or_init(|| postcard::from_bytes(&self.packed).expect("`from` packed them"))
    }
}

impl Serialize for Patterns {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.packed.serialize(serializer)
    }
}

impl<'de: 'static> Deserialize<'de> for Patterns {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Ok(Self { unpacked: OnceLock::new(), packed: <&[u8]>::deserialize(deserializer)?.into() })
    }
}
