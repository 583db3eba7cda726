//! Finds the loops, and changes the graph so that each has one header.

use super::graph::{BlockId, Graph};
use crate::PassError;
use petgraph::algo::kosaraju_scc;
use petgraph::graphmap::DiGraphMap;
use relane_ir::{MAX_NESTING, Type};
use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};

/// A loop is known by its header.
#[derive(Default)]
pub(super) struct Loops {
    /// The innermost loop of each block that is in one. A header is in its own loop.
    innermost: FxHashMap<BlockId, BlockId>,
    outer: FxHashMap<BlockId, Option<BlockId>>,
}

type Members = FxHashSet<BlockId>;

impl Loops {
    pub fn is_header(&self, block: BlockId) -> bool {
        self.outer.contains_key(&block)
    }

    /// The loop within which a jump forward to this block lands.
    pub fn around(&self, block: BlockId) -> Option<BlockId> {
        self.outer.get(&block).copied().unwrap_or_else(|| self.innermost.get(&block).copied())
    }

    pub fn is_back_edge(&self, from: BlockId, to: BlockId) -> bool {
        self.is_header(to) && self.nest(self.innermost.get(&from).copied()).any(|header| header == to)
    }

    fn nest(&self, innermost: Option<BlockId>) -> impl Iterator<Item = BlockId> {
        std::iter::successors(innermost, |header| self.outer[header])
    }
}

/// A strongly connected component is a loop. Without the edges to its header, its own components are its inner loops.
pub(super) fn find(graph: &mut Graph, lockstep: bool) -> Result<Loops, PassError> {
    let mut loops = Loops::default();
    let mut predecessors = Predecessors::of(graph);
    let mut pending = vec![(None, (0..graph.blocks.len()).collect::<Members>())];
    while let Some((outer, region)) = pending.pop() {
        if loops.nest(outer).count() > MAX_NESTING / 4 {
            return Err(PassError::Limit(format!("loops are nested more than {} deep", MAX_NESTING / 4)));
        }
        for mut members in cycles(graph, &region, outer) {
            let first_added = graph.blocks.len();
            let mut header = single_header(graph, &mut predecessors, &mut members)?;
            if !lockstep {
                header = separate_inner_loop(graph, &mut predecessors, &mut members, header);
                absorb_exits(graph, &predecessors, &mut members, |block| region.contains(&block));
            }
            loops.innermost.extend(
                outer.into_iter().flat_map(|outer| (first_added..graph.blocks.len()).map(move |added| (added, outer))),
            );
            loops.innermost.extend(members.iter().map(|&member| (member, header)));
            loops.outer.insert(header, outer);
            pending.push((Some(header), members));
        }
    }
    Ok(loops)
}

/// With an entry for each edge.
struct Predecessors(Vec<Vec<BlockId>>);

impl Predecessors {
    fn of(graph: &Graph) -> Self {
        let mut predecessors = Self(Vec::new());
        predecessors.note_added(graph);
        predecessors
    }

    /// Notes the edges of the blocks that were added since the last call.
    fn note_added(&mut self, graph: &Graph) {
        let known = self.0.len();
        self.0.resize(graph.blocks.len(), Vec::new());
        for (from, block) in graph.blocks.iter().enumerate().skip(known) {
            block.successors.iter().for_each(|&to| self.0[to].push(from));
        }
    }

    fn redirect(&mut self, graph: &mut Graph, from: BlockId, old: BlockId, new: BlockId) {
        self.note_added(graph);
        self.0[old].retain(|&predecessor| predecessor != from);
        for successor in graph.blocks[from].successors.iter_mut().filter(|successor| **successor == old) {
            *successor = new;
            self.0[new].push(from);
        }
    }
}

fn sorted(members: &Members) -> Vec<BlockId> {
    let mut blocks: Vec<_> = members.iter().copied().collect();
    blocks.sort_unstable();
    blocks
}

fn cycles(graph: &Graph, region: &Members, header: Option<BlockId>) -> Vec<Members> {
    let edges =
        sorted(region).into_iter().flat_map(|from| graph.blocks[from].successors.iter().map(move |&to| (from, to)));
    let inner = DiGraphMap::<BlockId, (), FxBuildHasher>::from_edges(
        edges.filter(|&(_, to)| region.contains(&to) && Some(to) != header),
    );
    let components = kosaraju_scc(&inner).into_iter();
    components
        .filter(|blocks| blocks.len() > 1 || inner.contains_edge(blocks[0], blocks[0]))
        .map(Members::from_iter)
        .collect()
}

/// A loop with several entries gets a header that goes on to the one that a register names.
fn single_header(
    graph: &mut Graph,
    predecessors: &mut Predecessors,
    members: &mut Members,
) -> Result<BlockId, PassError> {
    let mut entries = sorted(members);
    entries.retain(|&block| predecessors.0[block].iter().any(|from| !members.contains(from)));
    if let [header] = entries[..] {
        return Ok(header);
    }
    let (register, address) = (graph.new_register()?, graph.blocks[entries[0]].address);
    let jumps: Vec<Vec<BlockId>> = entries.iter().map(|&entry| predecessors.0[entry].clone()).collect();
    let cases: Vec<_> = (0..).zip(entries).collect();
    let first_added = graph.blocks.len();
    let header = graph.dispatch(address, register, &cases);
    members.extend(first_added..graph.blocks.len());
    for (&(number, entry), sources) in cases.iter().zip(jumps) {
        for from in sorted(&sources.into_iter().collect()) {
            let setter = graph.add(address, &[header]);
            graph.builder.set_register(register, Type::U32, number.into());
            predecessors.redirect(graph, from, entry, setter);
            members.extend(members.contains(&from).then_some(setter));
        }
    }
    Ok(header)
}

/// Two loops may share a header. If lanes converge on some ways round and not on others, those that converge must
/// wait until the rest have finished their turns: the rest are an inner loop.
fn separate_inner_loop(
    graph: &mut Graph,
    predecessors: &mut Predecessors,
    members: &mut Members,
    header: BlockId,
) -> BlockId {
    let (mut unconverged, mut pending) = (Members::default(), vec![header]);
    while let Some(block) = pending.pop() {
        if members.contains(&block) && !graph.blocks[block].does.converges && unconverged.insert(block) {
            pending.extend(&graph.blocks[block].successors);
        }
    }
    let (inner, outer): (Vec<_>, Vec<_>) =
        predecessors.0[header].iter().copied().partition(|from| unconverged.contains(from));
    if inner.is_empty() || !outer.iter().any(|from| members.contains(from)) {
        return header;
    }
    let outer_header = graph.add(graph.blocks[header].address, &[header]);
    outer.into_iter().for_each(|from| predecessors.redirect(graph, from, header, outer_header));
    members.insert(outer_header);
    outer_header
}

/// A lane that leaves a loop runs on at once until it converges, while structured code would wait for the loop to
/// end. The blocks for which that matters join the loop: those that see their lanes, and those that may release the
/// lanes that still spin.
fn absorb_exits(graph: &Graph, predecessors: &Predecessors, members: &mut Members, may_join: impl Fn(BlockId) -> bool) {
    let spins = members.iter().any(|&member| graph.blocks[member].does.polls);
    let mut reached = members.clone();
    let mut candidates = Vec::new();
    let mut pending: Vec<_> =
        sorted(members).into_iter().flat_map(|member| graph.blocks[member].successors.clone()).collect();
    while let Some(block) = pending.pop() {
        let only_from_loop = predecessors.0[block].iter().all(|from| reached.contains(from));
        if may_join(block) && !graph.blocks[block].does.converges && only_from_loop && reached.insert(block) {
            candidates.push(block);
            pending.extend(&graph.blocks[block].successors);
        }
    }
    let mut absorbed = Members::default();
    for &block in candidates.iter().rev() {
        let does = graph.blocks[block].does;
        if does.sees_lanes
            || spins && does.writes
            || graph.blocks[block].successors.iter().any(|next| absorbed.contains(next))
        {
            absorbed.insert(block);
        }
    }
    members.extend(absorbed);
}
