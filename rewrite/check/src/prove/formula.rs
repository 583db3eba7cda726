//! A graph of arithmetic primitives over unknown bits. Equal expressions are one node.

use relane_ir::{Arithmetic, Primitive, Type};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

/// Every node comes after its operands.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Node(pub usize);

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Definition {
    /// It holds its own node, to differ from every other.
    Unknown(Node),
    Constant(u64),
    Apply(Arithmetic, SmallVec<[Node; 3]>),
}

#[derive(Default)]
pub struct Formula {
    /// A node's type is `bool` or an integer: a float is its bits.
    nodes: Vec<(Type, Definition)>,
    known: FxHashMap<(Type, Definition), Node>,
}

fn word(ty: Type) -> Type {
    Type::uint(ty.width()).unwrap_or(Type::BOOL)
}

pub fn commutes(primitive: Primitive) -> bool {
    use Primitive::*;
    matches!(primitive, Add | Mul | And | Or | Xor | Eq | FAdd | FMul | Fma | FEq)
}

impl Formula {
    fn node(&mut self, ty: Type, definition: Definition) -> Node {
        *self.known.entry((word(ty), definition)).or_insert_with_key(|key| {
            self.nodes.push(key.clone());
            Node(self.nodes.len() - 1)
        })
    }

    pub fn unknown(&mut self, ty: Type) -> Node {
        self.node(ty, Definition::Unknown(Node(self.nodes.len())))
    }

    pub fn constant(&mut self, ty: Type, bits: u64) -> Node {
        self.node(ty, Definition::Constant(bits & ty.mask()))
    }

    pub fn truth(&mut self, holds: bool) -> Node {
        self.constant(Type::BOOL, holds.into())
    }

    pub fn ty(&self, node: Node) -> Type {
        self.nodes[node.0].0
    }

    pub fn definition(&self, node: Node) -> &Definition {
        &self.nodes[node.0].1
    }

    pub fn bits(&self, node: Node) -> Option<u64> {
        if let Definition::Constant(bits) = *self.definition(node) { Some(bits) } else { None }
    }

    pub fn apply(&mut self, mut op: Arithmetic, operands: &[Node]) -> Node {
        use Primitive::*;
        if operands.iter().all(|&operand| self.bits(operand).is_some()) {
            let bits = std::array::from_fn(|index| operands.get(index).and_then(|&node| self.bits(node)).unwrap_or(0));
            return self.constant(op.result, op.evaluate(bits));
        }
        let mut operands = SmallVec::<[Node; 3]>::from_slice(operands);
        if commutes(op.primitive) {
            operands[..2].sort_by_key(|&node| (self.bits(node).is_some(), node));
        }
        let (ones, second) = (Some(op.operand.mask()), operands.get(1).and_then(|&node| self.bits(node)));
        match (op.primitive, &operands[..]) {
            (Bitcast, &[x]) => return x,
            (ZExt | SExt | Trunc, &[x]) if op.operand == op.result => return x,
            (Select, &[_, yes, no]) if yes == no => return yes,
            (Select, &[condition, yes, no]) => match self.bits(condition) {
                Some(holds) => return if holds != 0 { yes } else { no },
                None => op.result = word(op.result),
            },
            (And, &[a, b]) if second == ones || a == b => return a,
            (Or, &[a, b]) if second == Some(0) || a == b => return a,
            (And, &[_, b]) if second == Some(0) => return b,
            (Or, &[_, b]) if second == ones => return b,
            (Xor, &[a, b]) if a == b => return self.constant(op.result, 0),
            (Eq, &[a, b]) if a == b => return self.truth(true),
            _ => {}
        }
        self.node(op.result, Definition::Apply(op, operands))
    }

    /// An integer primitive whose result has the type of its first operand, or is a comparison.
    pub fn op(&mut self, primitive: Primitive, operands: &[Node]) -> Node {
        let operand = self.ty(operands[0]);
        let result = match primitive {
            Primitive::Eq | Primitive::ULt => Type::BOOL,
            Primitive::Select => self.ty(operands[1]),
            _ => operand,
        };
        self.apply(Arithmetic { primitive, operand, result, fields: [0; 3] }, operands)
    }

    /// The same, with a constant of the first operand's type as the second.
    pub fn op_with(&mut self, primitive: Primitive, operand: Node, bits: u64) -> Node {
        let constant = self.constant(self.ty(operand), bits);
        self.op(primitive, &[operand, constant])
    }

    /// Truncates or zero-extends.
    pub fn resize(&mut self, x: Node, result: Type) -> Node {
        let operand = self.ty(x);
        let primitive = if result.width() > operand.width() { Primitive::ZExt } else { Primitive::Trunc };
        self.apply(Arithmetic { primitive, operand, result, fields: [0; 3] }, &[x])
    }

    pub fn not(&mut self, x: Node) -> Node {
        self.op(Primitive::Not, &[x])
    }

    pub fn and(&mut self, a: Node, b: Node) -> Node {
        self.op(Primitive::And, &[a, b])
    }

    pub fn or(&mut self, a: Node, b: Node) -> Node {
        self.op(Primitive::Or, &[a, b])
    }

    pub fn equal(&mut self, a: Node, b: Node) -> Node {
        self.op(Primitive::Eq, &[a, b])
    }

    pub fn select(&mut self, condition: Node, yes: Node, no: Node) -> Node {
        self.op(Primitive::Select, &[condition, yes, no])
    }

    pub fn is_nonzero(&mut self, x: Node) -> Node {
        let is_zero = self.op_with(Primitive::Eq, x, 0);
        self.not(is_zero)
    }

    /// All the bits of `ty` where `condition` holds, and none elsewhere.
    pub fn mask(&mut self, condition: Node, ty: Type) -> Node {
        let (all, none) = (self.constant(ty, u64::MAX), self.constant(ty, 0));
        self.select(condition, all, none)
    }

    /// The nodes that `root` depends on, in order, and itself.
    pub fn cone(&self, root: Node) -> Vec<Node> {
        let mut needed = vec![false; root.0 + 1];
        needed[root.0] = true;
        for index in (0..=root.0).rev() {
            if let (true, Definition::Apply(_, operands)) = (needed[index], &self.nodes[index].1) {
                operands.iter().for_each(|operand| needed[operand.0] = true);
            }
        }
        (0..=root.0).filter(|&index| needed[index]).map(Node).collect()
    }

    /// The bits of every node, by the interpreter's own arithmetic. An unknown that is not given is zero.
    pub fn evaluate(&self, given: &[(Node, u64)]) -> Vec<u64> {
        let mut values = Vec::with_capacity(self.nodes.len());
        for (ty, definition) in &self.nodes {
            values.push(match definition {
                Definition::Unknown(node) => given.iter().find(|x| x.0 == *node).map_or(0, |x| x.1 & ty.mask()),
                Definition::Constant(bits) => *bits,
                Definition::Apply(op, operands) => {
                    op.evaluate(std::array::from_fn(|index| operands.get(index).map_or(0, |node| values[node.0])))
                }
            });
        }
        values
    }
}
