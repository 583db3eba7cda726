//! Reads TOML that people write, so that every complaint names its line. Profiles and launch files use it.

use relane_ir::suggestion;
use std::fmt::Display;
use std::ops::RangeInclusive;
use toml::Spanned;
use toml::de::{DeTable, DeValue};

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("line {line}: {message}")]
pub struct DocumentError {
    pub line: usize,
    pub message: String,
}

type Result<T> = std::result::Result<T, DocumentError>;

pub struct Document<'a> {
    text: &'a str,
    root: Spanned<DeValue<'a>>,
}

/// A value, with the key that it lies under.
#[derive(Clone, Copy)]
pub struct Item<'a> {
    pub key: &'a str,
    text: &'a str,
    value: &'a Spanned<DeValue<'a>>,
}

pub struct Table<'a> {
    whole: Item<'a>,
    /// In the order of the text.
    pub items: Vec<Item<'a>>,
}

fn error_at(text: &str, offset: usize, message: impl Display) -> DocumentError {
    let line = 1 + text.bytes().take(offset).filter(|&byte| byte == b'\n').count();
    DocumentError { line, message: message.to_string() }
}

impl<'a> Document<'a> {
    pub fn parse(text: &'a str) -> Result<Self> {
        let text = text.strip_prefix('\u{feff}').unwrap_or(text);
        let root = DeTable::parse(text)
            .map_err(|error| error_at(text, error.span().map_or(0, |span| span.start), error.message()))?;
        Ok(Self { text, root: Spanned::new(0..0, DeValue::Table(root.into_inner())) })
    }

    pub fn root(&self) -> Item<'_> {
        Item { key: "", text: self.text, value: &self.root }
    }
}

impl<'a> Item<'a> {
    pub fn error(&self, message: impl Display) -> DocumentError {
        error_at(self.text, self.value.span().start, message)
    }

    /// The complaint that this is not what its key takes.
    pub fn must_be(&self, wanted: impl Display) -> DocumentError {
        let found = match self.value.get_ref() {
            DeValue::Table(_) => "a table".to_owned(),
            DeValue::Array(items) => format!("a list of {}", items.len()),
            _ => self.text[self.value.span()].to_owned(),
        };
        self.error(format!("`{}` must be {wanted}, not {found}", self.key))
    }

    pub fn boolean(&self) -> Result<bool> {
        self.value.get_ref().as_bool().ok_or_else(|| self.must_be("true or false"))
    }

    pub fn string(&self) -> Result<&'a str> {
        self.value.get_ref().as_str().ok_or_else(|| self.must_be("text in quotes"))
    }

    /// What a string stands for among the `choices`.
    pub fn choice<T>(&self, choices: impl IntoIterator<Item = (&'static str, T)>) -> Result<T> {
        let (name, mut names) = (self.string()?, Vec::new());
        for (candidate, value) in choices {
            if candidate == name {
                return Ok(value);
            }
            names.push(candidate);
        }
        Err(self.must_be(format!("one of {}", names.join(", "))))
    }

    pub fn integer<T: TryFrom<i128> + PartialOrd + Display>(&self, range: RangeInclusive<T>) -> Result<T> {
        self.wide_integer()
            .and_then(|value| T::try_from(value).ok())
            .filter(|value| range.contains(value))
            .ok_or_else(|| self.must_be(format!("an integer from {} to {}", range.start(), range.end())))
    }

    /// A float, or an integer as one.
    pub fn number(&self) -> Result<f64> {
        let float = self.value.get_ref().as_float().and_then(|float| float.as_str().parse().ok());
        float.or(self.wide_integer().map(|value| value as f64)).ok_or_else(|| self.must_be("a number"))
    }

    fn wide_integer(&self) -> Option<i128> {
        let integer = self.value.get_ref().as_integer()?;
        i128::from_str_radix(integer.as_str(), integer.radix()).ok()
    }

    pub fn list(&self) -> Result<Vec<Item<'a>>> {
        let items = self.value.get_ref().as_array().ok_or_else(|| self.must_be("a list"))?;
        Ok(items.iter().map(|value| Item { value, ..*self }).collect())
    }

    pub fn pair(&self) -> Result<[Item<'a>; 2]> {
        self.list().ok().and_then(|items| items.try_into().ok()).ok_or_else(|| self.must_be("a list of two"))
    }

    /// A table with any keys.
    pub fn table(&self) -> Result<Table<'a>> {
        let table = self.value.get_ref().as_table().ok_or_else(|| self.must_be("a table"))?;
        let mut items: Vec<_> = table.iter().map(|(key, value)| Item { key: key.get_ref(), value, ..*self }).collect();
        items.sort_by_key(|item| item.value.span().start);
        Ok(Table { whole: *self, items })
    }

    /// A table with no keys but these.
    pub fn table_of(&self, keys: &[&str]) -> Result<Table<'a>> {
        let table = self.table()?;
        match table.items.iter().find(|item| !keys.contains(&item.key)) {
            None => Ok(table),
            Some(item) => {
                let mut hint = suggestion(item.key, keys.iter().copied());
                if hint.is_empty() {
                    hint = format!("; the keys here are {}", keys.join(", "));
                }
                Err(item.error(format!("unknown key `{}`{hint}", item.key)))
            }
        }
    }
}

impl<'a> Table<'a> {
    pub fn get(&self, key: &str) -> Option<Item<'a>> {
        self.items.iter().find(|item| item.key == key).copied()
    }

    pub fn require(&self, key: &str) -> Result<Item<'a>> {
        self.get(key).ok_or_else(|| self.whole.error(format!("`{key}` is missing")))
    }

    /// Reads a key that may be left out.
    pub fn optional<T>(&self, key: &str, read: impl FnOnce(&Item<'a>) -> Result<T>) -> Result<Option<T>> {
        self.get(key).as_ref().map(read).transpose()
    }
}
