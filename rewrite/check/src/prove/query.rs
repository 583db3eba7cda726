//! The question whether a node of a formula can be true, as an SMT-LIB script.

use super::bits::infinity;
use super::formula::{Definition, Formula, Node, commutes};
use super::terms::{Meaning, has_bits, literal, meaning, nan};
use relane_ir::{Arithmetic, Primitive, Type};
use rustc_hash::FxHashMap;
use std::collections::BTreeSet;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Detail {
    /// Of a product, a quotient or a rounded result, only that equal operands give equal results. Many rules need no
    /// more, and a solver is slow to see it in two circuits.
    Outline,
    Exact,
}

pub struct Query {
    pub script: String,
    /// In the order of the values that the script asks for.
    pub unknowns: Vec<Node>,
    /// Whether an op is left without its meaning, which an exact query would give.
    pub is_outline: bool,
    pub has_approximation: bool,
}

impl Query {
    pub fn new(formula: &Formula, goal: Node, detail: Detail) -> Self {
        let mut query = Self { script: String::new(), unknowns: vec![], is_outline: false, has_approximation: false };
        let mut names = FxHashMap::<Node, String>::default();
        let mut costly = Vec::<(Arithmetic, Vec<String>, String)>::new();
        let mut lines = Vec::new();
        for (index, node) in formula.cone(goal).into_iter().enumerate() {
            let (mut name, ty) = (format!("n{index}"), formula.ty(node));
            let declaration = format!("(declare-const {name} (_ BitVec {}))", ty.width());
            match formula.definition(node) {
                Definition::Constant(bits) => name = literal(ty, *bits),
                Definition::Unknown(_) => {
                    lines.push(declaration);
                    query.unknowns.push(node);
                }
                Definition::Apply(op, operands) => {
                    let operands: Vec<&str> = operands.iter().map(|operand| names[operand].as_str()).collect();
                    match meaning(op, &operands) {
                        Meaning::Unknown => {
                            lines.push(declaration);
                            query.has_approximation = true;
                        }
                        _ if detail == Detail::Outline && is_costly(op) => {
                            lines.push(declaration);
                            lines.extend(by_zero(op, &operands, &name));
                            query.is_outline = true;
                        }
                        Meaning::Bits(term) => {
                            lines.push(format!("(define-fun {name} () (_ BitVec {}) {term})", ty.width()));
                        }
                        Meaning::Float(term) => {
                            lines.push(format!("{declaration}\n(assert {})", has_bits(op.result, &term, &name)));
                        }
                    }
                    if is_costly(op) {
                        let operands: Vec<_> = operands.iter().map(|bits| with_one_nan(op.operand, bits)).collect();
                        for (_, others, other) in costly.iter().filter(|earlier| earlier.0 == *op) {
                            let same = same_operands(op.primitive, &operands, others);
                            lines.push(format!("(assert (=> {same} (= {name} {other})))"));
                        }
                        costly.push((*op, operands, name.clone()));
                    }
                }
            }
            names.insert(node, name);
        }
        // Apart, an equation among them lets the solver replace an unknown before it builds any circuit.
        lines.extend(conjuncts(formula, goal).iter().map(|node| format!("(assert (= {} #b1))", names[node])));
        lines.push("(check-sat)".to_owned());
        if !query.unknowns.is_empty() {
            let asked: Vec<&str> = query.unknowns.iter().map(|node| names[node].as_str()).collect();
            lines.push(format!("(get-value ({}))", asked.join(" ")));
        }
        let logic = if lines.iter().any(|line| line.contains("to_fp")) { "QF_BVFP" } else { "QF_BV" };
        query.script = format!("(set-option :produce-models true)\n(set-logic {logic})\n{}\n", lines.join("\n"));
        query
    }
}

fn conjuncts(formula: &Formula, goal: Node) -> BTreeSet<Node> {
    let (mut waiting, mut found) = (BTreeSet::from([goal]), BTreeSet::new());
    while let Some(node) = waiting.pop_last() {
        match formula.definition(node) {
            Definition::Apply(op, operands) if op.primitive == Primitive::And => waiting.extend(operands),
            _ => found.extend([node]),
        }
    }
    found
}

fn is_costly(op: &Arithmetic) -> bool {
    use Primitive::*;
    op.result.is_float() || matches!(op.primitive, Mul | UDiv | URem | ToInt)
}

/// Even an outline knows what a division by zero gives.
fn by_zero(op: &Arithmetic, operands: &[&str], result: &str) -> Option<String> {
    let (Primitive::UDiv | Primitive::URem, &[dividend, divisor]) = (op.primitive, operands) else { return None };
    let zero = literal(op.operand, 0);
    let Meaning::Bits(term) = meaning(op, &[dividend, &zero]) else { return None };
    Some(format!("(assert (=> (= {divisor} {zero}) (= {result} {term})))"))
}

/// Arithmetic does not care which NaN it is given.
fn with_one_nan(ty: Type, bits: &str) -> String {
    if !ty.is_float() {
        return bits.to_owned();
    }
    let [infinity, magnitude] = [infinity(ty), ty.mask() >> 1].map(|bits| literal(ty, bits));
    format!("(ite (bvult {infinity} (bvand {bits} {magnitude})) {} {bits})", nan(ty))
}

fn same_operands(primitive: Primitive, these: &[String], those: &[String]) -> String {
    let in_order = |order: [usize; 3]| {
        let pairs: String = these.iter().zip(order).map(|(this, at)| format!(" (= {this} {})", those[at])).collect();
        format!("(and true{pairs})")
    };
    if commutes(primitive) {
        format!("(or {} {})", in_order([0, 1, 2]), in_order([1, 0, 2]))
    } else {
        in_order([0, 1, 2])
    }
}
