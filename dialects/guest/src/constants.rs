//! Runs instructions on what is known of their registers.

use crate::Transfer;
use relane_ir::{Arithmetic, Facts, Instruction, OpId, Primitive, Term, Traits, Type};
use relane_lang::{Body, EvalError, Evaluator, Settings, Sink, Spec, Terms};
use smallvec::SmallVec;
use std::collections::BTreeMap;
use std::rc::Rc;

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Known {
    /// What holds in every lane.
    Everywhere(Facts),
    /// The value in some lanes. Scalar registers are spilled to single lanes of a vector register.
    InLanes(Rc<[Option<u64>]>),
}

/// The registers of which something is known.
pub(crate) type Registers = BTreeMap<u16, Known>;

pub(crate) struct Machine<'a> {
    spec: &'a Spec,
    settings: &'a Settings,
    lanes: usize,
    pub registers: Registers,
    values: Vec<Known>,
    /// How the instruction may leave, each with what is known of the target.
    pub exits: SmallVec<[(Transfer, Option<u32>); 1]>,
    pub falls_through: bool,
    pub next_mode: Option<Facts>,
    depth: u32,
    /// Whether each word of the arguments is taken to be its `argument_mark`.
    marks_arguments: bool,
}

/// A number that shows where a word came from. No sum with a small constant makes one of another.
pub(crate) fn argument_mark(offset: u32) -> u32 {
    (offset / 4 + 1).wrapping_mul(0x9e37_79b9)
}

impl Known {
    pub fn as_constant(&self) -> Option<u64> {
        self.facts(Type::U64).as_constant()
    }

    fn in_lane(&self, lane: usize) -> Option<u64> {
        match self {
            Self::Everywhere(facts) => facts.as_constant(),
            Self::InLanes(lanes) => lanes.get(lane).copied().flatten(),
        }
    }

    fn facts(&self, ty: Type) -> Facts {
        match self {
            Self::Everywhere(facts) => *facts,
            Self::InLanes(_) => Facts::unknown(ty),
        }
    }

    /// What both say.
    pub fn common(&self, other: &Self) -> Option<Self> {
        match (self, other) {
            (Self::Everywhere(_), Self::InLanes(_)) => other.common(self),
            _ => self.filtered(|lane, bits| other.in_lane(lane) == Some(bits)),
        }
    }

    /// The constants for which `keep` holds, given each after its lane; or none if nothing is left.
    pub fn filtered(&self, keep: impl Fn(usize, u64) -> bool) -> Option<Self> {
        let kept = |lane| self.in_lane(lane).filter(|&bits| keep(lane, bits));
        match self {
            Self::Everywhere(_) => kept(0).map(|_| self.clone()),
            Self::InLanes(lanes) => {
                let lanes: Rc<[_]> = (0..lanes.len()).map(kept).collect();
                lanes.iter().any(Option::is_some).then_some(Self::InLanes(lanes))
            }
        }
    }
}

impl<'a> Machine<'a> {
    pub fn new(spec: &'a Spec, settings: &'a Settings, lanes: u32, registers: Registers) -> Self {
        let (values, exits) = Default::default();
        Self {
            spec,
            settings,
            lanes: lanes as usize,
            registers,
            values,
            exits,
            falls_through: true,
            next_mode: None,
            depth: 0,
            marks_arguments: false,
        }
    }

    pub fn enter_with_marks(&mut self, entry: &Body) -> Result<(), EvalError> {
        self.marks_arguments = true;
        Evaluator::new(self.spec, self.settings, self).run(entry, &[]).map(drop)
    }

    pub fn run(&mut self, op: OpId, instruction: &Instruction, address: u32, mode: u32) -> Result<(), EvalError> {
        self.values.clear();
        let mut evaluator = Evaluator::new(self.spec, self.settings, self);
        (evaluator.address, evaluator.mode) = (address, mode);
        evaluator.expand_instruction(op, instruction)
    }

    fn known(&self, term: &Term) -> Known {
        match *term {
            Term::Value(_, value) => self.values[value as usize].clone(),
            _ => Known::Everywhere(Facts::constant(term.ty().unwrap_or(Type::UNIT), term.bits().unwrap_or(0))),
        }
    }

    fn term(&mut self, ty: Type, known: Option<Known>) -> Term {
        match known {
            _ if ty == Type::UNIT => Term::Unit,
            Some(Known::Everywhere(facts)) if let Some(bits) = facts.as_constant() => Term::constant(ty, bits),
            _ => {
                self.values.push(known.unwrap_or(Known::Everywhere(Facts::unknown(ty))));
                Term::Value(ty, self.values.len() as u32 - 1)
            }
        }
    }

    fn primitive(&mut self, op: OpId, ty: Type, attributes: u64, operands: &[Term]) -> Option<Known> {
        let def = &self.spec.registry[op];
        let ((own, predicate), primitive) = (def.split_predicate(operands), def.primitive?);
        let known: SmallVec<[Known; 3]> = own.iter().map(|operand| self.known(operand)).collect();
        let first = own.first().and_then(Term::ty).unwrap_or(ty);
        match primitive {
            Primitive::ReadRegister => return self.registers.get(&(attributes as u16)).cloned(),
            Primitive::WriteRegister => match known[0].filtered(|_, _| predicate.is_none()) {
                Some(value) => drop(self.registers.insert(attributes as u16, value)),
                None => drop(self.registers.remove(&(attributes as u16))),
            },
            Primitive::SwitchMode => self.next_mode = Some(known[0].facts(first)),
            // Addresses are offsets in the code.
            Primitive::DataAddress => return Some(Known::Everywhere(Facts::constant(ty, 0))),
            Primitive::Argument if self.marks_arguments => {
                return Some(Known::Everywhere(Facts::constant(ty, argument_mark(own[0].bits()? as u32).into())));
            }
            Primitive::LaneId => return Some(Known::InLanes((0..self.lanes as u64).map(Some).collect())),
            Primitive::Shuffle => {
                return Some(Known::Everywhere(Facts::constant(ty, known[0].in_lane(own[1].bits()? as usize)?)));
            }
            _ if def.traits.has(Traits::CONTROL) && self.falls_through => {
                self.exits.push((
                    Transfer::of(primitive, attributes),
                    own.first().and_then(Term::bits).map(|target| target as u32),
                ));
                self.falls_through = predicate.is_some();
            }
            _ if !primitive.is_arithmetic() || !ty.is_scalar() => {}
            _ if known.iter().any(|known| matches!(known, Known::InLanes(_))) => {
                let op = Arithmetic::new(primitive, first, ty, def.attribute_fields(attributes));
                let in_lane = |lane| {
                    let operand = |index: usize| known.get(index).map_or(Some(0), |known| known.in_lane(lane));
                    match primitive {
                        Primitive::Select => operand(if operand(0)? != 0 { 1 } else { 2 }),
                        _ => Some(op.evaluate([operand(0)?, operand(1)?, operand(2)?])),
                    }
                };
                return Some(Known::InLanes((0..self.lanes).map(in_lane).collect()));
            }
            _ => {
                let facts: SmallVec<[Facts; 3]> = known.iter().map(|known| known.facts(first)).collect();
                return Some(Known::Everywhere(Facts::of(primitive, first, ty, &facts)));
            }
        }
        None
    }
}

impl Sink for Machine<'_> {
    fn emit(&mut self, op: OpId, ty: Type, attributes: u64, operands: &[Term]) -> Result<Term, EvalError> {
        const MAX_DEPTH: u32 = 8;
        let (spec, settings, def) = (self.spec, self.settings, &self.spec.registry[op]);
        let is_integer = |operand: &Term| operand.ty().is_some_and(|ty| ty.is_int() || ty == Type::BOOL);
        if def.primitive.is_none() && !def.is_effect() && self.depth < MAX_DEPTH && operands.iter().all(is_integer) {
            self.depth += 1;
            let result = Evaluator::new(spec, settings, self).expand(op, ty, attributes, operands);
            self.depth -= 1;
            // A stage's inputs have no definition to run.
            return result.or_else(|error| if error.is_refusal() { Ok(self.term(ty, None)) } else { Err(error) });
        }
        let known = self.primitive(op, ty, attributes, operands);
        Ok(self.term(ty, known))
    }

    fn begin_loop(&mut self, first: &[Term]) -> Result<Terms, EvalError> {
        Ok(first.iter().filter_map(Term::ty).map(|ty| self.term(ty, None)).collect())
    }

    fn end_loop(&mut self, first: &[Term], _: &[Term]) -> Result<Terms, EvalError> {
        self.begin_loop(first)
    }
}
