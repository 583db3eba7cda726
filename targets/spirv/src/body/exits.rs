//! Breaks out of loops. The IR's loops leave only at their end, so a lane that is done carries a flag and its results
//! past the rest of the turn. A driver may keep that as it finds it, with a move for each result in every turn.

use super::Printer;
use relane_ir::{Function, Op, OpRef, RegionRef, Term, Traits, Type, Value};
use relane_lang::{EvalError, Evaluator, NoValues};
use relane_specs::gpu;
use rspirv::spirv::{Op as Spv, Word};
use rustc_hash::FxHashMap;

/// An exit has its own copy of the ops that follow it, if they are no more than this.
const MOST_COPIED: usize = 32;
/// An op on more booleans than this is not tried with each of their values.
const MOST_OPERANDS: usize = 3;

pub(super) struct Loop {
    merge: Word,
    exits: Vec<Exit>,
    /// Each block that has left by one of those, with what it gives the loop's results.
    pub leavers: Vec<(Word, Vec<Word>)>,
}

/// A side of a branch, after which no lane takes another turn.
#[derive(Clone)]
pub(super) struct Exit {
    side: RegionRef,
    /// What lies between it and the end of the loop, outermost first.
    way_out: Vec<Rest>,
}

/// What follows a branch in its region.
#[derive(Clone, Copy)]
struct Rest {
    region: RegionRef,
    after: OpRef,
    length: usize,
}

impl Rest {
    fn ops(self, function: &Function) -> &[OpRef] {
        let all = &function[self.region].ops;
        &all[all.len() - self.length..]
    }
}

/// The booleans that are known on some way through a turn.
type Known = FxHashMap<Value, bool>;

impl Printer<'_> {
    pub(super) fn exit_in(&self, branch: &Op) -> Option<Exit> {
        self.loops.last()?.exits.iter().find(|exit| branch.regions.contains(&exit.side)).cloned()
    }

    /// One side breaks out of the loop, so the other needs no construct of its own.
    pub(super) fn break_out(&mut self, op: &Op, exit: &Exit) -> Result<(), EvalError> {
        let function = self.function;
        let (leaving, staying) = (self.declarations.id(), self.declarations.id());
        let (condition, first_leaves) = (self.id(op.operands[0]), op.regions[0] == exit.side);
        let [yes, no] = if first_leaves { [leaving, staying] } else { [staying, leaving] };
        self.statement(Spv::SelectionMerge, &[staying, 0]);
        self.statement(Spv::BranchConditional, &[condition, yes, no]);

        self.start_block(leaving);
        self.region(exit.side)?;
        let mut yielded = function.yielded(exit.side);
        for rest in exit.way_out.iter().rev() {
            self.pass_on(yielded, &function[rest.after].results);
            self.ops(rest.ops(function))?;
            yielded = function.yielded(rest.region);
        }
        let leaver = (self.label, yielded[1..].iter().map(|&value| self.id(value)).collect());
        let innermost = self.loops.last_mut().expect("an exit is a loop's");
        innermost.leavers.push(leaver);
        let merge = innermost.merge;
        self.statement(Spv::Branch, &[merge]);

        self.start_block(staying);
        let other = op.regions[usize::from(first_leaves)];
        self.region(other)?;
        self.pass_on(function.yielded(other), &op.results);
        Ok(())
    }

    fn pass_on(&mut self, values: &[Value], results: &[Value]) {
        values.iter().zip(results).for_each(|(&value, result)| self.ids[result.index()] = self.id(value));
    }

    pub(super) fn find_exits(&self, body: RegionRef, merge: Word) -> Loop {
        let mut exits = Vec::new();
        self.search(body, &Known::default(), &[], &mut exits);
        Loop { merge, exits, leavers: Vec::new() }
    }

    /// Looks at the last branch of a region, if only arithmetic follows it.
    fn search(&self, region: RegionRef, known: &Known, outer: &[Rest], exits: &mut Vec<Exit>) {
        let (function, ops) = (self.function, &self.function[region].ops);
        let length = ops.iter().rev().take_while(|&&op| self.is_arithmetic(op)).count();
        let Some(&after) = ops.iter().rev().nth(length).filter(|&&op| function[op].id == gpu::BRANCH) else { return };
        let way_out = [outer, &[Rest { region, after, length }]].concat();
        if way_out.iter().map(|rest| rest.length).sum::<usize>() > MOST_COPIED {
            return;
        }
        let sides = [0, 1].map(|side| {
            let mut known = known.clone();
            self.assume(function[after].operands[0], side == 0, region, &mut known);
            (function[after].regions[side], known)
        });
        // A driver may run a block that breaks after the loop, so it must have no effect and see no lane.
        let leaves = |(side, known): &(RegionRef, Known)| {
            function[*side].ops.iter().all(|&op| self.is_arithmetic(op))
                && self.goes_on(*side, known.clone(), &way_out) == Some(false)
        };
        let leaving = sides.iter().position(leaves);
        exits.extend(leaving.map(|index| Exit { side: sides[index].0, way_out: way_out.clone() }));
        for (_, (side, known)) in sides.iter().enumerate().filter(|&(index, _)| Some(index) != leaving) {
            self.search(*side, known, &way_out, exits);
        }
    }

    fn is_arithmetic(&self, op: OpRef) -> bool {
        let (op, def) = (&self.function[op], &self.spec.registry[self.function[op].id]);
        op.regions.is_empty() && !def.is_effect() && !def.traits.has(Traits::CONVERGENT)
    }

    /// A condition that negates another tells of that one too.
    fn assume(&self, condition: Value, holds: bool, region: RegionRef, known: &mut Known) {
        known.insert(condition, holds);
        let mut ops = self.function[region].ops.iter().map(|&op| &self.function[op]);
        if let Some(op) = ops.rfind(|op| op.results[..] == [condition])
            && let [operand] = op.operands[..]
            && self.outcome(op, &Known::from_iter([(operand, holds)])) == Some(!holds)
        {
            known.insert(operand, !holds);
        }
    }

    /// Whether the lanes that run a side take another turn.
    fn goes_on(&self, side: RegionRef, mut known: Known, way_out: &[Rest]) -> Option<bool> {
        let (function, mut region) = (self.function, side);
        self.learn(&function[side].ops, &mut known);
        for rest in way_out.iter().rev() {
            for (&value, &result) in function.yielded(region).iter().zip(&function[rest.after].results) {
                known.extend(self.truth(value, &known).map(|truth| (result, truth)));
            }
            self.learn(rest.ops(function), &mut known);
            region = rest.region;
        }
        self.truth(function.yielded(region)[0], &known)
    }

    fn learn(&self, ops: &[OpRef], known: &mut Known) {
        for op in ops.iter().map(|&op| &self.function[op]) {
            known.extend(self.outcome(op, known).map(|truth| (op.results[0], truth)));
        }
    }

    fn truth(&self, value: Value, known: &Known) -> Option<bool> {
        known.get(&value).copied().or(self.constants[value.index()].map(|bits| bits != 0))
    }

    /// What an op on booleans gives, if its `means` gives the same whatever the unknown ones are.
    fn outcome(&self, op: &Op, known: &Known) -> Option<bool> {
        let are_booleans = |values: &[Value]| values.iter().all(|&value| self.function[value] == Type::BOOL);
        if op.results.len() != 1 || !are_booleans(&op.results) || !are_booleans(&op.operands) {
            return None;
        }
        if op.id == gpu::CONSTANT {
            return Some(op.attributes != 0);
        }
        let given = Vec::from_iter(op.operands.iter().map(|&operand| self.truth(operand, known)));
        let with = |guesses: u32| {
            let operand = |(truth, bit): (&Option<bool>, u32)| Term::Bool(truth.unwrap_or(guesses >> bit & 1 != 0));
            let operands = Vec::from_iter(given.iter().zip(0..).map(operand));
            let mut sink = NoValues;
            Evaluator::new(self.spec, self.settings, &mut sink)
                .expand(op.id, Type::BOOL, op.attributes, &operands)
                .ok()?
                .bits()
        };
        let first = (given.iter().any(Option::is_some) && given.len() <= MOST_OPERANDS).then(|| with(0))??;
        (1..1 << given.len()).all(|guesses| with(guesses) == Some(first)).then_some(first != 0)
    }
}
