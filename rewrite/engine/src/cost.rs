//! What computing some values costs, with shared work counted once.

use crate::graph::Graph;
use crate::skeleton::{Item, for_each_op};
use egg::Id;

pub(crate) struct Meter<'a> {
    costs: &'a [u32],
    /// For each class, the last measurement that counted it.
    counted: Vec<u32>,
    measurement: u32,
    pending: Vec<Id>,
}

impl<'a> Meter<'a> {
    pub fn new(costs: &'a [u32]) -> Self {
        Self { costs, counted: Vec::new(), measurement: 0, pending: Vec::new() }
    }

    /// The cost of the ops among `items`, and of the values that they and `result` need. The walk stops at the
    /// source program's values, which know their own share, so its length does not grow with the program.
    pub fn measure(&mut self, graph: &Graph, result: Option<Id>, items: &[Item]) -> u64 {
        let cost = |op: relane_ir::OpId| self.costs.get(op.0 as usize).map_or(1, |&cost| u64::from(cost));
        self.counted.resize(graph.size(), 0);
        self.measurement += 1;
        self.pending.extend(result);
        let mut total = 0;
        for_each_op(items, &mut |op, operands| {
            total += cost(op);
            self.pending.extend(operands);
        });
        while let Some(id) = self.pending.pop() {
            if std::mem::replace(&mut self.counted[usize::from(graph.find(id))], self.measurement) == self.measurement {
                continue;
            }
            match (graph[id].saving, graph.best(id)) {
                (Some(saving), _) => total += saving,
                (None, Some(node)) => {
                    total += cost(node.op);
                    self.pending.extend(&node.operands);
                }
                (None, None) => {}
            }
        }
        total
    }
}
