//! Instructions in their binary form.

use rspirv::spirv::{Op, Word};

#[derive(Default)]
pub(crate) struct Section(pub Vec<Word>);

impl Section {
    /// The operands come in parts, such as a type, a result, and the rest.
    #[inline]
    pub fn push<const N: usize>(&mut self, op: Op, parts: [&[Word]; N]) {
        let length = 1 + parts.iter().map(|part| part.len()).sum::<usize>();
        self.0.push((length as Word) << 16 | op as Word);
        parts.into_iter().flatten().for_each(|&word| self.0.push(word));
    }

    /// Each with its opcode's number and its operands.
    pub fn instructions(&self) -> impl Iterator<Item = (Word, &[Word])> {
        let mut rest = &self.0[..];
        std::iter::from_fn(move || {
            let first = *rest.first()?;
            Some((first & 0xffff, &rest.split_off(..(first as usize >> 16).max(1))?[1..]))
        })
    }
}

/// A literal string, which ends with a zero.
pub(crate) fn text(text: &str) -> Vec<Word> {
    let mut bytes = Vec::from_iter(text.bytes().filter(|&byte| byte != 0));
    bytes.resize((bytes.len() + 1).next_multiple_of(4), 0);
    bytes.as_chunks().0.iter().copied().map(Word::from_le_bytes).collect()
}
