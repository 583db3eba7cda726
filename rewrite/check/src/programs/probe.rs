//! Decides whether an instruction may stand in a frame, by running its `means` on what is known of one thread.
//!
//! A register that the prologue fills with unknown values holds data. Any other that it writes is the frame's, and may
//! only be read. Nothing that follows from the buffer's address may become data, since back ends differ in that.

use super::frame::Frame;
use relane_ir::{Arithmetic, Instruction, OpId, Primitive, Term, Type};
use relane_lang::{EvalError, Evaluator, Sink, Terms};
use relane_specs::gpu::{Coherence, Space};
use rustc_hash::FxHashMap;

/// Sizes in bytes; see `specs/gpu/test_programs.rl`.
#[derive(Clone, Copy, Default)]
pub(super) struct Layout {
    pub pointer: u32,
    pub head: u32,
    pub row: u32,
    pub slice: u32,
}

/// What an instruction does.
#[derive(Clone, Copy, Debug, Default)]
pub struct Admitted {
    /// Roughly how many ops it becomes.
    pub cost: u32,
    /// How many registers of data it reads.
    pub data_read: u32,
    pub writes_register: bool,
    /// Even if only where a condition holds that never does.
    pub accesses_memory: bool,
    /// A digest of how far from the thread's slice its accesses to shared memory would lie if they happened. Unless
    /// that is the same in all threads, some may be in range. Those beside a global access never happen.
    pub(super) misses: Option<u64>,
    pub sees_active_lanes: bool,
    pub reads_other_lanes: bool,
    pub switches_mode: bool,
    /// The approximate function that it uses, and its type.
    pub approximates: Option<(Primitive, Type)>,
}

#[derive(Clone, Copy, Default)]
struct Value {
    bits: Option<u64>,
    depends_on_address: bool,
}

pub(super) struct Thread {
    index: u32,
    buffer: u64,
    /// Those that the prologue writes.
    registers: FxHashMap<u16, Value>,
}

struct Probe<'a> {
    frame: &'a Frame<'a>,
    thread: &'a Thread,
    /// The prologue may do anything, and its writes are kept.
    written: Option<FxHashMap<u16, Value>>,
    data_read: Vec<u16>,
    values: Vec<Value>,
    admitted: Admitted,
    most_cost: u32,
}

type Probed<T = Value> = Result<T, EvalError>;

impl Thread {
    pub fn after(frame: &Frame, index: u32, buffer: u64, prologue: &[(OpId, Instruction)]) -> Probed<Self> {
        let thread = Self { index, buffer, registers: FxHashMap::default() };
        let mut probe = Probe { written: Some(FxHashMap::default()), ..thread.probe(frame, u32::MAX) };
        if let Some(entry) = frame.spec.entry(&frame.kernel.architecture) {
            probe.evaluator().run(entry, &[])?;
        }
        prologue.iter().try_for_each(|(op, instruction)| probe.evaluator().expand_instruction(*op, instruction))?;
        Ok(Self { index, buffer, registers: probe.written.unwrap_or_default() })
    }

    pub fn admits(&self, frame: &Frame, op: OpId, instruction: &Instruction, most_cost: u32) -> Option<Admitted> {
        let mut probe = self.probe(frame, most_cost);
        probe
            .evaluator()
            .expand_instruction(op, instruction)
            .ok()
            .map(|()| Admitted { data_read: probe.data_read.len() as u32, ..probe.admitted })
    }

    fn probe<'a>(&'a self, frame: &'a Frame, most_cost: u32) -> Probe<'a> {
        Probe {
            frame,
            thread: self,
            written: None,
            data_read: Vec::new(),
            values: Vec::new(),
            admitted: Admitted { misses: Some(0), ..Admitted::default() },
            most_cost,
        }
    }
}

impl Value {
    fn known(bits: impl Into<u64>) -> Self {
        Self { bits: Some(bits.into()), depends_on_address: false }
    }
}

impl Probe<'_> {
    fn evaluator(&mut self) -> Evaluator<'_> {
        let frame = self.frame;
        let mut evaluator = Evaluator::new(frame.spec, &frame.settings, self);
        evaluator.mode = frame.kernel.mode;
        evaluator
    }

    fn require(&self, holds: bool) -> Probed<()> {
        if holds || self.written.is_some() { Ok(()) } else { Err(EvalError::new("")) }
    }

    fn value(&self, term: &Term) -> Value {
        match *term {
            Term::Value(_, index) => self.values[index as usize],
            _ => Value { bits: term.bits(), depends_on_address: false },
        }
    }

    fn term(&mut self, ty: Type, value: Value) -> Term {
        self.values.push(value);
        if ty == Type::UNIT { Term::Unit } else { Term::Value(ty, self.values.len() as u32 - 1) }
    }

    fn read(&mut self, index: u16) -> Probed {
        let registers = self.written.as_ref().unwrap_or(&self.thread.registers);
        if let Some(&value) = registers.get(&index) {
            if value.bits.is_none() && !self.data_read.contains(&index) {
                self.data_read.push(index);
            }
            return Ok(value);
        }
        // The rest of a file that the frame uses is the idioms'. Any other file is the same on every back end.
        let mut files = self.frame.spec.register_files.iter().map(|file| file.first..file.first + file.count);
        let file = files.find(|file| file.contains(&index)).unwrap_or_default();
        self.require(!registers.keys().any(|used| file.contains(used)))?;
        // An idiom may note there which lanes are together.
        self.admitted.sees_active_lanes = true;
        Ok(Value::known(self.frame.spec.registry.registers[index as usize].initial))
    }

    fn write(&mut self, index: u16, value: Value) -> Probed<()> {
        if let Some(written) = &mut self.written {
            written.insert(index, value);
        }
        self.admitted.writes_register = true;
        let is_data =
            self.thread.registers.get(&index).is_some_and(|old| old.bits.is_none() && !old.depends_on_address);
        self.require(is_data && !value.depends_on_address)
    }

    fn argument(&self, offset: Option<u64>) -> Probed {
        let past_data = offset.unwrap_or(u64::MAX).checked_sub(self.frame.layout.pointer.into());
        self.require(offset.is_some_and(|offset| offset % 4 == 0) && past_data.is_none_or(|offset| offset < 8))?;
        let word = |offset: u64| Some(self.thread.buffer.checked_shr(8 * offset.min(8) as u32)? & 0xffff_ffff);
        Ok(past_data.map_or_else(Value::default, |offset| Value { bits: word(offset), depends_on_address: true }))
    }

    fn access(&self, primitive: Primitive, ty: Type, fields: &[u64], operands: &[Value]) -> Probed<()> {
        let (Layout { head, row, slice, .. }, Thread { index, buffer, .. }) = (self.frame.layout, self.thread);
        let (space, is_load) = (Space::ALL[fields[0] as usize], primitive == Primitive::Load);
        let is_constant = is_load && Coherence::ALL[fields[fields.len() - 1] as usize] == Coherence::Constant;
        let (address, bytes) = (operands[0], u64::from(ty.width() / 8));
        let lies_in = |base: u64, start: u32, size: u32| {
            let offset = address.bits.and_then(|address| address.checked_sub(base + u64::from(start)));
            offset.is_some_and(|offset| offset % bytes == 0 && offset < size.into() && offset + bytes <= size.into())
        };
        let is_own = match space {
            Space::Global => {
                is_load && lies_in(*buffer, 0, head) || !is_constant && lies_in(*buffer, head + index * row, row)
            }
            Space::Shared => lies_in(0, index * slice, slice),
            Space::Local => lies_in(0, 0, slice),
            Space::Scratch => false,
        };
        let moves_address = operands[1..].iter().any(|operand| operand.depends_on_address);
        self.require(is_own && address.depends_on_address == (space == Space::Global) && !moves_address)
    }

    fn arithmetic(&mut self, op: Arithmetic, operands: &[Value]) -> Value {
        use Primitive::*;
        if op.primitive.is_approximate() {
            self.admitted.approximates = Some((op.primitive, op.result));
        }
        // Exact floats are emulated on most hosts, and the widest at most length.
        if op.primitive as u8 >= FAdd as u8 {
            self.admitted.cost += if op.operand.width().max(op.result.width()) == 64 { 60 } else { 15 };
        }
        // Whether an access is in range, or in which memory, is the same wherever the buffer lies.
        if let (Select, Some(holds), true) = (op.primitive, operands[0].bits, self.admitted.accesses_memory) {
            return operands[2 - holds as usize];
        }
        let depends_on_address = operands.iter().any(|operand| operand.depends_on_address);
        let is_zero = |index: usize| operands[index].bits == Some(0);
        let bits = match (op.primitive, std::array::from_fn(|index| operands.get(index).map_or(Some(0), |x| x.bits))) {
            (_, [Some(a), Some(b), Some(c)]) if op.result.is_scalar() => Some(op.evaluate([a, b, c])),
            (Select, [Some(holds), yes, no]) => [no, yes][holds as usize],
            (And, _) if is_zero(0) || is_zero(1) => Some(0),
            _ => None,
        };
        Value { bits, depends_on_address }
    }

    fn primitive(&mut self, op: OpId, primitive: Primitive, ty: Type, attributes: u64, terms: &[Term]) -> Probed {
        use Primitive::*;
        let (def, kernel) = (&self.frame.spec.registry[op], &self.frame.kernel);
        let (terms, predicate) = def.split_predicate(terms);
        let operands: smallvec::SmallVec<[Value; 4]> = terms.iter().map(|term| self.value(term)).collect();
        let type_of = |index: usize| terms.get(index).and_then(Term::ty).unwrap_or(ty);
        let unknown =
            Value { bits: None, depends_on_address: operands.iter().any(|operand| operand.depends_on_address) };
        self.admitted.cost += 1;
        self.require(self.admitted.cost <= self.most_cost)?;
        Ok(match primitive {
            _ if primitive.is_arithmetic() => {
                self.arithmetic(Arithmetic::new(primitive, type_of(0), ty, def.attribute_fields(attributes)), &operands)
            }
            ReadRegister => self.read(attributes as u16)?,
            WriteRegister => self.write(attributes as u16, operands[0]).map(|()| unknown)?,
            Load | Store | Atomic | CompareSwap => {
                self.admitted.accesses_memory = true;
                let fields = Vec::from_iter(def.attribute_fields(attributes));
                let (space, slice) = (Space::ALL[fields[0] as usize], self.thread.index * self.frame.layout.slice);
                if predicate.is_none_or(|predicate| self.value(predicate).bits != Some(0)) {
                    self.access(primitive, type_of(1), &fields, &operands)?;
                    self.admitted.misses.take_if(|_| space == Space::Global);
                } else if let (Space::Shared, Some(misses)) = (space, &mut self.admitted.misses) {
                    *misses = misses.rotate_left(7) ^ operands[0].bits.unwrap_or(0).wrapping_sub(slice.into());
                }
                Value::default()
            }
            Argument => self.argument(operands[0].bits)?,
            FlatThreadId => Value::known(self.thread.index),
            // A prologue may pass a carry through a mask.
            LaneId if self.written.is_some() => Value::known(self.thread.index % kernel.wave_size),
            BlockSize => Value::known(if attributes == 0 { self.frame.thread_count() } else { 1 }),
            SharedSize => Value::known(kernel.shared_bytes),
            Ballot => {
                self.admitted.sees_active_lanes = true;
                // In the prologue all threads vote alike, but the last wave may have lanes without one.
                let first = self.thread.index - self.thread.index % kernel.wave_size + 32 * attributes as u32;
                let voters = (1 << self.frame.thread_count().saturating_sub(first).min(32)) - 1;
                let all_alike = operands[0].bits.filter(|_| self.written.is_some()).map(|bit| bit * voters);
                Value { bits: all_alike, ..unknown }
            }
            Shuffle => {
                self.admitted.reads_other_lanes = true;
                unknown
            }
            SwitchMode => {
                self.admitted.switches_mode = true;
                self.require(terms[0].bits().is_some()).map(|()| unknown)?
            }
            Pack | Extract | MatrixOf | MatrixElement | LaneId | WaveId | GroupId | GridSize | Fence | WaveBarrier => {
                unknown
            }
            _ => self.require(false).map(|()| unknown)?,
        })
    }
}

impl Sink for Probe<'_> {
    fn emit(&mut self, op: OpId, ty: Type, attributes: u64, operands: &[Term]) -> Probed<Term> {
        let def = &self.frame.spec.registry[op];
        match def.primitive {
            Some(primitive) => {
                self.primitive(op, primitive, ty, attributes, operands).map(|value| self.term(ty, value))
            }
            None => {
                let (operands, predicate) = def.split_predicate(operands);
                self.evaluator().under(predicate).expand(op, ty, attributes, operands)
            }
        }
    }

    fn begin_loop(&mut self, first: &[Term]) -> Probed<Terms> {
        self.require(!first.iter().any(|term| self.value(term).depends_on_address))?;
        Ok(first.iter().filter_map(Term::ty).map(|ty| self.term(ty, Value::default())).collect())
    }

    fn end_loop(&mut self, _: &[Term], yielded: &[Term]) -> Probed<Terms> {
        self.begin_loop(&yielded[1..])
    }
}
