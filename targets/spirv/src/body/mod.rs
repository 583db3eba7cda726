//! Prints the function and its structured control flow.

mod driver_faults;
mod exits;
mod images;
mod ops;

use crate::declarations::Declarations;
use crate::section::Section;
use crate::variables::Variables;
use crate::{Reflection, modes};
use exits::Loop;
use relane_ir::{Function, Module, Op, OpRef, RegionRef, Type, Value};
use relane_lang::{EvalError, Settings, Spec};
use relane_passes::{Context, PassError};
use relane_specs::gpu;
use rspirv::spirv::{Op as Spv, Word};
use rustc_hash::FxHashMap;
use std::rc::Rc;

struct Printer<'a> {
    spec: &'a Spec,
    settings: &'a Settings,
    function: &'a Function,
    declarations: Declarations<'a>,
    variables: Variables<'a>,
    images: images::Images,
    /// The id of each value, except for constants, which are declared when they are first used.
    ids: Vec<Word>,
    constants: Vec<Option<u64>>,
    body: Section,
    /// Of the block that is being printed.
    label: Word,
    spellings: FxHashMap<ops::Form, Rc<ops::Spelling>>,
    /// Those of the op that is being printed. A value in a spelling is a position among them.
    operands: &'a [Value],
    glsl: Option<Word>,
    /// The loops that are being printed, outermost first.
    loops: Vec<Loop>,
    address: u32,
    marks_addresses: bool,
}

/// With `marks_addresses`, an `OpLine` of no file gives the guest address of what follows it.
pub(crate) fn print(
    context: &Context,
    module: &Module,
    marks_addresses: bool,
) -> Result<(Vec<Word>, Reflection), PassError> {
    let (spec, function) = (context.spec, &module.function);
    let settings = &context.host.with_kernel(spec, &module.kernel);
    let mut declarations = Declarations::new(spec, settings);
    let variables = Variables::new(module, &mut declarations);
    let (ids, constants) = (vec![0; function.value_count()], vec![None; function.value_count()]);
    let mut printer = Printer {
        spec,
        settings,
        function,
        declarations,
        variables,
        images: Default::default(),
        ids,
        constants,
        body: Section(Vec::with_capacity(6 * function.op_count())),
        label: 0,
        spellings: FxHashMap::default(),
        operands: &[],
        glsl: None,
        loops: Vec::new(),
        address: 0,
        marks_addresses,
    };
    let entry =
        printer.function().map_err(|error| PassError::At { address: printer.address, cause: error.render(spec) })?;
    let (ids, descriptors) = printer.images.finish(&mut printer.declarations, &module.kernel);
    let Printer { declarations, variables, body, .. } = printer;
    let (printed, reflection) = modes::finish(declarations, &variables, &ids, &module.kernel, entry, body);
    Ok((printed, Reflection { descriptors, ..reflection }))
}

impl<'a> Printer<'a> {
    fn function(&mut self) -> Result<Word, EvalError> {
        let void = self.declarations.ty(Type::UNIT);
        let signature = self.declarations.global(Spv::TypeFunction, None, &[void]);
        let (entry, start) = (self.declarations.id(), self.declarations.id());
        self.statement(Spv::Function, &[void, entry, 0, signature]);
        self.start_block(start);
        self.region(self.function.body)?;
        self.statement(Spv::Return, &[]);
        self.statement(Spv::FunctionEnd, &[]);
        self.count_twin_conditions();
        Ok(entry)
    }

    fn start_block(&mut self, label: Word) {
        self.label = label;
        self.statement(Spv::Label, &[label]);
    }

    fn push(&mut self, op: Spv, result: Option<Value>, operands: &[Word]) {
        let Some(result) = result else { return self.statement(op, operands) };
        let ty = self.declarations.ty(self.function[result]);
        self.ids[result.index()] = self.temporary(op, ty, operands);
    }

    fn push_member(&mut self, op: Spv, result: Value, member: Word, operands: &[Word]) {
        let (ty, pair) = (self.declarations.ty(self.function[result]), self.declarations.id());
        self.body.push(op, [&[self.declarations.pair(ty), pair], operands]);
        self.push(Spv::CompositeExtract, Some(result), &[pair, member]);
    }

    /// An instruction whose result is no value of the IR.
    fn temporary(&mut self, op: Spv, ty: Word, operands: &[Word]) -> Word {
        let id = self.declarations.id();
        self.body.push(op, [&[ty, id], operands]);
        id
    }

    fn statement(&mut self, op: Spv, operands: &[Word]) {
        self.body.push(op, [operands]);
    }

    fn id(&mut self, value: Value) -> Word {
        match self.constants[value.index()] {
            Some(bits) => self.declarations.constant(self.function[value], bits),
            None => self.ids[value.index()],
        }
    }

    fn region(&mut self, region: RegionRef) -> Result<(), EvalError> {
        self.ops(&self.function[region].ops)
    }

    fn ops(&mut self, ops: &[OpRef]) -> Result<(), EvalError> {
        let function = self.function;
        for op in ops.iter().map(|&op| &function[op]) {
            self.address = op.address;
            if self.marks_addresses {
                self.statement(Spv::Line, &[0, op.address, 0]);
            }
            let size = match op.id {
                gpu::BLOCK_SIZE => Some(self.variables.block[op.attributes.min(2) as usize]),
                gpu::SHARED_SIZE => Some(self.variables.shared_size),
                gpu::SCRATCH => Some(self.variables.scratch_start(&mut self.declarations)),
                _ => None,
            };
            match (op.id, size) {
                (_, Some(size)) => self.ids[op.results[0].index()] = size.id(&mut self.declarations),
                (gpu::CONSTANT, _) => self.constants[op.results[0].index()] = Some(op.attributes),
                (gpu::UNSPECIFIED, _) => {
                    self.ids[op.results[0].index()] = self.declarations.undefined(function[op.results[0]])
                }
                (gpu::YIELD, _) => {}
                (gpu::BRANCH, _) if let Some(exit) = self.exit_in(op) => self.break_out(op, &exit)?,
                (gpu::BRANCH, _) => self.branch(op)?,
                (gpu::REPEAT, _) => self.repeat(op)?,
                _ => self.op(op)?,
            }
        }
        Ok(())
    }

    fn branch(&mut self, op: &Op) -> Result<(), EvalError> {
        let function = self.function;
        let (header, merge) = (self.label, self.declarations.id());
        // An empty side jumps straight to the merge, but the two targets must differ.
        let is_empty = |&side: &RegionRef| function[side].ops.len() == 1;
        let skipped = op.regions.iter().rposition(is_empty);
        let labels = [0, 1].map(|side| if skipped == Some(side) { merge } else { self.declarations.id() });
        let condition = self.id(op.operands[0]);
        self.statement(Spv::SelectionMerge, &[merge, 0]);
        self.statement(Spv::BranchConditional, &[condition, labels[0], labels[1]]);
        let mut ends = [header; 2];
        for side in (0..2).filter(|&side| skipped != Some(side)) {
            self.start_block(labels[side]);
            self.region(op.regions[side])?;
            ends[side] = self.label;
            self.statement(Spv::Branch, &[merge]);
        }
        self.start_block(merge);
        for (index, &result) in op.results.iter().enumerate() {
            let [yes, no] = [0, 1].map(|side| self.id(function.yielded(op.regions[side])[index]));
            self.push(Spv::Phi, Some(result), &[yes, ends[0], no, ends[1]]);
        }
        Ok(())
    }

    /// A lockstep host leaves at the top, so that each result is a phi: lavapipe 22.3 goes on changing any other value
    /// of a loop in the lanes that have left. A GPU is faster leaving at the bottom.
    fn repeat(&mut self, op: &Op) -> Result<(), EvalError> {
        let (function, body) = (self.function, op.regions[0]);
        let (before, leaves_at_top) = (self.label, self.declarations.offers("host.lockstep"));
        let [header, start, latch, merge] = [(); 4].map(|()| self.declarations.id());
        self.statement(Spv::Branch, &[header]);
        self.start_block(header);
        // Where each phi has its next value, which is not known yet.
        let mut gaps = Vec::new();
        for (&argument, &first) in function[body].arguments.iter().zip(&op.operands) {
            let first = self.id(first);
            self.push(Spv::Phi, Some(argument), &[first, before, 0, latch]);
            gaps.push(self.body.0.len() - 2);
        }
        let runs = leaves_at_top.then(|| {
            let (ty, first) = (self.declarations.ty(Type::BOOL), self.declarations.constant(Type::BOOL, 1));
            let id = self.temporary(Spv::Phi, ty, &[first, before, 0, latch]);
            gaps.push(self.body.0.len() - 2);
            id
        });
        self.statement(Spv::LoopMerge, &[merge, latch, 0]);
        self.go_on(runs, start, merge);
        self.start_block(start);
        self.loops.push(self.find_exits(body, merge));
        self.region(body)?;
        let Loop { leavers, .. } = self.loops.pop().expect("it was pushed above");
        self.statement(Spv::Branch, &[latch]);
        self.start_block(latch);
        let yielded: Vec<Word> = function.yielded(body).iter().map(|&value| self.id(value)).collect();
        let carried = function.yielded(body)[1..].iter().map(|&value| self.carried(value));
        let next: Vec<Word> = carried.chain(leaves_at_top.then_some(yielded[0])).collect();
        self.go_on((!leaves_at_top).then_some(yielded[0]), header, merge);
        self.start_block(merge);

        gaps.into_iter().zip(next).for_each(|(gap, next)| self.body.0[gap] = next);
        for (index, (&result, argument)) in op.results.iter().zip(&function[body].arguments).enumerate() {
            let last = if leaves_at_top { [self.ids[argument.index()], header] } else { [yielded[index + 1], latch] };
            if leavers.is_empty() {
                self.ids[result.index()] = last[0];
            } else {
                let early = leavers.iter().flat_map(|(label, values)| [values[index], *label]);
                self.push(Spv::Phi, Some(result), &Vec::from_iter(early.chain(last)));
            }
        }
        Ok(())
    }

    fn go_on(&mut self, condition: Option<Word>, next: Word, otherwise: Word) {
        match condition {
            Some(condition) => self.statement(Spv::BranchConditional, &[condition, next, otherwise]),
            None => self.statement(Spv::Branch, &[next]),
        }
    }
}
