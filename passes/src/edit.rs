//! Changes a function in place, one op at a time.

use relane_ir::{Function, OpRef, RegionRef, Value};
use relane_lang::{Builder, Spec};

/// What becomes of an op, after whatever was appended before it.
pub(crate) enum Edit {
    Keep,
    Remove,
    /// Its one result is this value.
    Replace(Value),
}

/// The value that stands for each one that was replaced.
#[derive(Default)]
pub(crate) struct Replacements(Vec<Option<Value>>);

impl Replacements {
    pub fn insert(&mut self, old: Value, new: Value) {
        if old.index() >= self.0.len() {
            self.0.resize(2 * old.index() + 64, None);
        }
        self.0[old.index()] = Some(new);
    }

    #[inline]
    pub fn get(&self, value: Value) -> Option<Value> {
        self.0.get(value.index()).copied().flatten()
    }

    #[inline]
    pub fn apply(&self, operands: &mut [Value]) {
        for operand in operands {
            *operand = self.get(*operand).unwrap_or(*operand);
        }
    }
}

/// Visits every op in the order of the text, with a builder that appends just before it.
pub(crate) fn edit(spec: &Spec, function: &mut Function, mut visit: impl FnMut(&mut Builder, OpRef) -> Edit) {
    let body = function.body;
    edit_region(&mut Builder::new(spec, function), body, &mut Replacements::default(), &mut visit);
}

fn edit_region(
    builder: &mut Builder,
    region: RegionRef,
    replacements: &mut Replacements,
    visit: &mut impl FnMut(&mut Builder, OpRef) -> Edit,
) {
    let ops = std::mem::take(&mut builder.function[region].ops);
    builder.function[region].ops.reserve(ops.len() + ops.len() / 8);
    for op in ops {
        let visited = &mut builder.function[op];
        let regions = visited.regions.len();
        (builder.region, builder.address) = (region, visited.address);
        replacements.apply(&mut visited.operands);
        match visit(builder, op) {
            Edit::Keep => builder.function[region].ops.push(op),
            Edit::Remove => {}
            Edit::Replace(value) => replacements.insert(builder.function[op].results[0], value),
        }
        for index in 0..regions {
            edit_region(builder, builder.function[op].regions[index], replacements, visit);
        }
    }
}
