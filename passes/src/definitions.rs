//! Where each value comes from, and what may be done with the op that gives it.

use relane_ir::{Function, Op, OpId, OpRef, Traits, Value};
use relane_lang::Spec;
use relane_specs::gpu;

/// The op that gives each result. A region's argument has none.
pub(crate) struct Definitions(Vec<Option<OpRef>>);

impl Definitions {
    pub fn of(function: &Function) -> Self {
        let mut definitions = Self(vec![None; function.value_count()]);
        function.walk(function.body).for_each(|op| definitions.add(function, op));
        definitions
    }

    pub fn add(&mut self, function: &Function, op: OpRef) {
        self.0.resize(function.value_count(), None);
        function[op].results.iter().for_each(|result| self.0[result.index()] = Some(op));
    }

    pub fn id(&self, value: Value) -> Option<OpRef> {
        *self.0.get(value.index())?
    }

    pub fn get<'f>(&self, function: &'f Function, value: Value) -> Option<&'f Op> {
        self.id(value).map(|op| &function[op])
    }

    /// As `get`, if the op is the one wanted.
    pub fn by<'f>(&self, function: &'f Function, value: Value, wanted: OpId) -> Option<&'f Op> {
        self.get(function, value).filter(|op| op.id == wanted)
    }

    pub fn constant(&self, function: &Function, value: Value) -> Option<u64> {
        self.by(function, value, gpu::CONSTANT).map(|op| op.attributes)
    }
}

/// It has no regions and no effect.
pub(crate) fn is_pure(spec: &Spec, op: &Op) -> bool {
    op.regions.is_empty() && !spec.registry[op.id].is_effect()
}

/// It only computes, from its own lane's operands, and any operands will do. So it may run where nothing uses it.
pub(crate) fn is_total(spec: &Spec, op: &Op) -> bool {
    let (def, semantics) = (&spec.registry[op.id], spec.semantics(op.id));
    let computes = def.primitive.is_some_and(|primitive| primitive.is_arithmetic())
        || semantics.folds && semantics.forbidden.is_none() && op.id != gpu::CONSTANT_DATA
        || matches!(op.id, gpu::PACK | gpu::EXTRACT | gpu::CONSTANT);
    computes && !def.is_effect() && !def.traits.has(Traits::CONVERGENT)
}
