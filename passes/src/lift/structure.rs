//! Nests the blocks of a graph whose loops have one header each.
//!
//! A block is emitted in the innermost region that holds every jump to it. A jump out of a region is left pending:
//! it sets a flag, which guards the target if lanes may be bound elsewhere too. Most flags are never read.

use super::graph::{BlockId, Graph};
use super::loops::Loops;
use crate::PassError;
use relane_ir::{MAX_NESTING, Type};
use rustc_hash::FxHashMap;
use smallvec::{SmallVec, smallvec};

/// Beyond this depth blocks follow one another under flags, in place of nesting further.
const PREFERRED_NESTING: usize = MAX_NESTING / 4;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Target {
    Block(BlockId),
    /// The next turn of the loop with this header.
    Repeat(BlockId),
    Exit,
}

/// Where the lanes at the end of a region are bound, with the number of jumps that lead to each place.
#[derive(Default)]
struct Pending {
    targets: SmallVec<[(Target, usize); 2]>,
    /// All lanes have just taken one jump, and its flag is not set.
    is_unflagged: bool,
}

/// A place in the nest.
#[derive(Clone, Copy)]
struct Level {
    innermost_loop: Option<BlockId>,
    depth: usize,
    /// The body of a loop or of the function, which must take all the blocks that are left.
    is_body: bool,
}

struct Structurer<'a> {
    graph: Graph<'a>,
    loops: &'a Loops,
    /// How many jumps lead forward to each block.
    jumps: Vec<usize>,
    flags: FxHashMap<Target, u16>,
    /// Registers that are false in every lane.
    free_flags: Vec<u16>,
}

pub(super) fn emit<'a>(mut graph: Graph<'a>, loops: &'a Loops) -> Result<(), PassError> {
    let mut jumps = vec![0; graph.blocks.len()];
    for (from, block) in graph.blocks.iter().enumerate() {
        block.successors.iter().filter(|&&to| !loops.is_back_edge(from, to)).for_each(|&to| jumps[to] += 1);
    }
    graph.builder.region = graph.builder.function.body;
    let mut structurer = Structurer { graph, loops, jumps, flags: FxHashMap::default(), free_flags: Vec::new() };
    let level = Level { innermost_loop: None, depth: 0, is_body: true };
    let pending = structurer.block(0, level)?;
    structurer.sequence(pending, level).map(drop)
}

impl Pending {
    fn jump(target: Target) -> Self {
        Self { targets: smallvec![(target, 1)], is_unflagged: true }
    }

    fn merge(&mut self, other: Self) {
        for (target, jumps) in other.targets {
            match self.targets.iter_mut().find(|known| known.0 == target) {
                Some(known) => known.1 += jumps,
                None => self.targets.push((target, jumps)),
            }
        }
    }
}

impl Level {
    fn nested(self) -> Self {
        Self { depth: self.depth + 1, is_body: false, ..self }
    }
}

impl Structurer<'_> {
    /// Emits every pending block that belongs at this level, and those that become ready after them.
    fn sequence(&mut self, mut pending: Pending, level: Level) -> Result<Pending, PassError> {
        while let Some((position, block)) = self.ready(&pending, level) {
            pending.targets.remove(position);
            let flag = self.flags.remove(&Target::Block(block));
            let guard = flag
                .filter(|_| !pending.targets.is_empty())
                .map(|flag| self.graph.builder.read_register(flag, Type::BOOL));
            flag.into_iter().for_each(|flag| self.release(flag));
            let Some(guard) = guard else {
                pending = self.block_or_loop(block, level)?;
                continue;
            };
            self.graph.builder.open(std::iter::empty());
            let inner = self.block_or_loop(block, level.nested())?;
            pending.merge(self.finish(inner, level.nested())?);
            let sides = [self.graph.builder.close(&[]), self.graph.builder.empty_region()];
            self.graph.builder.branch(guard, sides);
        }
        Ok(pending)
    }

    /// Of the blocks whose jumps are all pending here, the one that comes first in the guest's code.
    fn ready(&self, pending: &Pending, level: Level) -> Option<(usize, BlockId)> {
        let ready = pending.targets.iter().enumerate().filter_map(|(position, &(target, jumps))| match target {
            Target::Block(block) if jumps == self.jumps[block] && self.loops.around(block) == level.innermost_loop => {
                Some((position, block))
            }
            _ => None,
        });
        ready
            .filter(|_| level.is_body || level.depth < PREFERRED_NESTING)
            .min_by_key(|&(_, block)| self.graph.blocks[block].address)
    }

    /// Completes a region, with a flag set in each lane that has somewhere to go.
    fn finish(&mut self, pending: Pending, level: Level) -> Result<Pending, PassError> {
        let mut pending = self.sequence(pending, level)?;
        if std::mem::take(&mut pending.is_unflagged) && pending.targets[0].0 != Target::Exit {
            let flag = self.flag(pending.targets[0].0)?;
            self.graph.builder.set_register(flag, Type::BOOL, 1);
        }
        Ok(pending)
    }

    fn flag(&mut self, target: Target) -> Result<u16, PassError> {
        if let Some(&flag) = self.flags.get(&target) {
            return Ok(flag);
        }
        let flag = self.free_flags.pop().map_or_else(|| self.graph.new_register(), Ok)?;
        self.flags.insert(target, flag);
        Ok(flag)
    }

    fn release(&mut self, flag: u16) {
        self.graph.builder.set_register(flag, Type::BOOL, 0);
        self.free_flags.push(flag);
    }

    fn block_or_loop(&mut self, block: BlockId, level: Level) -> Result<Pending, PassError> {
        if !self.loops.is_header(block) {
            return self.block(block, level);
        }
        let level = Level { innermost_loop: Some(block), depth: level.depth + 1, is_body: true };
        self.graph.builder.open(std::iter::empty());
        let pending = self.block(block, level)?;
        let mut pending = self.finish(pending, level)?;

        // A lane that starts a turn has no flag set. Saying so keeps flags from being carried round the loop.
        let body = self.graph.builder.region;
        let ops = std::mem::take(&mut self.graph.builder.function[body].ops);
        for flag in pending.targets.iter().filter_map(|(target, _)| self.flags.get(target)).chain(&self.free_flags) {
            self.graph.builder.set_register(*flag, Type::BOOL, 0);
        }
        self.graph.builder.function[body].ops.extend(ops);

        pending.targets.retain(|known| known.0 != Target::Repeat(block));
        let flag = self.flags.remove(&Target::Repeat(block)).expect("a loop has a back edge");
        let again = self.graph.builder.read_register(flag, Type::BOOL);
        let body = self.graph.builder.close(&[again]);
        self.graph.builder.repeat(&[], body);
        self.release(flag);
        Ok(pending)
    }

    fn block(&mut self, id: BlockId, level: Level) -> Result<Pending, PassError> {
        let (block, builder) = (&self.graph.blocks[id], &mut self.graph.builder);
        let mut ops = std::mem::take(&mut builder.function[block.ops].ops);
        builder.address = ops.last().map_or(block.address, |&last| builder.function[last].address);
        builder.function[builder.region].ops.append(&mut ops);

        let jump =
            |to| Pending::jump(if self.loops.is_back_edge(id, to) { Target::Repeat(to) } else { Target::Block(to) });
        let (condition, arms) = match (block.condition, &block.successors[..]) {
            (Some(condition), &[yes, no]) => (condition, [jump(yes), jump(no)]),
            (_, successors) => return Ok(successors.first().map_or(Pending::jump(Target::Exit), |&to| jump(to))),
        };
        let address = builder.address;
        let mut pending = Pending::default();
        let mut sides = [builder.region; 2];
        for (arm, side) in arms.into_iter().zip(&mut sides) {
            self.graph.builder.open(std::iter::empty());
            pending.merge(self.finish(arm, level.nested())?);
            *side = self.graph.builder.close(&[]);
        }
        self.graph.builder.address = address;
        self.graph.builder.branch(condition, sides);
        Ok(pending)
    }
}
