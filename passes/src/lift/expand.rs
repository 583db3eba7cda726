//! Expands the instructions of one block. Registers are read at most once and written at the end.

use super::graph::Behaviour;
use relane_guest::Transfer;
use relane_ir::{OpId, Term, Traits, Type, Value};
use relane_lang::{Builder, EvalError, Sink, Spec, Terms};
use relane_specs::gpu::{self, Coherence};
use smallvec::SmallVec;

/// What the registers hold so far in a block.
pub(super) struct Registers {
    values: Vec<Option<Term>>,
    is_written: Vec<bool>,
    touched: Vec<u16>,
    /// Indexed by the values of this block from `first_value` on: the same bits in another type, if they have been cast.
    casts: Vec<Option<Value>>,
    first_value: usize,
}

pub(super) struct Expander<'a, 'b> {
    pub spec: &'a Spec,
    pub builder: &'a mut Builder<'b>,
    pub registers: &'a mut Registers,
    pub does: Behaviour,
    pub exits: SmallVec<[Exit; 1]>,
    /// The instruction took a ballot. That does not count as seeing lanes if it only keeps a mask to converge on.
    pub took_ballot: bool,
    /// The mode that the instruction switched to.
    pub next_mode: Option<Term>,
}

/// A way out of the block.
pub(super) struct Exit {
    pub transfer: Transfer,
    /// The address, if the transfer is indirect.
    pub target: Option<Term>,
    pub condition: Option<Term>,
}

impl Registers {
    pub fn new(spec: &Spec) -> Self {
        let count = spec.registry.registers.len();
        Self {
            values: vec![None; count],
            is_written: vec![false; count],
            touched: Vec::new(),
            casts: Vec::new(),
            first_value: 0,
        }
    }

    pub fn set(&mut self, index: u16, value: Term) {
        if self.values[index as usize].replace(value).is_none() {
            self.touched.push(index);
        }
    }

    /// Those that are known, for a block that only this one leads to.
    pub fn constants(&self) -> Vec<(u16, Term)> {
        let constant =
            |&index: &u16| Some((index, self.values[index as usize].clone().filter(|term| term.bits().is_some())?));
        self.touched.iter().filter_map(constant).collect()
    }

    fn cast_of(&mut self, value: Value) -> Option<&mut Option<Value>> {
        let index = value.index().checked_sub(self.first_value)?;
        if index >= self.casts.len() {
            self.casts.resize(index + 64, None);
        }
        self.casts.get_mut(index)
    }

    /// Writes the registers that changed, and forgets them all.
    pub fn flush(&mut self, builder: &mut Builder) {
        self.casts.clear();
        self.first_value = builder.function.value_count();
        for index in self.touched.drain(..) {
            let value = self.values[index as usize].take();
            if let Some(value) = value.filter(|_| std::mem::take(&mut self.is_written[index as usize])) {
                let value = builder.operand(&value);
                builder.write_register(index, value);
            }
        }
    }
}

impl<'a, 'b> Expander<'a, 'b> {
    pub fn new(spec: &'a Spec, builder: &'a mut Builder<'b>, registers: &'a mut Registers) -> Self {
        let (does, exits) = Default::default();
        Self { spec, builder, registers, does, exits, took_ballot: false, next_mode: None }
    }

    fn read(&mut self, index: u16, ty: Type) -> Term {
        self.registers.values[index as usize].clone().unwrap_or_else(|| {
            let value = Term::Value(ty, self.builder.read_register(index, ty).0);
            self.registers.set(index, value.clone());
            value
        })
    }

    /// Casts to and from registers would be most of the ops, if they did not cancel at once.
    fn cast(&mut self, value: Value, ty: Type, attributes: u64) -> Value {
        let known = self.registers.cast_of(value).and_then(|cast| *cast);
        known.filter(|&known| self.builder.function[known] == ty).unwrap_or_else(|| {
            let cast = self.builder.value(gpu::BITCAST, ty, attributes, &[value]);
            for (from, to) in [(value, cast), (cast, value)] {
                self.registers.cast_of(from).map(|known| known.get_or_insert(to));
            }
            cast
        })
    }

    /// A register of the whole wave is kept in each lane, like any other.
    fn write(&mut self, index: u16, operands: &[Term]) -> Result<(), EvalError> {
        let register = self.spec.registry.registers[index as usize];
        self.took_ballot &= !register.per_wave;
        let value = match operands {
            [value, predicate] => {
                let old = self.read(index, register.ty);
                self.builder.emit(gpu::SELECT, register.ty, 0, &[predicate.clone(), value.clone(), old])?
            }
            _ => operands[0].clone(),
        };
        self.registers.set(index, value);
        self.registers.is_written[index as usize] = true;
        Ok(())
    }
}

impl Sink for Expander<'_, '_> {
    fn emit(&mut self, op: OpId, ty: Type, attributes: u64, operands: &[Term]) -> Result<Term, EvalError> {
        let def = &self.spec.registry[op];
        match (op, def.primitive) {
            (gpu::READ_REGISTER, _) => return Ok(self.read(attributes as u16, ty)),
            (gpu::WRITE_REGISTER, _) => return self.write(attributes as u16, operands).map(|()| Term::Unit),
            (gpu::BITCAST, _) if let [Term::Value(_, value)] = *operands => {
                return Ok(Term::Value(ty, self.cast(Value(value), ty, attributes).0));
            }
            // Structuring keeps lanes together, so there is nothing to wait for or to test.
            (gpu::CONVERGE, _) => return Ok(Term::Unit),
            (gpu::SWITCH_MODE, _) => {
                let [mode] = operands else { return Err(EvalError::new("a switch of mode cannot be conditional")) };
                self.next_mode = Some(mode.clone());
                return Ok(Term::Unit);
            }
            (gpu::DIVERGED, _) => return Ok(Term::Bool(false)),
            (_, Some(primitive)) if def.traits.has(Traits::CONTROL) => {
                let (own, condition) = def.split_predicate(operands);
                let transfer = Transfer::of(primitive, attributes);
                self.exits.push(Exit { transfer, target: own.first().cloned(), condition: condition.cloned() });
                return Ok(Term::Unit);
            }
            _ if def.is_effect() && !self.exits.is_empty() => {
                return Err(EvalError::new("an effect cannot follow a jump"));
            }
            (gpu::BALLOT, _) => self.took_ballot = true,
            (gpu::BARRIER | gpu::BARRIER_COUNT, _) => self.does.converges = true,
            (gpu::LOAD, _) => {
                self.does.polls |= def.attribute_fields(attributes).last() >= Some(Coherence::Workgroup as u64)
            }
            _ => {}
        }
        self.does.writes |= def.traits.has(Traits::WRITES);
        self.does.polls |= def.traits.has(Traits::WRITES) && ty != Type::UNIT;
        self.builder.emit(op, ty, attributes, operands)
    }

    fn begin_loop(&mut self, first: &[Term]) -> Result<Terms, EvalError> {
        self.registers.flush(self.builder);
        self.builder.begin_loop(first)
    }

    fn end_loop(&mut self, first: &[Term], yielded: &[Term]) -> Result<Terms, EvalError> {
        if !self.exits.is_empty() {
            return Err(EvalError::new("a jump cannot come before the end of a `loop`"));
        }
        self.registers.flush(self.builder);
        self.builder.end_loop(first, yielded)
    }
}
