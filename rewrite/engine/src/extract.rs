//! Turns the skeleton and the chosen members back into a function.

use crate::graph::{Graph, Scope};
use crate::skeleton::{Block, ItemKind, Placed, for_each_op};
use egg::Id;
use relane_ir::{Function, Op, Value, Values};
use relane_lang::{Builder, Relaxations, Spec};
use smallvec::SmallVec;

struct Extractor<'a> {
    graph: &'a Graph,
    builder: Builder<'a>,
    needed: Vec<bool>,
    /// Each class's value, and the region that defines it.
    values: Vec<Option<(Value, Scope)>>,
    /// The regions that are being built.
    open: Vec<Scope>,
}

/// Which classes the skeleton needs, and what they give up.
pub(crate) fn needed(graph: &Graph, body: &Block) -> (Vec<bool>, Relaxations) {
    let mut needed = vec![false; graph.size()];
    let mut relaxed = Relaxations::NONE;
    let mut pending = Vec::new();
    for_each_op(&body.items, &mut |_, operands, _| pending.extend(operands));
    while let Some(id) = pending.pop() {
        if !std::mem::replace(&mut needed[usize::from(graph.find(id))], true) {
            relaxed |= graph[id].relaxed;
            graph.best(id).iter().flat_map(|node| graph.operands(node)).for_each(|&operand| pending.push(operand));
        }
    }
    (needed, relaxed)
}

pub(crate) fn extract(spec: &Spec, graph: &Graph, body: &Block, needed: Vec<bool>) -> Function {
    let mut function = Function::with_room(needed.iter().filter(|&&is_needed| is_needed).count() * 3 / 2);
    let builder = Builder::new(spec, &mut function);
    Extractor { graph, builder, needed, values: vec![None; graph.size()], open: vec![body.scope] }.items(body);
    function
}

impl Extractor<'_> {
    fn items(&mut self, block: &Block) {
        for item in &block.items {
            self.builder.address = item.address;
            match &item.kind {
                &ItemKind::Value(id) if self.needed[usize::from(self.graph.find(id))] => _ = self.value(id),
                ItemKind::Value(_) | ItemKind::Withdrawn => {}
                ItemKind::Op(placed) => {
                    let Placed { op, attributes, operands, results, regions } = &**placed;
                    let operands = self.all(operands);
                    let regions = regions.iter().map(|region| self.region(region)).collect();
                    let values: Values =
                        results.iter().map(|&leaf| self.builder.function.new_value(self.graph[leaf].ty)).collect();
                    self.define(results, &values);
                    let op = Op { results: values, regions, ..Op::new(*op, *attributes, &operands, item.address) };
                    self.builder.function.append(self.builder.region, op);
                }
            }
        }
    }

    fn region(&mut self, block: &Block) -> relane_ir::RegionRef {
        let arguments = self.builder.open(block.arguments.iter().map(|&leaf| self.graph[leaf].ty));
        self.open.push(block.scope);
        self.define(&block.arguments, &arguments);
        self.items(block);
        let yielded = self.all(&block.yielded);
        self.open.pop();
        self.builder.close(&yielded)
    }

    fn define(&mut self, classes: &[Id], values: &[Value]) {
        let scope = *self.open.last().expect("a region is open");
        classes
            .iter()
            .zip(values)
            .for_each(|(&id, &value)| self.values[usize::from(self.graph.find(id))] = Some((value, scope)));
    }

    /// In the innermost region, or else in the function's body.
    fn visible(&self, id: Id, at_top: bool) -> Option<Value> {
        // Scopes are numbered in the order that they open, so the open ones are sorted.
        let (value, scope) = self.values[usize::from(self.graph.find(id))]?;
        let open = &self.open[..if at_top { 1 } else { self.open.len() }];
        (open.last() == Some(&scope) || open.binary_search(&scope).is_ok()).then_some(value)
    }

    fn all(&mut self, classes: &[Id]) -> Values {
        classes.iter().map(|&id| self.value(id)).collect()
    }

    /// Computes what it needs first. That may be a chain as long as the program, so it cannot be by recursion.
    fn value(&mut self, wanted: Id) -> Value {
        if let Some(value) = self.visible(wanted, false) {
            return value;
        }
        let (mut pending, region) = (SmallVec::<[_; 8]>::new(), self.builder.region);
        let (mut id, mut at_top) = (wanted, false);
        loop {
            let graph = self.graph;
            let node = graph.best(id).expect("the skeleton needs only legal classes");
            // What a second region needs too is computed once more, for all the rest.
            let (class, slot) = (&self.graph[id], usize::from(self.graph.find(id)));
            at_top |= class.is_constant || class.is_invariant && self.values[slot].is_some();
            let mut operands = Values::new();
            let mut is_missing =
                |operand: &&Id| self.visible(**operand, at_top).map(|value| operands.push(value)).is_none();
            if let Some(&missing) = graph.operands(node).iter().find(&mut is_missing) {
                pending.push((std::mem::replace(&mut id, missing), at_top));
                continue;
            }
            self.builder.region = if at_top { self.builder.function.body } else { region };
            let value = self.builder.value(node.op, node.ty, node.attributes, &operands);
            self.builder.region = region;
            self.values[slot] = Some((value, self.open[if at_top { 0 } else { self.open.len() - 1 }]));
            let Some(user) = pending.pop() else { return value };
            (id, at_top) = user;
        }
    }
}
