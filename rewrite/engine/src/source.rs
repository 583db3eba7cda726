//! The function that is being read, and what can be told of its values ahead of their turn.

use crate::graph::Graph;
use relane_ir::{Function, Op, Term, Value};
use relane_specs::gpu;

/// More than any access needs, and less than the width of any integer, so that an aligned value is never just zero.
const MOST_LOW_ZEROS: u32 = 4;
/// How many ops may lie between a loop's argument and its next value.
const MAX_DISTANCE: u32 = 6;

pub(crate) struct Source<'a> {
    pub function: &'a Function,
    /// What each value became.
    pub terms: Vec<Term>,
    pub uses: Vec<u32>,
    pub op_count: usize,
    definitions: Vec<Option<&'a Op>>,
}

impl<'a> Source<'a> {
    pub fn new(function: &'a Function) -> Self {
        let count = function.value_count();
        let mut source = Self {
            function,
            terms: vec![Term::Unit; count],
            uses: vec![0; count],
            op_count: 0,
            definitions: vec![None; count],
        };
        for op in function.ops() {
            source.op_count += 1;
            op.operands.iter().for_each(|operand| source.uses[operand.index()] += 1);
            op.results.iter().for_each(|result| source.definitions[result.index()] = Some(op));
        }
        source
    }

    pub fn constant(&self, value: Value) -> Option<u64> {
        self.definitions[value.index()].filter(|op| op.id == gpu::CONSTANT).map(|op| op.attributes)
    }

    /// For each argument of a loop, the low bits that are zero in every turn. Pointers step by whole elements.
    pub fn loop_alignments(&self, repeat: &Op, graph: &Graph) -> Vec<u32> {
        let (arguments, next) =
            (&self.function[repeat.regions[0]].arguments, &self.function.yielded(repeat.regions[0])[1..]);
        let first =
            |&value: &Value| if self.function[value].is_int() { self.low_zeros(value, graph, &|_| None, 0) } else { 0 };
        let mut assumed: Vec<u32> = repeat.operands.iter().map(first).collect();
        loop {
            let argument = |value| arguments.iter().position(|&argument| argument == value).map(|at| assumed[at]);
            let kept = |(&zeros, &next): (&u32, &Value)| {
                if zeros == 0 { 0 } else { self.low_zeros(next, graph, &argument, MAX_DISTANCE).min(zeros) }
            };
            let proved: Vec<u32> = assumed.iter().zip(next).map(kept).collect();
            if proved == assumed {
                return proved;
            }
            assumed = proved;
        }
    }

    fn low_zeros(&self, value: Value, graph: &Graph, assumed: &dyn Fn(Value) -> Option<u32>, distance: u32) -> u32 {
        let zeros = match (&self.terms[value.index()], self.definitions[value.index()]) {
            (_, None) if let Some(zeros) = assumed(value) => zeros,
            (&Term::Value(_, class), _) => graph[(class as usize).into()].facts.zeros.trailing_ones(),
            (term, _) if let Some(bits) = term.bits().or(self.constant(value)) => bits.trailing_zeros(),
            (_, Some(op)) if distance > 0 => {
                let of = |value: Value| self.low_zeros(value, graph, assumed, distance - 1);
                let operand = |index: usize| of(op.operands[index]);
                match op.id {
                    gpu::ADD | gpu::SUB | gpu::OR | gpu::XOR => operand(0).min(operand(1)),
                    gpu::AND => operand(0).max(operand(1)),
                    gpu::MUL => operand(0) + operand(1),
                    gpu::SHL => operand(0) + self.constant(op.operands[1]).map_or(0, |count| count.min(64) as u32),
                    gpu::SELECT => operand(1).min(operand(2)),
                    gpu::ZEXT | gpu::SEXT | gpu::TRUNC | gpu::JOIN => operand(0),
                    gpu::BRANCH => {
                        let position = op.results.iter().position(|&result| result == value).unwrap_or(0);
                        op.regions.iter().map(|&side| of(self.function.yielded(side)[position])).min().unwrap_or(0)
                    }
                    _ => 0,
                }
            }
            _ => 0,
        };
        zeros.min(MOST_LOW_ZEROS)
    }
}
