//! Keeps from drivers what they get wrong, where no rule can see it. `specs/spirv/opaque.rl` has the other cases.

use super::Printer;
use relane_ir::{Type, Value};
use rspirv::spirv::{Op as Spv, Word};
use rustc_hash::FxHashSet;

impl Printer<'_> {
    /// NVIDIA's driver 580 crashes on a boolean that goes round a loop unless an instruction in the loop gives it, and
    /// a phi does not count.
    pub(super) fn carried(&mut self, value: Value) -> Word {
        let original = self.id(value);
        if self.function[value] != Type::BOOL {
            return original;
        }
        let ty = self.declarations.ty(Type::BOOL);
        self.temporary(Spv::CopyObject, ty, &[original])
    }

    /// NVIDIA's driver 580 takes the `or` of two uniform comparisons for their `and`, if the module has both. So both
    /// count how many of the two hold.
    pub(super) fn count_twin_conditions(&mut self) {
        let pairs: FxHashSet<_> = self.body.instructions().filter_map(conditions).collect();
        let has_twin = |&(is_and, pair): &(bool, [Word; 2])| pairs.contains(&(!is_and, pair));
        if !pairs.iter().any(has_twin) {
            return;
        }
        for (opcode, operands) in std::mem::take(&mut self.body).instructions() {
            let Some((is_and, pair)) = conditions((opcode, operands)).filter(has_twin) else {
                self.body.0.push((1 + operands.len() as Word) << 16 | opcode);
                self.body.0.extend(operands);
                continue;
            };
            let word = self.declarations.ty(Type::U32);
            let [zero, one] = [0, 1].map(|number| self.declarations.word(number));
            let counts = pair.map(|condition| self.temporary(Spv::Select, word, &[condition, one, zero]));
            let count = self.temporary(Spv::IAdd, word, &counts);
            self.body.push(Spv::UGreaterThan, [&operands[..2], &[count, if is_and { one } else { zero }]]);
        }
    }
}

/// For an `and` or an `or`: whether it is the former, and its operands in order of their ids.
fn conditions((opcode, operands): (Word, &[Word])) -> Option<(bool, [Word; 2])> {
    let is_and = opcode == Spv::LogicalAnd as Word;
    match *operands {
        [_, _, a, b] if is_and || opcode == Spv::LogicalOr as Word => Some((is_and, [a.min(b), a.max(b)])),
        _ => None,
    }
}
