//! The e-graph, and what is kept beside each class.

use egg::{EGraph, Id, Language};
use relane_ir::{Facts, OpId, Term, Type};
use relane_lang::{EvalError, OpSet, Relaxations};
use relane_specs::gpu;
use rustc_hash::FxHashMap;
use smallvec::SmallVec;
use std::hash::{Hash, Hasher};

pub(crate) type Ids = SmallVec<[Id; 4]>;

/// A region of the skeleton.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Scope(pub u32);

/// egg keeps three copies of each, so it is small and owns nothing.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Node {
    pub op: OpId,
    pub ty: Type,
    pub attributes: u64,
    /// For a convergent op, the region whose lanes take part. It acts as a mask operand: such ops are pure, but
    /// merge and cancel only within a region.
    pub lanes: Scope,
    count: u16,
    /// If there are more, the first is an index into `Graph::long_lists`.
    operands: [Id; FEW],
}

const FEW: usize = 3;

impl Scope {
    /// The lanes of an op that is not convergent.
    pub const ANY: Self = Self(u32::MAX);
}

/// The op of a node that stands for a value from the skeleton.
pub(crate) const LEAF: OpId = gpu::YIELD;

pub(crate) struct Class {
    pub ty: Type,
    pub facts: Facts,
    pub is_constant: bool,
    /// Those of its members, and of their operands.
    pub ops: OpSet,
    /// The member to extract, as an index into the graph's nodes; or why none is legal.
    pub best: Result<Id, Option<EvalError>>,
    /// The class to use in place of this one.
    pub replacement: Option<Id>,
    /// The last leaf that the class depends on. Wherever that is visible, so are the others.
    pub latest_leaf: Option<Id>,
    /// It depends on no leaf and on no other lane, so it is the same wherever it is computed.
    pub is_invariant: bool,
    /// Where the value is computed.
    pub home: Scope,
    /// What a user would save by not needing this value. Only values of the source program have it.
    pub saving: Option<u64>,
    pub relaxed: Relaxations,
    /// The first of its members that egg does not hold, as an index into `Graph::aliases`.
    aliases: Option<u32>,
}

#[derive(Default)]
pub(crate) struct Graph {
    egraph: EGraph<Node, ()>,
    /// Indexed by id. Only a canonical id's entry is current.
    classes: Vec<Class>,
    /// Ops that were lowered without a choice, each with the next of its class.
    aliases: Vec<(Node, Option<u32>)>,
    long_lists: Vec<Ids>,
    known_lists: FxHashMap<Ids, Id>,
    /// A quicker way to their classes than through egg.
    constants: FxHashMap<(Type, u64), Id>,
}

impl Hash for Node {
    #[inline]
    fn hash<H: Hasher>(&self, state: &mut H) {
        let [a, b, c] = self.operands.map(|operand| usize::from(operand) as u64);
        state.write_u64(self.ty.to_bits() << 16 ^ u64::from(self.op.0) ^ c << 40);
        state.write_u64(self.attributes ^ u64::from(self.lanes.0) << 32);
        state.write_u64(a << 32 | b);
    }
}

/// egg is shown no children. It would only list each class's users for a rebuild, which is never needed here.
impl Language for Node {
    type Discriminant = OpId;

    fn discriminant(&self) -> OpId {
        self.op
    }

    fn matches(&self, other: &Self) -> bool {
        self == other
    }

    fn children(&self) -> &[Id] {
        &[]
    }

    fn children_mut(&mut self) -> &mut [Id] {
        &mut []
    }
}

impl Graph {
    pub fn with_room(classes: usize) -> Self {
        Self { classes: Vec::with_capacity(classes), ..Self::default() }
    }

    /// The operands must be canonical.
    #[inline]
    pub fn new_node(&mut self, op: OpId, ty: Type, attributes: u64, lanes: Scope, given: &[Id]) -> Node {
        let none = Id::from(0);
        let operands = match *given {
            [] => [none; FEW],
            [a] => [a, none, none],
            [a, b] => [a, b, none],
            [a, b, c] => [a, b, c],
            _ => [self.long_list(given), none, none],
        };
        Node { op, ty, attributes, lanes, count: given.len().min(FEW + 1) as u16, operands }
    }

    fn long_list(&mut self, operands: &[Id]) -> Id {
        *self.known_lists.entry(Ids::from_slice(operands)).or_insert_with_key(|list| {
            self.long_lists.push(list.clone());
            Id::from(self.long_lists.len() - 1)
        })
    }

    #[inline]
    pub fn operands<'a>(&'a self, node: &'a Node) -> &'a [Id] {
        node.operands.get(..node.count.into()).unwrap_or_else(|| &self.long_lists[usize::from(node.operands[0])])
    }

    /// Gives the node's class, and whether it is new. A new class has no legal member yet. `ops` are the node's.
    #[inline]
    pub fn add(&mut self, node: Node, ops: OpSet, home: Scope) -> (Id, bool) {
        let (ty, id) = (node.ty, self.egraph.add(node));
        let is_new = usize::from(id) == self.classes.len();
        if is_new {
            let (mut latest_leaf, mut is_invariant) = (None, node.op != LEAF && node.lanes == Scope::ANY);
            for operand in self.operands(&node).iter().map(|&operand| &self[operand]) {
                (latest_leaf, is_invariant) =
                    (latest_leaf.max(operand.latest_leaf), is_invariant && operand.is_invariant);
            }
            let (facts, relaxed) = (Facts::unknown(ty), Relaxations::NONE);
            self.classes.push(Class {
                ty,
                facts,
                is_constant: false,
                ops,
                best: Err(None),
                replacement: None,
                latest_leaf,
                is_invariant,
                home,
                saving: None,
                relaxed,
                aliases: None,
            });
        }
        (id, is_new)
    }

    pub fn latest_leaf(&self, node: &Node) -> Option<Id> {
        self.operands(node).iter().filter_map(|&operand| self[operand].latest_leaf).max()
    }

    pub fn constant(&mut self, ty: Type, bits: u64) -> Id {
        if let Some(&id) = self.constants.get(&(ty, bits)) {
            return id;
        }
        let node = self.new_node(gpu::CONSTANT, ty, bits, Scope::ANY, &[]);
        let (id, _) = self.add(node, OpSet::CONSTANT, Scope(0));
        let class = &mut self[id];
        (class.facts, class.is_constant, class.best, class.saving) = (Facts::constant(ty, bits), true, Ok(id), Some(0));
        self.constants.insert((ty, bits), id);
        id
    }

    pub fn leaf(&mut self, ty: Type, home: Scope) -> Id {
        let node = self.new_node(LEAF, ty, self.classes.len() as u64, Scope::ANY, &[]);
        let (id, _) = self.add(node, OpSet::default(), home);
        let class = &mut self[id];
        (class.best, class.latest_leaf, class.saving) = (Ok(id), Some(id), Some(0));
        id
    }

    /// Merges `other` into the class of `kept`, whose choice of member stands.
    pub fn merge(&mut self, kept: Id, other: Id) -> Id {
        let (kept, other) = (self.find(kept), self.find(other));
        let (facts, ops) = (self[kept].facts.and(self[other].facts), self[kept].ops | self[other].ops);
        let (own, others) = (self[kept].aliases, self[other].aliases.filter(|_| kept != other));
        match self.alias_indices(own).last() {
            Some(last) => self.aliases[last].1 = others,
            None => self[kept].aliases = others,
        }
        self.egraph.union(kept, other);
        let root = self.find(kept);
        if root != kept {
            self.classes.swap(root.into(), kept.into());
        }
        (self[root].facts, self[root].ops) = (facts, ops);
        root
    }

    /// Lets patterns see a node in a class. That spares it a class of its own, but adding it again will not find it.
    pub fn alias(&mut self, id: Id, node: Node, ops: OpSet, facts: Facts) {
        let index = self.aliases.len() as u32;
        let class = &mut self[id];
        (class.facts, class.ops) = (class.facts.and(facts), class.ops | ops);
        let next = class.aliases.replace(index);
        self.aliases.push((node, next));
    }

    fn alias_indices(&self, first: Option<u32>) -> impl Iterator<Item = usize> {
        std::iter::successors(first, |&index| self.aliases[index as usize].1).map(|index| index as usize)
    }

    pub fn find(&self, id: Id) -> Id {
        self.egraph.find(id)
    }

    /// A bound on ids.
    pub fn size(&self) -> usize {
        self.classes.len()
    }

    /// The node whose insertion made this id.
    pub fn node(&self, id: Id) -> &Node {
        self.egraph.id_to_node(id)
    }

    pub fn members(&self, id: Id) -> impl Iterator<Item = &Node> {
        let aliases = self.alias_indices(self[id].aliases).map(|index| &self.aliases[index].0);
        self.egraph[id].nodes.iter().chain(aliases)
    }

    pub fn best(&self, id: Id) -> Option<&Node> {
        self[id].best.as_ref().ok().map(|&best| self.node(best))
    }

    #[inline]
    pub fn term(&self, id: Id) -> Term {
        let id = self.find(id);
        let class = &self.classes[usize::from(id)];
        if class.is_constant {
            Term::constant(class.ty, class.facts.least)
        } else {
            Term::Value(class.ty, usize::from(id) as u32)
        }
    }

    pub fn facts(&self, term: &Term) -> Facts {
        match *term {
            Term::Value(_, id) => self[Id::from(id as usize)].facts,
            _ => Facts::constant(term.ty().unwrap_or(Type::UNIT), term.bits().unwrap_or(0)),
        }
    }

    /// Those of the members of some values' and constants' classes.
    pub fn ops_of(&self, terms: &[Term]) -> OpSet {
        terms.iter().fold(OpSet::default(), |all, term| match *term {
            Term::Value(_, id) => all | self[Id::from(id as usize)].ops,
            _ => all | OpSet::CONSTANT,
        })
    }

    /// The class of a value or a constant.
    #[inline]
    pub fn class_of(&mut self, term: &Term) -> Id {
        match *term {
            Term::Value(_, id) => self.find(Id::from(id as usize)),
            Term::Const(ty, bits) => self.constant(ty, bits),
            Term::Bool(holds) => self.constant(Type::BOOL, holds.into()),
            _ => unreachable!("the evaluator emits only values and constants"),
        }
    }
}

impl std::ops::Index<Id> for Graph {
    type Output = Class;

    fn index(&self, id: Id) -> &Class {
        &self.classes[usize::from(self.find(id))]
    }
}

impl std::ops::IndexMut<Id> for Graph {
    fn index_mut(&mut self, id: Id) -> &mut Class {
        let id = self.find(id);
        &mut self.classes[usize::from(id)]
    }
}
