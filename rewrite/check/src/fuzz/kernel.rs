//! The kernel round one side of an instance: each lane loads its row, runs the side if it is active, and stores.

use super::plan::{ACTIVE, ENABLED, Plan};
use super::reading::{Reader, Reading};
use crate::instance::{Side, WINDOW_BYTES};
use relane_ir::{Function, OpId, Primitive, Scalar, Shape, Term, Type};
use relane_lang::{Builder, EvalError, Sink};
use relane_specs::gpu::{self, Coherence, Space};

type Emitted<T = Term> = Result<T, EvalError>;

/// Where the rows lie in global memory, and the image of a space that is not global.
pub const ROWS: u64 = 0x10_0000_0000;
pub const IMAGE: u64 = 0x30_0000_0000;

struct Harness<'a> {
    plan: &'a Plan<'a>,
    reader: Reader<'a>,
    thread: Term,
}

pub fn build(plan: &Plan, side: Side, reading: Reading, threads: usize) -> Emitted<Function> {
    let mut function = Function::default();
    let (instance, builder) = (&plan.instance, Builder::new(plan.instance.spec, &mut function));
    let mut reader = Reader { instance, builder, reading, products: Vec::new(), approximated: None };
    let thread = reader.call(gpu::FLAT_THREAD_ID, &[])?;
    Harness { plan, reader, thread }.body(side, threads as u64)?;
    Ok(function)
}

impl Harness<'_> {
    fn body(&mut self, side: Side, threads: u64) -> Emitted<()> {
        let plan = self.plan;
        let row = self.row_address(threads)?;
        let mut terms = Vec::new();
        for (index, input) in plan.instance.inputs.iter().enumerate() {
            // A relaxation may change a constant too, which must then not fold.
            let is_open = side == Side::Left && (input.ty.is_float() || self.reader.reading.keeps_denormals);
            terms.push(match input.constant {
                Some(bits) if !is_open => Term::constant(input.ty, bits),
                _ => self.load_slots(&row, plan.slots_of(index), input.ty)?,
            });
        }
        let active = self.load_slots(&row, ACTIVE..ACTIVE + 1, Type::BOOL)?;
        let enabled = self.load_slots(&row, ENABLED..ENABLED + 1, Type::BOOL)?;
        let predicate = Some(&enabled).filter(|_| plan.is_effect());

        self.copy_image(true)?;
        let condition = self.reader.builder.operand(&active);
        self.reader.builder.open(std::iter::empty());
        let run = |harness: &mut Self| plan.instance.emit(side, &mut harness.reader, &terms, predicate);
        let result = if plan.only_orders() { self.exchange(threads, run)? } else { run(self)? };
        let shown = self.reader.approximated.take().filter(|_| self.reader.reading.shows_operand);
        self.store_result(&row, &shown.filter(|operand| operand.ty() == result.ty()).unwrap_or(result))?;
        let sides = [self.reader.builder.close(&[]), self.reader.builder.empty_region()];
        self.reader.builder.branch(condition, sides);
        self.copy_image(false)
    }

    fn row_address(&mut self, threads: u64) -> Emitted {
        let mut index = Term::Const(Type::U32, 0);
        for axis in [2, 1, 0].map(Term::Int) {
            let size = self.reader.call(gpu::GRID_SIZE, std::slice::from_ref(&axis))?;
            let (whole, own) = (self.reader.call(gpu::MUL, &[index, size])?, self.reader.call(gpu::GROUP_ID, &[axis])?);
            index = self.reader.call(gpu::ADD, &[whole, own])?;
        }
        let first = self.with(gpu::MUL, &index, threads)?;
        let index = self.reader.call(gpu::ADD, &[first, self.thread.clone()])?;
        self.global_address(ROWS, &index, 8 * self.plan.row_width() as u64)
    }

    fn global_address(&mut self, start: u64, index: &Term, stride: u64) -> Emitted {
        let wide = self.reader.call(gpu::ZEXT, &[index.clone(), Term::Type(Type::U64)])?;
        self.with(gpu::MUL, &wide, stride).and_then(|offset| self.with(gpu::ADD, &offset, start))
    }

    fn with(&mut self, op: OpId, value: &Term, number: u64) -> Emitted {
        self.reader.call(op, &[value.clone(), Term::Int(number as i64)])
    }

    fn load(&mut self, address: Term, space: Space, ty: Type, coherence: Coherence) -> Emitted {
        let fields = [space as u64, ty.to_bits(), coherence as u64];
        self.reader.emit(gpu::LOAD, ty, self.plan.instance.spec.registry[gpu::LOAD].attribute_word(&fields), &[address])
    }

    fn store(&mut self, address: Term, value: Term, space: Space, coherence: Coherence) -> Emitted {
        let attributes = self.plan.instance.spec.registry[gpu::STORE].attribute_word(&[space as u64, coherence as u64]);
        self.reader.emit(gpu::STORE, Type::UNIT, attributes, &[address, value])
    }

    fn load_slots(&mut self, row: &Term, slots: std::ops::Range<usize>, ty: Type) -> Emitted {
        let mut parts = Vec::new();
        for slot in slots {
            let address = self.with(gpu::ADD, row, 8 * slot as u64)?;
            parts.push(self.load(address, Space::Global, ty.element(), Coherence::Plain)?);
        }
        match ty.shape() {
            Shape::Vector(_) => self.reader.call(gpu::PACK, &[Term::list(parts)]),
            Shape::Matrix { .. } => self.reader.call(gpu::MATRIX_OF, &[Term::list(parts), Term::Type(ty)]),
            _ => Ok(parts.swap_remove(0)),
        }
    }

    fn store_result(&mut self, row: &Term, result: &Term) -> Emitted<()> {
        for (slot, index) in self.plan.result_slots().zip(0..) {
            let part = match self.plan.ty().shape() {
                Shape::Vector(_) => self.with(gpu::EXTRACT, result, index)?,
                Shape::Matrix { .. } => self.with(gpu::MATRIX_ELEMENT, result, index)?,
                _ => result.clone(),
            };
            let address = self.with(gpu::ADD, row, 8 * slot as u64)?;
            self.store(address, part, Space::Global, Coherence::Plain)?;
        }
        Ok(())
    }

    /// Fills the rule's space from its image, or writes it back.
    fn copy_image(&mut self, inwards: bool) -> Emitted<()> {
        let Some(space) = self.plan.space().filter(|&space| space != Space::Global) else { return Ok(()) };
        let (thread, share) = (self.thread.clone(), u64::from(WINDOW_BYTES));
        let image = self.global_address(IMAGE, &thread, share)?;
        let own = self.with(gpu::MUL, &thread, if space == Space::Local { 0 } else { share })?;
        let mut ends = [(image, Space::Global), (own, space)];
        if !inwards {
            ends.reverse();
        }
        self.reader.call(gpu::BARRIER, &[])?;
        for offset in (0..share).step_by(16) {
            let (from, to) = (self.with(gpu::ADD, &ends[0].0, offset)?, self.with(gpu::ADD, &ends[1].0, offset)?);
            let words = self.load(from, ends[0].1, Type::vector(Scalar::U32, 4), Coherence::Plain)?;
            self.store(to, words, ends[1].1, Coherence::Plain)?;
        }
        self.reader.call(gpu::BARRIER, &[]).map(drop)
    }

    /// Each lane passes a word to another through shared memory, with nothing but the side to order the accesses.
    fn exchange(&mut self, threads: u64, run: impl Fn(&mut Self) -> Emitted) -> Emitted {
        let thread = self.thread.clone();
        let wave = u64::from(self.plan.instance.host.kernel.wave_size);
        let reach = if self.plan.left.has(&[Primitive::Barrier]) { threads } else { wave };
        let other = self.with(gpu::XOR, &thread, reach - 1)?;
        let (own, theirs) = (self.with(gpu::MUL, &thread, 8)?, self.with(gpu::MUL, &other, 8)?);
        self.store(own.clone(), thread.clone(), Space::Scratch, Coherence::Plain)?;
        run(self)?;
        if self.plan.left.has(&[Primitive::Fence]) {
            let (raised, seen) = (self.with(gpu::ADD, &own, 4)?, self.with(gpu::ADD, &theirs, 4)?);
            self.store(raised, thread, Space::Scratch, Coherence::Workgroup)?;
            self.load(seen, Space::Scratch, Type::U32, Coherence::Workgroup)?;
            run(self)?;
        }
        self.load(theirs, Space::Scratch, Type::U32, Coherence::Plain)
    }
}
