//! An instance of a rule: a host, and a type, attribute or constant for everything that its pattern leaves open.

pub mod brink;
mod hosts;
pub mod numbers;
mod search;
mod trace;

pub use hosts::{Host, WINDOW_BYTES};
pub use search::draw;
pub use trace::Trace;

use relane_ir::{Facts, OpId, Shape, Term, Type};
use relane_lang::{EvalError, Evaluator, NoValues, Rule, Sink, Spec, Terms};

#[derive(Clone)]
pub struct Instance<'a> {
    pub spec: &'a Spec,
    pub rule: &'a Rule,
    pub host: &'a Host,
    pub inputs: Vec<Input>,
    /// The type of the result.
    pub ty: Type,
    pub left: Node,
    /// For each slot of the rule.
    pub bindings: Vec<Node>,
}

/// An operand at a leaf of the pattern.
#[derive(Clone)]
pub struct Input {
    pub name: String,
    pub ty: Type,
    /// What the rule is told of it. They hold for each element.
    pub facts: Facts,
    /// Its bits, if the rule sees it as a constant.
    pub constant: Option<u64>,
}

#[derive(Clone)]
pub enum Node {
    Static(Term),
    Input(usize),
    List(Vec<Node>),
    Op { op: OpId, ty: Type, attributes: u64, operands: Vec<Node> },
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Side {
    Left,
    Right,
}

/// The scalars that a lane holds of a value.
pub fn elements(ty: Type) -> usize {
    match ty.shape() {
        Shape::Unit => 0,
        Shape::Matrix { rows, columns, .. } => usize::from(rows) * usize::from(columns) / 32,
        _ => ty.count() as usize,
    }
}

impl Instance<'_> {
    /// A term for each input, whose values are numbered by their position.
    pub fn terms(&self) -> Vec<Term> {
        let term = |(input, index): (&Input, u32)| {
            input.constant.map_or(Term::Value(input.ty, index), |bits| Term::constant(input.ty, bits))
        };
        self.inputs.iter().zip(0..).map(term).collect()
    }

    /// A guard that cannot be evaluated does not hold.
    pub fn guard_holds(&self) -> bool {
        self.guard().unwrap_or(false)
    }

    pub fn guard(&self) -> Result<bool, EvalError> {
        let Some(guard) = &self.rule.guard else { return Ok(true) };
        let terms = self.terms();
        let mut sink = Informed { sink: &mut NoValues, inputs: &self.inputs, terms: &terms };
        Evaluator::new(self.spec, &self.host.settings, &mut sink).holds(guard, &self.bound(&terms))
    }

    /// Emits one side, given a term for each input. Its effects happen where `predicate` holds.
    pub fn emit(
        &self,
        side: Side,
        sink: &mut dyn Sink,
        terms: &[Term],
        predicate: Option<&Term>,
    ) -> Result<Term, EvalError> {
        let mut sink = Informed { sink, inputs: &self.inputs, terms };
        let mut evaluator = Evaluator::new(self.spec, &self.host.settings, &mut sink);
        evaluator.under(predicate);
        match side {
            Side::Left => self.left.build(&mut evaluator, terms),
            Side::Right => evaluator.rewrite(&self.rule.result, &self.bound(terms), self.ty),
        }
    }

    fn bound(&self, terms: &[Term]) -> Vec<Term> {
        self.bindings.iter().map(|node| node.leaf(terms)).collect()
    }
}

impl Node {
    fn leaf(&self, terms: &[Term]) -> Term {
        match self {
            Self::Static(term) => term.clone(),
            Self::Input(index) => terms[*index].clone(),
            Self::List(items) => Term::list(items.iter().map(|item| item.leaf(terms))),
            Self::Op { .. } => unreachable!("a variable binds no op"),
        }
    }

    pub fn build(&self, evaluator: &mut Evaluator, terms: &[Term]) -> Result<Term, EvalError> {
        let Self::Op { op, ty, attributes, operands } = self else { return Ok(self.leaf(terms)) };
        let operands = operands.iter().map(|operand| operand.build(evaluator, terms)).collect::<Result<Terms, _>>()?;
        evaluator.build(*op, *ty, *attributes, &operands)
    }

    fn ops(&self) -> usize {
        let Self::Op { operands, .. } = self else { return 0 };
        1 + operands.iter().map(Self::ops).sum::<usize>()
    }
}

/// A sink that also knows the facts of the inputs.
struct Informed<'a> {
    sink: &'a mut dyn Sink,
    inputs: &'a [Input],
    terms: &'a [Term],
}

impl Sink for Informed<'_> {
    fn emit(&mut self, op: OpId, ty: Type, attributes: u64, operands: &[Term]) -> Result<Term, EvalError> {
        self.sink.emit(op, ty, attributes, operands)
    }

    fn begin_loop(&mut self, first: &[Term]) -> Result<Terms, EvalError> {
        self.sink.begin_loop(first)
    }

    fn end_loop(&mut self, first: &[Term], yielded: &[Term]) -> Result<Terms, EvalError> {
        self.sink.end_loop(first, yielded)
    }

    fn facts(&self, ty: Type, value: u32) -> Facts {
        let input = self.terms.iter().position(|term| *term == Term::Value(ty, value));
        input.map_or(Facts::unknown(ty), |index| self.inputs[index].facts)
    }
}
