//! What a run has learnt about each form of op, so that most rules are ruled out once and not for every op.
//!
//! A form is an op with its attributes, the types of its operands, and which of those are constants or the same.

use crate::Stage;
use relane_ir::{OpId, Term, Type};
use relane_lang::{OpSet, Recipe, Relaxations, Rule, RuleKind, Spec};
use rustc_hash::FxHashMap;
use std::ops::Range;
use std::rc::Rc;

pub(crate) struct Forms<'a> {
    spec: &'a Spec,
    stage: Stage<'a>,
    target: Option<u16>,
    allowed: Relaxations,
    known: FxHashMap<(u64, u64, u64), Form>,
    pub candidates: Vec<Candidate>,
    /// For each candidate that always matches: how to build its result from the operands, if that is always alike.
    recipes: Vec<Option<Rc<Recipe>>>,
}

#[derive(Clone, Copy)]
pub(crate) struct Form {
    /// The op may stay at this stage.
    pub is_legal: bool,
    /// Its candidates: so many `simplify` rules from the first on, and then the others.
    first: u32,
    simplifying: u16,
    count: u16,
}

/// A rule that this run may use on some form.
#[derive(Clone, Copy)]
pub(crate) struct Candidate {
    /// An index into `Spec::rules`.
    pub rule: u16,
    pub operand_ops: OpSet,
    /// Whether it matches, once the form alone has been seen to decide that.
    pub verdict: Option<bool>,
    /// How often it has matched, as far as a byte counts.
    pub matches: u8,
}

/// The rules that may match an op.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Ways {
    None,
    /// This candidate does, and no other would be tried.
    One(usize),
    Unknown,
}

impl Form {
    pub fn without_rules(self) -> Self {
        Self { simplifying: 0, count: 0, ..self }
    }

    pub fn simplifying(self) -> Range<usize> {
        self.first as usize..self.first as usize + usize::from(self.simplifying)
    }

    pub fn others(self) -> Range<usize> {
        self.simplifying().end..self.first as usize + usize::from(self.count)
    }
}

impl Candidate {
    #[inline(always)]
    pub fn may_match(&self, present: OpSet) -> bool {
        present.may_include(self.operand_ops) && self.verdict != Some(false)
    }
}

impl<'a> Forms<'a> {
    pub fn new(spec: &'a Spec, stage: Stage<'a>, allowed: Relaxations) -> Self {
        let target = spec.targets().into_iter().position(|dialect| stage == Stage::Target(dialect));
        let known = FxHashMap::with_capacity_and_hasher(112, Default::default());
        Self {
            spec,
            stage,
            target: target.map(|index| index as u16),
            allowed,
            known,
            candidates: Vec::with_capacity(512),
            recipes: Vec::new(),
        }
    }

    pub fn may_use(&self, rule: &Rule) -> bool {
        self.allowed.includes(rule.relaxes) && (rule.target.is_none() || rule.target == self.target)
    }

    pub fn is_legal(&self, op: OpId) -> bool {
        self.stage.admits(op, &self.spec.registry[op])
    }

    #[inline(always)]
    pub fn of(&mut self, op: OpId, attributes: u64, operands: &[Term]) -> Form {
        let [a, b, c] = match operands {
            [a] => [outline(a), 0, 0],
            [a, b] => [outline(a), outline(b) | u64::from(same(a, b)), 0],
            [a, b, c] => [
                outline(a) | u64::from(same(a, c)),
                outline(b) | u64::from(same(a, b)),
                outline(c) | u64::from(same(b, c)),
            ],
            _ => [0; 3],
        };
        let key = (attributes, u64::from(op.0) << 32 | a, b << 32 | c);
        self.known.get(&key).copied().unwrap_or_else(|| {
            let form = self.first_met(op);
            self.known.insert(key, form);
            form
        })
    }

    pub fn recipe(&self, candidate: usize) -> Option<&Rc<Recipe>> {
        self.recipes.get(candidate)?.as_ref()
    }

    pub fn keep_recipe(&mut self, candidate: usize, recipe: Option<Recipe>) {
        self.recipes.resize(self.candidates.len(), None);
        self.recipes[candidate] = recipe.map(Rc::new);
    }

    /// For an op whose operands' classes have the ops `present`.
    #[inline]
    pub fn ways(&self, form: Form, present: OpSet) -> Ways {
        let all = form.simplifying().start..form.others().end;
        let mut hopeful = self.candidates[all.clone()].iter().zip(all).filter(|(known, _)| known.may_match(present));
        let Some((first, index)) = hopeful.next() else { return Ways::None };
        let is_fallback = |(next, _): (&Candidate, _)| self.spec.rules[next.rule as usize].kind == RuleKind::Fallback;
        let mut is_alone = || index < form.others().start || !form.is_legal && hopeful.next().is_none_or(is_fallback);
        if first.verdict == Some(true) && is_alone() { Ways::One(index) } else { Ways::Unknown }
    }

    #[inline(never)]
    fn first_met(&mut self, op: OpId) -> Form {
        let (start, is_legal) = (self.candidates.len(), self.is_legal(op));
        let mut simplifying = 0;
        for &index in &self.spec.semantics(op).rules {
            let rule = &self.spec.rules[index as usize];
            if self.may_use(rule) && (!is_legal || rule.kind <= RuleKind::Rule) {
                self.candidates.push(Candidate {
                    rule: index,
                    operand_ops: rule.operand_ops,
                    verdict: None,
                    matches: 0,
                });
                simplifying += u16::from(rule.kind == RuleKind::Simplify);
            }
        }
        Form { is_legal, first: start as u32, simplifying, count: (self.candidates.len() - start) as u16 }
    }
}

/// Never 0, and its lowest bit is free.
#[inline(always)]
fn outline(operand: &Term) -> u64 {
    match *operand {
        Term::Value(ty, _) => ty.to_bits() << 3 | 4,
        _ => operand.ty().unwrap_or(Type::UNIT).to_bits() << 3 | 6,
    }
}

#[inline(always)]
fn same(a: &Term, b: &Term) -> bool {
    match (a, b) {
        (Term::Value(_, a), Term::Value(_, b)) => a == b,
        (Term::Value(..), _) | (_, Term::Value(..)) => false,
        _ => a == b,
    }
}

/// The forms of ops with more operands are not told apart, so no verdict is kept for them.
pub(crate) fn is_outlined(operands: &[Term]) -> bool {
    (1..=3).contains(&operands.len())
}
