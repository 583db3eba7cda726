//! Builds the control-flow graph, with a copy of a function's blocks for each chain of calls that reaches it.

use super::expand::{Exit, Expander, Registers};
use super::graph::{Behaviour, BlockId, Graph};
use crate::PassError;
use relane_guest::{Flow, GuestError, Transfer};
use relane_ir::{Module, Op, Term, Traits, Type};
use relane_lang::{Evaluator, Settings, Spec};
use rustc_hash::{FxHashMap, FxHashSet};
use smallvec::smallvec;

/// The most instructions that inlining may leave.
const MAX_INSTRUCTIONS: usize = 1 << 21;

/// A call in progress, as an index into `Blocks::frames`. The kernel itself has none.
type Frame = Option<usize>;

struct Blocks<'a, 'b> {
    spec: &'a Spec,
    settings: &'a Settings,
    module: &'a Module,
    graph: &'a mut Graph<'b>,
    instructions: FxHashMap<u32, &'a Op>,
    /// The addresses where a block must start, and those of them where lanes converge.
    leaders: FxHashSet<u32>,
    converging: FxHashSet<u32>,
    /// Each call's caller, and where it returns.
    frames: Vec<(Frame, u32)>,
    known: FxHashMap<(Frame, u32), BlockId>,
    pending: Vec<(BlockId, Frame)>,
    registers: Registers,
    expanded: usize,
}

pub(super) fn build(spec: &Spec, settings: &Settings, module: &Module, graph: &mut Graph) -> Result<(), PassError> {
    let (instructions, leaders, converging, frames, known, pending) = Default::default();
    let registers = Registers::new(spec);
    let mut blocks = Blocks {
        spec,
        settings,
        module,
        graph,
        instructions,
        leaders,
        converging,
        frames,
        known,
        pending,
        registers,
        expanded: 0,
    };
    blocks.find_leaders()?;
    let entry = blocks.graph.add(0, &[]);
    blocks.graph.blocks[entry].successors = smallvec![blocks.block_at(None, 0)];
    while let Some((block, frame)) = blocks.pending.pop() {
        blocks.fill(block, frame)?;
    }
    Ok(())
}

impl Blocks<'_, '_> {
    fn find_leaders(&mut self) -> Result<(), PassError> {
        let Module { kernel, function } = self.module;
        for op in function.ops() {
            if !self.spec.registry[op.id].traits.has(Traits::INSTRUCTION) {
                return Err(PassError::At {
                    address: op.address,
                    cause: "machine code cannot be mixed with other ops".to_owned(),
                });
            }
            self.instructions.insert(op.address, op);
            let flow = Flow::of(
                self.spec,
                self.settings,
                op.id,
                &function.instructions[op.attributes as usize].fields,
                op.address,
            );
            let flow = flow.map_err(|error| GuestError::refused(self.spec, function, op, &error))?;
            self.leaders.extend(flow.transfers.iter().flat_map(|transfer| transfer.targets(kernel, op.address)));
            if flow.converges {
                self.leaders.insert(op.address);
                self.converging.insert(op.address);
            }
        }
        Ok(())
    }

    fn block_at(&mut self, frame: Frame, address: u32) -> BlockId {
        *self.known.entry((frame, address)).or_insert_with(|| {
            let block = self.graph.add(address, &[]);
            self.pending.push((block, frame));
            block
        })
    }

    fn fill(&mut self, block: BlockId, frame: Frame) -> Result<(), PassError> {
        let (spec, function) = (self.spec, &self.module.function);
        let mut address = self.graph.blocks[block].address;
        let does = Behaviour { converges: self.converging.contains(&address), ..Behaviour::default() };
        self.graph.builder.region = self.graph.blocks[block].ops;
        let (builder, registers) = (&mut self.graph.builder, &mut self.registers);
        let mut expander = Expander { spec, builder, registers, does, exits: smallvec![], took_ballot: false };
        let next = loop {
            let &op = self.instructions.get(&address).ok_or(GuestError::PastEnd { address })?;
            let instruction = &function.instructions[op.attributes as usize];
            expander.builder.address = address;
            let mut evaluator = Evaluator::new(spec, self.settings, &mut expander);
            evaluator.address = address;
            evaluator
                .expand_instruction(op.id, &instruction.fields)
                .map_err(|error| GuestError::refused(spec, function, op, &error))?;
            drop(evaluator);
            expander.does.sees_lanes |= std::mem::take(&mut expander.took_ballot);
            self.expanded += 1;
            let next = address.wrapping_add(instruction.size);
            if !expander.exits.is_empty() || self.leaders.contains(&next) {
                break next;
            }
            address = next;
        };
        if self.expanded > MAX_INSTRUCTIONS {
            return Err(PassError::Limit(format!(
                "with its calls inlined, the kernel has over {MAX_INSTRUCTIONS} instructions"
            )));
        }
        let Expander { does, exits, .. } = expander;
        self.registers.flush(&mut self.graph.builder);
        self.graph.blocks[block].does = does;
        self.connect(block, &exits, Site { frame, address, next })
    }

    /// Gives a block its successors. Each exit after the first is tested in a block of its own.
    fn connect(&mut self, first: BlockId, exits: &[Exit], site: Site) -> Result<(), PassError> {
        let mut block = first;
        for exit in exits {
            let taken = self.destination(first, exit, site)?;
            let Some(condition) = &exit.condition else {
                self.graph.blocks[block].successors = smallvec![taken];
                return Ok(());
            };
            self.graph.builder.region = self.graph.blocks[first].ops;
            let mut condition = self.graph.builder.operand(condition);
            if block != first {
                let register = self.graph.new_register()?;
                self.graph.builder.write_register(register, condition);
                self.graph.builder.region = self.graph.blocks[block].ops;
                condition = self.graph.builder.read_register(register, Type::BOOL);
            }
            let rest = self.graph.add(site.address, &[]);
            self.graph.blocks[block].condition = Some(condition);
            self.graph.blocks[block].successors = smallvec![taken, rest];
            block = rest;
        }
        self.graph.blocks[block].successors = smallvec![self.block_at(site.frame, site.next)];
        Ok(())
    }

    fn destination(&mut self, block: BlockId, exit: &Exit, site: Site) -> Result<BlockId, PassError> {
        let kernel = &self.module.kernel;
        let refused = |cause: &str| PassError::At { address: site.address, cause: cause.to_owned() };
        let frame = match (exit.transfer, site.frame) {
            (Transfer::Return, Some(frame)) => return Ok(self.block_at(self.frames[frame].0, self.frames[frame].1)),
            (Transfer::Return | Transfer::Exit, _) => return Ok(self.graph.add(site.address, &[])),
            (call, caller) if call.returns(kernel) => {
                if std::iter::successors(caller, |&frame| self.frames[frame].0)
                    .any(|frame| self.frames[frame].1 == site.next)
                {
                    return Err(refused("it is a recursive call, which cannot be inlined"));
                }
                self.frames.push((caller, site.next));
                Some(self.frames.len() - 1)
            }
            (_, frame) => frame,
        };

        let candidates = exit.transfer.targets(kernel, site.address);
        let known = exit
            .target
            .as_ref()
            .and_then(Term::bits)
            .map(|target| target as u32)
            .filter(|target| candidates.contains(target));
        let mut targets = known.map_or_else(|| candidates.to_vec(), |target| vec![target]);
        targets.sort_unstable();
        targets.dedup();
        let cases: Vec<_> = targets.into_iter().map(|target| (target, self.block_at(frame, target))).collect();
        match (&cases[..], &exit.target) {
            ([(_, only)], _) => Ok(*only),
            ([_, ..], Some(target)) => {
                let register = self.graph.new_register()?;
                self.graph.builder.region = self.graph.blocks[block].ops;
                let target = self.graph.builder.operand(target);
                self.graph.builder.write_register(register, target);
                Ok(self.graph.dispatch(site.address, register, &cases))
            }
            _ => Err(refused("the container does not say where it may go")),
        }
    }
}

/// The last instruction of a block.
#[derive(Clone, Copy)]
struct Site {
    frame: Frame,
    address: u32,
    next: u32,
}
