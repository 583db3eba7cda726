//! Where each value is defined.

use relane_ir::{Function, OpRef, RegionRef, Value};

#[derive(Clone, Copy, Default)]
pub(crate) struct Origin {
    /// The op that has the value as a result, or as an argument of its region.
    pub op: OpRef,
    pub position: usize,
    pub is_argument: bool,
    /// The outermost region that sees the value.
    pub region: RegionRef,
    /// Of two values that are both visible somewhere, the one defined later has the greater rank.
    pub rank: u32,
}

pub(crate) struct Origins(Vec<Origin>);

impl Origins {
    pub fn of(function: &Function) -> Self {
        let mut origins = Self(vec![Origin::default(); function.value_count()]);
        origins.note(function, function.body, &mut 0);
        origins
    }

    fn note(&mut self, function: &Function, region: RegionRef, rank: &mut u32) {
        for &op in &function[region].ops {
            for &nested in &function[op].regions {
                *rank += 1;
                self.define(
                    &function[nested].arguments,
                    Origin { op, position: 0, is_argument: true, region: nested, rank: *rank },
                );
                self.note(function, nested, rank);
            }
            *rank += 1;
            self.define(&function[op].results, Origin { op, position: 0, is_argument: false, region, rank: *rank });
        }
    }

    fn define(&mut self, values: &[Value], origin: Origin) {
        values.iter().enumerate().for_each(|(position, value)| self.0[value.index()] = Origin { position, ..origin });
    }
}

impl std::ops::Index<Value> for Origins {
    type Output = Origin;

    fn index(&self, value: Value) -> &Origin {
        &self.0[value.index()]
    }
}
