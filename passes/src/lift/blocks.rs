//! Builds the control-flow graph, with a copy of a function's blocks for each chain of calls and each mode
//! that reaches them.

use super::expand::{Exit, Expander, Registers};
use super::graph::{BlockId, Graph};
use crate::PassError;
use relane_guest::{Flow, GuestError, MAX_INSTRUCTIONS, Transfer};
use relane_ir::{Module, Op, Term, Traits, Type};
use relane_lang::{Evaluator, Expansions, Settings, Spec};
use rustc_hash::{FxHashMap, FxHashSet};
use smallvec::smallvec;

/// A call in progress, as an index into `Blocks::frames`. The kernel itself has none.
type Frame = Option<usize>;

/// What a copy of some code is specialised for.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Version {
    frame: Frame,
    mode: u32,
}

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
    known: FxHashMap<(Version, u32), BlockId>,
    pending: Vec<(BlockId, Version)>,
    registers: Registers,
    expansions: Expansions,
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
        expansions: Expansions::of(&module.function),
        expanded: 0,
    };
    blocks.find_leaders()?;
    blocks.enter()?;
    while let Some((block, version)) = blocks.pending.pop() {
        blocks.fill(block, version)?;
    }
    Ok(())
}

impl Blocks<'_, '_> {
    fn find_leaders(&mut self) -> Result<(), PassError> {
        let Module { kernel, function } = self.module;
        self.instructions.reserve(function.instructions.len());
        for op in function.ops() {
            if !self.spec.registry[op.id].traits.has(Traits::INSTRUCTION) {
                return Err(PassError::At {
                    address: op.address,
                    cause: "machine code cannot be mixed with other ops".to_owned(),
                });
            }
            self.instructions.insert(op.address, op);
            let flow =
                Flow::of(self.spec, self.settings, op.id, &function.instructions[op.attributes as usize], op.address);
            let flow = flow.map_err(|error| GuestError::refused(self.spec, function, op, &error))?;
            self.leaders.extend(flow.transfers.iter().flat_map(|transfer| transfer.targets(kernel, op.address)));
            if flow.converges {
                self.leaders.insert(op.address);
                self.converging.insert(op.address);
            }
        }
        Ok(())
    }

    fn enter(&mut self) -> Result<(), PassError> {
        let (spec, kernel) = (self.spec, &self.module.kernel);
        let block = self.graph.add(kernel.entry, &[]);
        let mut expander = Expander::new(spec, &mut self.graph.builder, &mut self.registers);
        if let Some(entry) = spec.entry(&kernel.architecture) {
            let entered = Evaluator::new(spec, self.settings, &mut expander).run(entry, &[]);
            entered.map_err(|error| PassError::Limit(error.render(spec)))?;
        }
        let (exits, constants) = (expander.exits, self.registers.constants());
        self.registers.flush(&mut self.graph.builder);
        // The kernel's first block is the next to be filled. Knowing its mask spares it a selection for each write.
        if exits.is_empty() && !self.leaders.contains(&kernel.entry) {
            constants.into_iter().for_each(|(index, constant)| self.registers.set(index, constant));
        }
        let version = Version { frame: None, mode: kernel.mode };
        self.connect(block, &exits, Site { version, address: kernel.entry, next: kernel.entry })
    }

    fn block_at(&mut self, version: Version, address: u32) -> BlockId {
        *self.known.entry((version, address)).or_insert_with(|| {
            let block = self.graph.add(address, &[]);
            self.pending.push((block, version));
            block
        })
    }

    fn fill(&mut self, block: BlockId, mut version: Version) -> Result<(), PassError> {
        let (spec, function) = (self.spec, &self.module.function);
        let mut address = self.graph.blocks[block].address;
        self.graph.builder.region = self.graph.blocks[block].ops;
        let mut expander = Expander::new(spec, &mut self.graph.builder, &mut self.registers);
        expander.does.converges = self.converging.contains(&address);
        let next = loop {
            let &op = self.instructions.get(&address).ok_or(GuestError::PastEnd { address })?;
            let instruction = &function.instructions[op.attributes as usize];
            expander.builder.address = address;
            let mut evaluator = Evaluator::new(spec, self.settings, &mut expander);
            (evaluator.address, evaluator.mode) = (address, version.mode);
            self.expansions
                .expand(&mut evaluator, op.id, instruction)
                .map_err(|error| GuestError::refused(spec, function, op, &error))?;
            drop(evaluator);
            expander.does.sees_lanes |= std::mem::take(&mut expander.took_ballot);
            self.expanded += 1;
            let next = address.wrapping_add(instruction.size);
            if let Some(Term::Const(_, mode)) = expander.next_mode.take_if(|mode| mode.bits().is_some()) {
                version.mode = mode as u32;
            }
            if !expander.exits.is_empty() || expander.next_mode.is_some() || self.leaders.contains(&next) {
                break next;
            }
            address = next;
        };
        if self.expanded > MAX_INSTRUCTIONS {
            return Err(PassError::Limit(format!(
                "with its calls inlined, the kernel has over {MAX_INSTRUCTIONS} instructions"
            )));
        }
        let Expander { does, exits, next_mode, .. } = expander;
        self.registers.flush(&mut self.graph.builder);
        self.graph.blocks[block].does = does;
        let site = Site { version, address, next };
        let Some(mode) = next_mode else { return self.connect(block, &exits, site) };
        let modes = self.module.kernel.indirect_targets.get(&address).into_iter().flatten();
        let cases: Vec<_> = modes.map(|&mode| (mode, self.block_at(Version { mode, ..version }, next))).collect();
        self.graph.blocks[block].successors = smallvec![self.choose(block, Some(&mode), &cases, address)?];
        Ok(())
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
        self.graph.blocks[block].successors = smallvec![self.block_at(site.version, site.next)];
        Ok(())
    }

    fn destination(&mut self, block: BlockId, exit: &Exit, site: Site) -> Result<BlockId, PassError> {
        let kernel = &self.module.kernel;
        let refused = |cause: &str| PassError::At { address: site.address, cause: cause.to_owned() };
        let within = |frame| Version { frame, ..site.version };
        let candidates = exit.transfer.targets(kernel, site.address);
        let frame = match (exit.transfer, site.version.frame) {
            (Transfer::Return, frame) if !candidates.is_empty() => frame,
            (Transfer::Return, Some(frame)) => {
                return Ok(self.block_at(within(self.frames[frame].0), self.frames[frame].1));
            }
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

        let known = exit
            .target
            .as_ref()
            .and_then(Term::bits)
            .map(|target| target as u32)
            .filter(|target| candidates.contains(target));
        let mut targets = known.map_or_else(|| candidates.to_vec(), |target| vec![target]);
        targets.sort_unstable();
        targets.dedup();
        let cases: Vec<_> = targets.into_iter().map(|target| (target, self.block_at(within(frame), target))).collect();
        self.choose(block, exit.target.as_ref(), &cases, site.address)
    }

    /// Gives a block that goes on to the case that `selector`, a value of `block`, names.
    fn choose(
        &mut self,
        block: BlockId,
        selector: Option<&Term>,
        cases: &[(u32, BlockId)],
        address: u32,
    ) -> Result<BlockId, PassError> {
        match (cases, selector) {
            ([(_, only)], _) => Ok(*only),
            ([_, ..], Some(selector)) => {
                let register = self.graph.new_register()?;
                self.graph.builder.region = self.graph.blocks[block].ops;
                let selector = self.graph.builder.operand(selector);
                self.graph.builder.write_register(register, selector);
                Ok(self.graph.dispatch(address, register, cases))
            }
            _ => Err(PassError::At { address, cause: "it is not known where it may go".to_owned() }),
        }
    }
}

/// The last instruction of a block.
#[derive(Clone, Copy)]
struct Site {
    version: Version,
    address: u32,
    next: u32,
}
