//! The facts of a new value, from those of its operands.

use crate::graph::Graph;
use relane_ir::{Facts, OpId, Term, Type};
use relane_lang::{EvalError, Evaluator, Settings, Sink, Spec};
use smallvec::SmallVec;
use std::cell::Cell;

/// A sink that answers questions about classes, and takes no ops.
pub(crate) struct Known<'a> {
    graph: &'a Graph,
    pub was_asked: Cell<bool>,
}

impl<'a> Known<'a> {
    pub fn new(graph: &'a Graph) -> Self {
        Self { graph, was_asked: Cell::new(false) }
    }
}

impl Sink for Known<'_> {
    fn emit(&mut self, _: OpId, _: Type, _: u64, _: &[Term]) -> Result<Term, EvalError> {
        Err(EvalError::new("this must be static, but it needs an op"))
    }

    fn facts(&self, _: Type, value: u32) -> Facts {
        self.was_asked.set(true);
        self.graph[(value as usize).into()].facts
    }
}

/// A sink whose values are nothing but facts, to run a `means` on them.
struct Abstract<'a> {
    spec: &'a Spec,
    settings: &'a Settings,
    values: SmallVec<[Facts; 8]>,
    /// How many `means` have been entered. This ends a cycle of them.
    expansions: usize,
}

pub(crate) fn derive(
    spec: &Spec,
    settings: &Settings,
    graph: &Graph,
    op: OpId,
    ty: Type,
    attributes: u64,
    operands: &[Term],
) -> Result<Facts, EvalError> {
    if !ty.is_int() && ty != Type::BOOL {
        return Ok(Facts::unknown(ty));
    }
    let semantics = spec.semantics(op);
    if semantics.below.is_none() && semantics.multiple_of.is_none() {
        if let Some(primitive) = spec.registry[op].primitive {
            let mut facts = SmallVec::<[Facts; 3]>::new();
            operands.iter().for_each(|operand| facts.push(graph.facts(operand)));
            return Ok(Facts::of(primitive, operands.first().and_then(Term::ty).unwrap_or(ty), ty, &facts));
        }
        if !semantics.folds {
            return Ok(Facts::unknown(ty));
        }
    }
    let mut sink = Abstract { spec, settings, values: SmallVec::new(), expansions: 0 };
    let restate = |operand: &Term| match *operand {
        Term::Value(ty, value) => sink.value(ty, Known::new(graph).facts(ty, value)),
        ref constant => constant.clone(),
    };
    let operands: relane_lang::Terms = operands.iter().map(restate).collect();
    sink.derive(op, ty, attributes, &operands)
}

impl Abstract<'_> {
    fn value(&mut self, ty: Type, facts: Facts) -> Term {
        self.values.push(facts);
        Term::Value(ty, self.values.len() as u32 - 1)
    }

    fn of(&self, term: &Term) -> Facts {
        match *term {
            Term::Value(_, value) => self.values[value as usize],
            _ => Facts::constant(term.ty().unwrap_or(Type::UNIT), term.bits().unwrap_or(0)),
        }
    }

    fn derive(&mut self, op: OpId, ty: Type, attributes: u64, operands: &[Term]) -> Result<Facts, EvalError> {
        // Longer definitions seldom tell anything, and would cost more than they save.
        const MOST_VALUES: usize = 24;
        let (spec, settings) = (self.spec, self.settings);
        let (def, semantics) = (&spec.registry[op], spec.semantics(op));
        if let Some(below) = &semantics.below {
            let bound = match Evaluator::new(spec, settings, self).clause(below, op, attributes, operands)? {
                Term::Int(bound) => bound as u64,
                other => other.bits().unwrap_or(0),
            };
            return Ok(Facts::between(0, bound.wrapping_sub(1).min(ty.mask())));
        }
        if let Some(multiple_of) = &semantics.multiple_of {
            let factor = Evaluator::new(spec, settings, self).clause(multiple_of, op, attributes, operands)?;
            return Ok(Facts::aligned(
                ty,
                if let Term::Int(factor @ 1..) = factor { factor.trailing_zeros() } else { 0 },
            ));
        }
        if let Some(primitive) = def.primitive {
            let facts: SmallVec<[Facts; 3]> = operands.iter().map(|operand| self.of(operand)).collect();
            return Ok(Facts::of(primitive, operands.first().and_then(Term::ty).unwrap_or(ty), ty, &facts));
        }
        let is_integer = |operand: &Term| operand.ty().is_some_and(|ty| ty.is_int() || ty == Type::BOOL);
        if semantics.folds && self.values.len().max(self.expansions) < MOST_VALUES && operands.iter().all(is_integer) {
            self.expansions += 1;
            let result = Evaluator::new(spec, settings, self).expand(op, ty, attributes, operands);
            return Ok(result.map_or(Facts::unknown(ty), |result| self.of(&result)));
        }
        Ok(Facts::unknown(ty))
    }
}

impl Sink for Abstract<'_> {
    fn emit(&mut self, op: OpId, ty: Type, attributes: u64, operands: &[Term]) -> Result<Term, EvalError> {
        self.derive(op, ty, attributes, operands).map(|facts| self.value(ty, facts))
    }

    fn facts(&self, _: Type, value: u32) -> Facts {
        self.values[value as usize]
    }
}
