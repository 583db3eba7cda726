//! What a run has learnt about each form of op, so that most rules are ruled out once and not for every op.
//!
//! A form is an op with its attributes, the types of its operands, and which of those are constants or the same.

use crate::Stage;
use relane_ir::{OpId, Term, Type};
use relane_lang::{OpSet, Relaxations, Rule, RuleKind, Spec};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;
use std::ops::Range;

pub(crate) struct Forms<'a> {
    spec: &'a Spec,
    stage: Stage<'a>,
    target: Option<u16>,
    allowed: Relaxations,
    known: FxHashMap<(OpId, u64, SmallVec<[u32; 4]>), Form>,
    pub candidates: Vec<Candidate>,
}

#[derive(Clone)]
pub(crate) struct Form {
    /// The op may stay at this stage.
    pub is_legal: bool,
    /// Its candidates: the `simplify` rules, and then the others.
    pub simplifying: Range<usize>,
    pub others: Range<usize>,
}

/// A rule that this run may use on some form.
#[derive(Clone, Copy)]
pub(crate) struct Candidate {
    /// An index into `Spec::rules`.
    pub rule: u16,
    pub operand_ops: OpSet,
    /// Whether it matches, once the form alone has been seen to decide that.
    pub verdict: Option<bool>,
}

impl<'a> Forms<'a> {
    pub fn new(spec: &'a Spec, stage: Stage<'a>, allowed: Relaxations) -> Self {
        let target = spec.targets().into_iter().position(|dialect| stage == Stage::Target(dialect));
        let known = FxHashMap::with_capacity_and_hasher(112, Default::default());
        Self { spec, stage, target: target.map(|index| index as u16), allowed, known, candidates: Vec::with_capacity(512) }
    }

    pub fn may_use(&self, rule: &Rule) -> bool {
        self.allowed.includes(rule.relaxes) && (rule.target.is_none() || rule.target == self.target)
    }

    pub fn is_legal(&self, op: OpId) -> bool {
        self.stage.admits(op, &self.spec.registry[op])
    }

    #[inline]
    pub fn of(&mut self, op: OpId, attributes: u64, operands: &[Term]) -> Form {
        let mut key = (op, attributes, SmallVec::new());
        operands.iter().for_each(|operand| key.2.push(outline(operand, operands)));
        self.known.get(&key).cloned().unwrap_or_else(|| {
            let form = self.first_met(op);
            self.known.insert(key, form.clone());
            form
        })
    }

    #[inline(never)]
    fn first_met(&mut self, op: OpId) -> Form {
        let (start, is_legal) = (self.candidates.len(), self.is_legal(op));
        let mut split = start;
        for &index in &self.spec.semantics(op).rules {
            let rule = &self.spec.rules[index as usize];
            if self.may_use(rule) && (!is_legal || rule.kind <= RuleKind::Rule) {
                self.candidates.push(Candidate { rule: index, operand_ops: rule.operand_ops, verdict: None });
                split += usize::from(rule.kind == RuleKind::Simplify);
            }
        }
        Form { is_legal, simplifying: start..split, others: split..self.candidates.len() }
    }
}

/// Operands beyond the first few are not told apart, so [`is_outlined`] must hold for a verdict to be kept.
#[inline]
fn outline(operand: &Term, all: &[Term]) -> u32 {
    let same = |other: &Term| match (operand, other) {
        (Term::Value(_, a), Term::Value(_, b)) => a == b,
        _ => operand == other,
    };
    let first = all.iter().take(MOST_OUTLINED).position(same).unwrap_or(0) as u32;
    let ty = operand.ty().unwrap_or(Type::UNIT).to_bits() as u32;
    ty | u32::from(operand.bits().is_some()) << Type::BITS | first << (Type::BITS + 1)
}

const MOST_OUTLINED: usize = 1 << (u32::BITS - Type::BITS - 1);

pub(crate) fn is_outlined(operands: &[Term]) -> bool {
    operands.len() <= MOST_OUTLINED
}
