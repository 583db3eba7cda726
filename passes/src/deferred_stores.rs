//! An asynchronous copy hides the latency of its load. A host that has none does the same if the copy loads where the
//! guest issues it and stores where the guest waits, with the data in registers meanwhile.

use crate::edit::{Edit, edit};
use crate::{Context, Outcome, require_ssa, ssa};
use relane_ir::{Function, Module, OpRef, Type, Value, Values};
use relane_lang::{Builder, Relaxations};
use relane_specs::gpu::{self, Coherence, Space};

/// More words than this in flight would cost the host more registers than the overlap is worth.
const MOST_WORDS: u32 = 40;

/// A copy that is deferred. Its registers are whether a store is due, its address, and its data.
struct Site {
    op: OpRef,
    first_register: u16,
    ty: Type,
}

pub(crate) fn run(context: &Context, module: &mut Module) -> Outcome {
    let sites = choose_sites(&module.function);
    if sites.is_empty() {
        return Ok(Relaxations::NONE);
    }
    require_ssa(context, module, "defer-stores")?;
    let store = context.spec.registry[gpu::STORE].attribute_word(&[Space::Shared as u64, Coherence::Plain as u64]);
    for site in &sites {
        site.clear_at_entry(context, &mut module.function);
    }
    edit(context.spec, &mut module.function, |builder, op| {
        // Storing early is always allowed, so a wait's predicate does not matter.
        if builder.function[op].id == gpu::AWAIT_STORES {
            sites.iter().for_each(|site| site.flush(builder, store));
            return Edit::Remove;
        }
        let Some(site) = sites.iter().find(|site| site.op == op) else { return Edit::Keep };
        site.flush(builder, store);
        let operands = builder.function[op].operands.clone();
        site.hold(builder, &operands);
        Edit::Remove
    });
    ssa::run(context, module)
}

/// The copies in loops that also wait. Elsewhere there is little to overlap with.
fn choose_sites(function: &Function) -> Vec<Site> {
    if !function.ops().any(|op| op.id == gpu::STORE_LATER) {
        return Vec::new();
    }
    let loops = function.ops().filter(|op| op.id == gpu::REPEAT).map(|op| op.regions[0]);
    let waiting = loops.filter(|&body| function.walk(body).any(|op| function[op].id == gpu::AWAIT_STORES));
    let mut copies: Vec<_> =
        waiting.flat_map(|body| function.walk(body)).filter(|&op| function[op].id == gpu::STORE_LATER).collect();
    copies.sort_unstable();
    copies.dedup();
    let type_of = |op: OpRef| function[function[op].operands[1]];
    if copies.iter().map(|&op| type_of(op).count()).sum::<u32>() > MOST_WORDS {
        return Vec::new();
    }
    let mut next_register = 0;
    let site = |op| {
        let first_register = next_register;
        next_register += 2 + type_of(op).count() as u16;
        Site { op, first_register, ty: type_of(op) }
    };
    copies.into_iter().map(site).collect()
}

impl Site {
    fn registers(&self) -> impl Iterator<Item = (u16, Type)> {
        let data = std::iter::repeat_n(self.ty.element(), self.ty.count() as usize);
        (self.first_register..).zip([Type::BOOL, Type::U32].into_iter().chain(data))
    }

    /// Clearing the data too tells the host that it need not keep them.
    fn clear(&self, builder: &mut Builder) {
        self.registers().for_each(|(register, ty)| builder.set_register(register, ty, 0));
    }

    fn clear_at_entry(&self, context: &Context, function: &mut Function) {
        let body = function.body;
        let rest = std::mem::take(&mut function[body].ops);
        self.clear(&mut Builder::new(context.spec, function));
        function[body].ops.extend(rest);
    }

    fn flush(&self, builder: &mut Builder, store: u64) {
        let held: Values = self.registers().map(|(register, ty)| builder.read_register(register, ty)).collect();
        let data = if self.ty.is_scalar() { held[2] } else { builder.apply(gpu::PACK, &held[2..]) };
        builder.op(gpu::STORE, Type::UNIT, store, &[held[1], data, held[0]]);
        self.clear(builder);
    }

    /// `operands` are the copy's: its address, its data, and perhaps a predicate.
    fn hold(&self, builder: &mut Builder, operands: &[Value]) {
        let due = operands.get(2).copied().unwrap_or_else(|| builder.constant(Type::BOOL, 1));
        let mut held = Values::from_slice(&[due, operands[0]]);
        held.extend((0..self.ty.count()).map(|index| match self.ty.is_scalar() {
            true => operands[1],
            false => builder.value(gpu::EXTRACT, self.ty.element(), index.into(), &[operands[1]]),
        }));
        self.registers().zip(held).for_each(|((register, _), value)| builder.write_register(register, value));
    }
}
