//! What computing some values costs, with shared work counted once.

use crate::Context;
use crate::graph::Graph;
use crate::skeleton::{Item, for_each_op};
use egg::Id;
use relane_ir::{OpId, Type};

pub(crate) struct Meter<'a> {
    context: Context<'a>,
    /// For each class, the last measurement that counted it.
    counted: Vec<u32>,
    measurement: u32,
    pending: Vec<Id>,
}

impl<'a> Meter<'a> {
    pub fn new(&context: &Context<'a>) -> Self {
        Self { context, counted: Vec::new(), measurement: 0, pending: Vec::new() }
    }

    /// The cost of the ops among `items`, and of the values that they and `result` need. The walk stops at the
    /// source program's values, which know their own share, so its length does not grow with the program.
    pub fn measure(&mut self, graph: &Graph, result: Option<Id>, items: &[Item]) -> u64 {
        let Context { spec, costs, hooks, .. } = self.context;
        let cost = |op: OpId, ty: Type| {
            let usual = costs.get(op.0 as usize).copied().unwrap_or(1);
            u64::from(hooks.map_or(usual, |hooks| hooks.cost(&spec.registry[op], ty, usual)))
        };
        self.counted.resize(graph.size(), 0);
        self.measurement += 1;
        self.pending.extend(result);
        let mut total = 0;
        for_each_op(items, &mut |op, operands, results| {
            total += cost(op, results.first().map_or(Type::UNIT, |&result| graph[result].ty));
            self.pending.extend(operands);
        });
        while let Some(id) = self.pending.pop() {
            if std::mem::replace(&mut self.counted[usize::from(graph.find(id))], self.measurement) == self.measurement {
                continue;
            }
            match (graph[id].saving, graph.best(id)) {
                (Some(saving), _) => total += saving,
                (None, Some(node)) => {
                    total += cost(node.op, node.ty);
                    graph.operands(node).iter().for_each(|&operand| self.pending.push(operand));
                }
                (None, None) => {}
            }
        }
        total
    }
}
