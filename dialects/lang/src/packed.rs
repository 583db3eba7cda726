//! Parts of the stored tables that are read only when they are used.

use serde::ser::Error;
use serde::{Deserialize, Deserializer, Serialize, Serializer};
use std::ops::{Deref, DerefMut};
use std::sync::OnceLock;

/// A translation uses a small part of the specs, and reading all of them would take longer than it does.
#[derive(Clone, Debug)]
pub struct Packed<T> {
    value: OnceLock<Box<T>>,
    /// Empty if it was made with its value.
    stored: &'static [u8],
}

impl<T> From<T> for Packed<T> {
    fn from(value: T) -> Self {
        Self { value: Box::new(value).into(), stored: &[] }
    }
}

impl<T: Deserialize<'static>> Deref for Packed<T> {
    type Target = T;

    #[inline]
    fn deref(&self) -> &T {
        self.value.get_or_init(|| postcard::from_bytes(self.stored).expect("`serialize` packed it"))
    }
}

impl<T: Deserialize<'static>> DerefMut for Packed<T> {
    fn deref_mut(&mut self) -> &mut T {
        let _: &T = self;
        self.value.get_mut().expect("it was just unpacked")
    }
}

impl<T: Serialize + Deserialize<'static>> Serialize for Packed<T> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_bytes(&postcard::to_stdvec(&**self).map_err(S::Error::custom)?)
    }
}

impl<'de: 'static, T> Deserialize<'de> for Packed<T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Ok(Self { value: OnceLock::new(), stored: Deserialize::deserialize(deserializer)? })
    }
}
