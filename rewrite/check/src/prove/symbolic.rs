//! A sink that expands every op through its `means` into a formula.
//!
//! Constants and facts are unknowns too. Where a rule tests one, or reads a setting, the sink makes a choice and
//! assumes it, so the evaluator sees a static answer just as it does in a translation.

use super::bits::Bits;
use super::choices::Choices;
use super::formula::{Formula, Node};
use relane_ir::{Arithmetic, OpId, Primitive, Term, Traits, Type};
use relane_lang::{Body, EvalError, Evaluator, Question, Settings, Sink, Spec};
use relane_specs::gpu;
use rustc_hash::FxHashMap;
use smallvec::{SmallVec, smallvec};

pub type Evaluated<T = Term> = Result<T, EvalError>;
/// Attributes that are unknown, by their positions among an op's parameters.
pub type Open = [(usize, Term)];
pub type Parts = SmallVec<[Bits; 1]>;

const DEEPEST_EXPANSION: u32 = 64;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Stage {
    Dynamic,
    /// A translation would know its bits.
    Constant,
    /// A static integer, which is signed and has no type. It stands as a `u64`, for the ops where that is the same.
    Number {
        /// It may have more than 32 bits, and so be negative.
        is_wide: bool,
    },
}

pub struct Symbolic<'a> {
    pub spec: &'a Spec,
    /// `Settings::open`.
    pub open: &'a Settings,
    pub choices: &'a mut Choices,
    pub formula: Formula,
    /// What the choices so far take to be true.
    pub assumed: Node,
    /// Whether a `forbidden` clause has held.
    pub forbidden: Node,
    /// Why a proof of this instance says too little about the rule.
    pub gap: Option<String>,
    /// What a counterexample shows, in order.
    pub shown: Vec<(String, Term)>,
    pub enumerates_numbers: bool,
    pub has_symbolic_number: bool,
    pub is_arithmetic: bool,
    pub has_floats: bool,
    /// Whether a float minimum or maximum was expanded.
    pub has_extremes: bool,
    /// Whether `flush`, and a selection that does as much, leave the denormals that `f32_denormals` is about.
    pub keeps_denormals: bool,
    pub values: Vec<(Parts, Stage)>,
    settings: FxHashMap<u16, Term>,
    pub answers: FxHashMap<(Question, usize), Term>,
    decided: FxHashMap<Node, bool>,
    depth: u32,
}

impl<'a> Symbolic<'a> {
    pub fn new(spec: &'a Spec, open: &'a Settings, choices: &'a mut Choices) -> Self {
        let mut formula = Formula::default();
        Self {
            spec,
            open,
            choices,
            assumed: formula.truth(true),
            forbidden: formula.truth(false),
            formula,
            gap: None,
            shown: Vec::new(),
            enumerates_numbers: false,
            has_symbolic_number: false,
            is_arithmetic: true,
            has_floats: false,
            has_extremes: false,
            keeps_denormals: false,
            values: Vec::new(),
            settings: FxHashMap::default(),
            answers: FxHashMap::default(),
            decided: FxHashMap::default(),
            depth: 0,
        }
    }

    pub fn evaluator(&mut self) -> Evaluator<'_> {
        Evaluator::new(self.spec, self.open, self)
    }

    pub fn scalar(&mut self, ty: Type, node: Node, stage: Stage) -> Term {
        let bits = self.formula.defined(node);
        self.value(ty, smallvec![bits], stage)
    }

    fn value(&mut self, ty: Type, parts: Parts, stage: Stage) -> Term {
        if let (Stage::Constant, &[Bits { value, undefined, .. }]) = (stage, &parts[..])
            && self.formula.bits(undefined) == Some(0)
        {
            match self.formula.bits(value) {
                Some(bits) => return Term::constant(ty, bits),
                None if ty == Type::BOOL && self.depth == 0 => return Term::Bool(self.decide(value)),
                None => {}
            }
        }
        self.values.push((parts, stage));
        Term::Value(ty, self.values.len() as u32 - 1)
    }

    fn decide(&mut self, condition: Node) -> bool {
        if let Some(bits) = self.formula.bits(condition) {
            return bits != 0;
        }
        let holds = *self.decided.entry(condition).or_insert_with(|| self.choices.choose(2) == 0);
        let assumption = if holds { condition } else { self.formula.not(condition) };
        self.assume(assumption);
        holds
    }

    pub fn assume(&mut self, condition: Node) {
        self.assumed = self.formula.and(self.assumed, condition);
    }

    /// The elements of a vector, or a scalar alone.
    pub fn parts(&mut self, term: &Term) -> Parts {
        if let Term::Value(_, index) = term {
            return self.values[*index as usize].0.clone();
        }
        let constant = self.formula.constant(term.ty().unwrap_or(Type::BOOL), term.bits().unwrap_or(0));
        smallvec![self.formula.defined(constant)]
    }

    fn stage(&self, term: &Term) -> Stage {
        if let Term::Value(_, index) = term { self.values[*index as usize].1 } else { Stage::Constant }
    }

    fn stands_for_number(&self, term: &Term) -> bool {
        matches!(self.stage(term), Stage::Number { .. })
    }

    fn result_stage(&self, op: OpId, ty: Type, operands: &[Term]) -> Evaluated<Stage> {
        let primitive = self.spec.registry[op].primitive;
        let stages = || operands.iter().map(|operand| self.stage(operand));
        let is_static = stages().all(|stage| stage != Stage::Dynamic);
        let Some(number) = stages().find(|stage| matches!(stage, Stage::Number { .. })) else {
            let folds = primitive.map_or(self.spec.semantics(op).folds, Primitive::is_arithmetic) && ty.is_scalar();
            return Ok(if is_static && folds { Stage::Constant } else { Stage::Dynamic });
        };
        match primitive {
            Some(Primitive::Eq) if is_static => Ok(Stage::Constant),
            Some(Primitive::And) if is_static => Ok(number),
            Some(Primitive::Shr) if is_static && number == (Stage::Number { is_wide: false }) => Ok(number),
            _ => Err(EvalError::new("a `number` must be static here")),
        }
    }

    fn beyond_arithmetic(&mut self, op: OpId) -> EvalError {
        self.is_arithmetic = false;
        EvalError::new(format!("`{}` is not arithmetic", self.spec.registry[op].name))
    }

    fn primitive(&mut self, op: OpId, ty: Type, attributes: u64, operands: &[Term]) -> Evaluated<Parts> {
        let def = &self.spec.registry[op];
        let parts: Vec<Parts> = operands.iter().map(|operand| self.parts(operand)).collect();
        match def.primitive {
            Some(Primitive::Pack) => Ok(parts.into_iter().flatten().collect()),
            Some(Primitive::Extract) => Ok(smallvec![parts[0][attributes as usize]]),
            Some(Primitive::Unspecified) if ty.is_scalar() => {
                let (value, undefined) = (self.formula.constant(ty, 0), self.formula.constant(ty, u64::MAX));
                Ok(smallvec![Bits { value, undefined, free: value }])
            }
            Some(primitive) if primitive.is_arithmetic() => {
                let operand = operands[0].ty().unwrap_or(Type::BOOL);
                let op = Arithmetic::new(primitive, operand, ty.element(), def.attribute_fields(attributes));
                // Only a selection takes vectors, and its condition serves every element.
                let element = |index: usize| {
                    let operands: Parts = parts.iter().map(|parts| parts[index % parts.len()]).collect();
                    let mut result = self.formula.compute(op, &operands);
                    if self.keeps_denormals && primitive == Primitive::Select && is_single(ty) {
                        let is_flushed = self.formula.is_flushed(ty, operands[2].value, result.value);
                        result.value = self.formula.select(is_flushed, operands[2].value, result.value);
                    }
                    result
                };
                Ok((0..ty.count() as usize).map(element).collect())
            }
            _ => Err(self.beyond_arithmetic(op)),
        }
    }

    fn condition(&mut self, clause: Option<&Body>, arguments: &[Term]) -> Evaluated<Node> {
        let Some(clause) = clause else { return Ok(self.formula.truth(false)) };
        let holds = self.evaluator().run(clause, arguments)?;
        if holds.ty() != Some(Type::BOOL) {
            return Err(EvalError::new("this must be a boolean").through(clause.span()));
        }
        let bits = self.parts(&holds)[0];
        Ok(self.formula.or(bits.value, bits.undefined))
    }

    fn expand(&mut self, op: OpId, ty: Type, attributes: u64, operands: &[Term], open: &Open) -> Evaluated<Parts> {
        let (def, semantics) = (&self.spec.registry[op], self.spec.semantics(op));
        if def.is_effect() || def.traits.has(Traits::CONVERGENT | Traits::VARYING) || ty == Type::UNIT {
            return Err(self.beyond_arithmetic(op));
        }
        if self.depth > DEEPEST_EXPANSION {
            return Err(EvalError::new("ops are nested too deeply"));
        }
        let mut arguments = self.evaluator().arguments(op, attributes, operands);
        open.iter().for_each(|(position, number)| arguments[*position] = number.clone());
        let forbidden = self.condition(semantics.forbidden.as_ref(), &arguments)?;
        self.forbidden = self.formula.or(self.forbidden, forbidden);
        let undefined = self.condition(semantics.undefined.as_ref(), &arguments)?;
        let parts = if def.primitive.is_some() && open.is_empty() {
            self.primitive(op, ty, attributes, operands)?
        } else if self.keeps_denormals && op == gpu::FLUSH && is_single(ty) {
            self.parts(&operands[0])
        } else {
            let means = semantics.means.as_ref();
            let means = means.ok_or_else(|| EvalError::new(format!("`{}` has no `means`", def.name)))?;
            let result = self.evaluator().rewrite(means, &arguments, ty)?;
            self.parts(&result)
        };
        Ok(parts.into_iter().map(|part| self.formula.undefined_where(undefined, part)).collect())
    }
}

/// The formats whose denormals `f32_denormals` gives up.
pub fn is_single(ty: Type) -> bool {
    ty == Type::F32 || ty == Type::of(relane_ir::Scalar::BF16)
}

impl Sink for Symbolic<'_> {
    fn emit(&mut self, op: OpId, ty: Type, attributes: u64, operands: &[Term]) -> Evaluated {
        self.emit_open(op, ty, attributes, operands, &[])
    }

    fn is_number(&self, value: u32) -> bool {
        self.values[value as usize].1 == Stage::Number { is_wide: false }
    }

    fn emit_open(&mut self, op: OpId, ty: Type, attributes: u64, operands: &[Term], open: &Open) -> Evaluated {
        self.has_floats |= operands.iter().filter_map(Term::ty).chain([ty]).any(|ty| ty.scalar().is_float());
        self.has_extremes |= op == gpu::FMIN || op == gpu::FMAX;
        let stage = self.result_stage(op, ty, operands)?;
        self.depth += 1;
        let parts = self.expand(op, ty, attributes, operands, open);
        self.depth -= 1;
        match &parts?[..] {
            // A test of a static integer is static within a `means` too.
            [bits] if ty == Type::BOOL && operands.iter().any(|operand| self.stands_for_number(operand)) => {
                Ok(Term::Bool(self.decide(bits.value)))
            }
            parts => Ok(self.value(ty, parts.into(), stage)),
        }
    }

    fn answer(&mut self, question: Question, ty: Type, index: u32) -> Option<Evaluated> {
        self.ask(question, ty, index)
    }

    fn setting(&mut self, index: u16) -> Evaluated {
        let setting = &self.spec.settings[index as usize];
        let value = self.settings.entry(index).or_insert_with(|| {
            let value = match setting.default {
                Term::Bool(_) => Term::Bool(self.choices.choose(2) == 0),
                ref default => {
                    self.gap.get_or_insert(format!("`{}` has too many values", setting.name));
                    default.clone()
                }
            };
            self.shown.push((setting.name.clone(), value.clone()));
            value
        });
        Ok(value.clone())
    }
}
