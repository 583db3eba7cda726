//! Flattens a module into steps.

mod checks;

use crate::RunError;
use crate::step::{Access, AccessKind, Action, Check, Code, Leave, Slot, Slots, Step};
use relane_ir::{Arithmetic, Function, Kernel, Module, Op, OpId, Primitive, RegionRef, Term, Traits, Type, Value};
use relane_lang::{EvalError, Evaluator, Settings, Sink, Spec, Terms};
use relane_specs::gpu::{self, Coherence, Scope, Space, Update};
use rustc_hash::FxHashMap;
use smallvec::{SmallVec, smallvec};

struct Compiler<'a> {
    spec: &'a Spec,
    settings: &'a Settings,
    code: Code,
    /// The slots of each `Term::Value`.
    values: Vec<Slots>,
    constants: FxHashMap<u64, Slot>,
    added_registers: FxHashMap<u64, Slot>,
    /// Slots for temporaries, and how many are in use. An instruction's are free again after it.
    temporaries: (Vec<Slot>, usize),
    /// The loops being built: each one's first step and its arguments.
    loops: Vec<(usize, Terms)>,
    address: u32,
    instruction_start: usize,
    /// Machine code is compiled once for each mode that it may run in. These are the current one, and all so far.
    mode: u32,
    modes: Vec<u32>,
    /// The slot of the mode that the current instruction switches to.
    next_mode: Option<Slot>,
    kernel: &'a Kernel,
    /// How many `means` are being expanded, one within another.
    depth: u32,
    /// Whether the code is for the simulated host.
    checks: bool,
}

pub(crate) fn compile(spec: &Spec, settings: &Settings, module: &Module) -> Result<Code, RunError> {
    flatten(spec, settings, module, false)
}

pub(crate) fn compile_with_checks(spec: &Spec, settings: &Settings, module: &Module) -> Result<Code, RunError> {
    flatten(spec, settings, module, true)
}

fn flatten(spec: &Spec, settings: &Settings, module: &Module, checks: bool) -> Result<Code, RunError> {
    let settings = &mut settings.clone();
    settings.set(spec, "kernel.linear_images", true.into());
    let registers = &spec.registry.registers;
    let initial = (0..).zip(registers.iter().map(|register| register.initial)).collect();
    let code = Code { slots: registers.len() as u32, initial, ..Code::default() };
    let (values, constants, added_registers, temporaries, loops) = Default::default();
    let mut compiler = Compiler {
        spec,
        settings,
        code,
        values,
        constants,
        added_registers,
        temporaries,
        loops,
        address: 0,
        instruction_start: 0,
        mode: module.kernel.mode,
        modes: vec![module.kernel.mode],
        next_mode: None,
        kernel: &module.kernel,
        depth: 0,
        checks,
    };
    let compiled = compiler.function(&module.function);
    compiled.map_err(|error| RunError::Op { address: compiler.address, cause: error.render(spec) })?;
    compiler.push(Action::Leave(Leave::Exit), None);
    Ok(compiler.code)
}

impl Compiler<'_> {
    fn function(&mut self, function: &Function) -> Result<(), EvalError> {
        let (spec, settings, kernel) = (self.spec, self.settings, self.kernel);
        if !function.instructions.is_empty() {
            spec.entry(&kernel.architecture)
                .map(|entry| Evaluator::new(spec, settings, self).run(entry, &[]))
                .transpose()?;
            let jump = self.jump(kernel.entry);
            self.push(jump, None);
        }
        let mut compiled = 0;
        while let Some(&mode) = self.modes.get(compiled) {
            (self.mode, compiled) = (mode, compiled + 1);
            self.region(function, function.body, &mut vec![Term::Unit; function.value_count()])?;
        }
        Ok(())
    }

    fn jump(&mut self, address: u32) -> Action {
        let target = self.constant(address.into());
        self.jump_to(target)
    }

    fn jump_to(&mut self, target: Slot) -> Action {
        let mode = self.next_mode.take().unwrap_or_else(|| self.constant(self.mode.into()));
        Action::Leave(Leave::Jump { target, mode })
    }

    fn switch_mode(&mut self, mode: &Term) {
        let listed = self.kernel.indirect_targets.get(&self.address).cloned().unwrap_or_default();
        for possible in mode.bits().map_or(listed, |known| vec![known as u32]) {
            if !self.modes.contains(&possible) {
                self.modes.push(possible);
            }
        }
        self.next_mode = Some(self.slot(mode));
    }

    /// Gives what the region yields. `terms` has what each of the function's values became.
    fn region(&mut self, function: &Function, region: RegionRef, terms: &mut [Term]) -> Result<Terms, EvalError> {
        let ops = &function[region].ops;
        for (position, &op) in ops.iter().enumerate() {
            let op = &function[op];
            self.address = op.address;
            let operands: Terms = op.operands.iter().map(|operand| terms[operand.index()].clone()).collect();
            let ty = op.results.first().map_or(Type::UNIT, |&result| function[result]);
            let results = match op.id {
                gpu::YIELD => return Ok(operands),
                gpu::CONSTANT => smallvec![Term::constant(ty, op.attributes)],
                gpu::BRANCH => self.branch(function, op, &operands[0], terms)?,
                gpu::REPEAT => {
                    define(terms, &function[op.regions[0]].arguments, self.begin_loop(&operands)?);
                    let yielded = self.region(function, op.regions[0], terms)?;
                    self.end_loop(&operands, &yielded)?
                }
                id if self.spec.registry[id].traits.has(Traits::INSTRUCTION) => {
                    self.instruction(function, op, ops.get(position + 1).map(|&next| function[next].address));
                    Terms::new()
                }
                id => smallvec![self.emit(id, ty, op.attributes, &operands)?],
            };
            define(terms, &op.results, results);
        }
        Ok(Terms::new())
    }

    /// An instruction that cannot be expanded is an error only if it runs.
    fn instruction(&mut self, function: &Function, op: &Op, next: Option<u32>) {
        let instruction = &function.instructions[op.attributes as usize];
        self.instruction_start = self.code.steps.len();
        self.code.entries.insert((op.address, self.mode), self.instruction_start);
        self.values.clear();
        self.temporaries.1 = 0;
        let (spec, settings, mode) = (self.spec, self.settings, self.mode);
        let mut evaluator = Evaluator::new(spec, settings, self);
        (evaluator.address, evaluator.mode) = (op.address, mode);
        if let Err(error) = evaluator.expand_instruction(op.id, instruction) {
            self.code.steps.truncate(self.instruction_start);
            self.loops.clear();
            self.push(Action::Leave(Leave::Fault(error.render(spec))), None);
        }
        let end = op.address.wrapping_add(instruction.size);
        if next != Some(end) || self.next_mode.is_some() {
            let jump = self.jump(end);
            self.push(jump, None);
        }
    }

    /// Lanes with the lowest step run first, so laying the sides out in order makes them meet again at the end.
    fn branch(
        &mut self,
        function: &Function,
        op: &Op,
        condition: &Term,
        terms: &mut [Term],
    ) -> Result<Terms, EvalError> {
        let mut results: Option<Terms> = None;
        let mut over = self.code.steps.len();
        let condition = self.slot(condition);
        self.push(Action::Leave(Leave::Goto(0)), Some(condition));
        for (&side, is_last) in [(&op.regions[1], false), (&op.regions[0], true)] {
            let yielded = self.region(function, side, terms)?;
            let results = results.get_or_insert_with(|| yielded.iter().map(|term| self.fresh_like(term)).collect());
            self.copy(&yielded, results);
            let next = self.code.steps.len();
            if !is_last {
                self.push(Action::Leave(Leave::Goto(0)), None);
            }
            self.code.steps[over].action = Action::Leave(Leave::Goto(self.code.steps.len()));
            over = next;
        }
        Ok(results.unwrap_or_default())
    }

    fn push(&mut self, action: Action, predicate: Option<Slot>) {
        self.code.steps.push(Step { action, predicate, address: self.address });
    }

    fn new_slot(&mut self) -> Slot {
        self.code.slots += 1;
        self.code.slots - 1
    }

    fn constant(&mut self, bits: u64) -> Slot {
        if let Some(&slot) = self.constants.get(&bits) {
            return slot;
        }
        let slot = self.new_slot();
        self.code.initial.push((slot, bits));
        self.constants.insert(bits, slot);
        slot
    }

    fn temporaries(&mut self, count: usize) -> Slots {
        let used = self.temporaries.1;
        while self.temporaries.0.len() < used + count {
            let slot = self.new_slot();
            self.temporaries.0.push(slot);
        }
        self.temporaries.1 += count;
        Slots::from_slice(&self.temporaries.0[used..used + count])
    }

    fn slots(&mut self, term: &Term) -> Slots {
        match term {
            Term::Value(_, value) => self.values[*value as usize].clone(),
            constant => smallvec![self.constant(constant.bits().unwrap_or(0))],
        }
    }

    fn slot(&mut self, term: &Term) -> Slot {
        self.slots(term)[0]
    }

    fn value(&mut self, ty: Type, slots: Slots) -> Term {
        self.values.push(slots);
        if ty == Type::UNIT { Term::Unit } else { Term::Value(ty, self.values.len() as u32 - 1) }
    }

    fn fresh_like(&mut self, term: &Term) -> Term {
        let count = self.slots(term).len();
        let slots = self.temporaries(count);
        self.value(term.ty().unwrap_or(Type::UNIT), slots)
    }

    fn copy(&mut self, from: &[Term], to: &[Term]) {
        for (from, to) in from.iter().zip(to) {
            for (from, to) in self.slots(from).into_iter().zip(self.slots(to)) {
                self.push(Action::Copy { from, to }, None);
            }
        }
    }

    fn copied(&mut self, terms: &[Term]) -> Terms {
        let copies: Terms = terms.iter().map(|term| self.fresh_like(term)).collect();
        self.copy(terms, &copies);
        copies
    }

    /// The slots of the result, for a primitive that only rearranges its operands'.
    fn rearranged(primitive: Primitive, attributes: u64, operands: &[Slots]) -> Option<Result<Slots, EvalError>> {
        Some(match primitive {
            Primitive::Pack | Primitive::MatrixOf | Primitive::PointerTo | Primitive::AddressOf => {
                Ok(operands.concat().into())
            }
            Primitive::HostAddress | Primitive::Resolved | Primitive::Specialised => Ok(operands[0].clone()),
            Primitive::Extract | Primitive::MatrixElement => {
                let element = operands[0].get(attributes as usize).map(|&slot| smallvec![slot]);
                element.ok_or_else(|| EvalError::new(format!("a lane has no element {attributes} of this")))
            }
            _ => return None,
        })
    }

    fn primitive(&mut self, op: OpId, ty: Type, attributes: u64, operands: &[Term]) -> Result<Slots, EvalError> {
        let def = &self.spec.registry[op];
        let primitive = def.primitive.expect("the op is a primitive");
        let (operands, predicate) = def.split_predicate(operands);
        let predicate = predicate.map(|predicate| self.slot(predicate));
        let slots: SmallVec<[Slots; 4]> = operands.iter().map(|operand| self.slots(operand)).collect();
        if let Some(result) = Self::rearranged(primitive, attributes, &slots) {
            return result;
        }
        let first = operands.first().and_then(Term::ty).unwrap_or(Type::UNIT);
        if primitive.is_arithmetic() {
            let op = Arithmetic::new(primitive, first, ty.element(), def.attribute_fields(attributes));
            let results = self.temporaries(slots[slots.len() - 1].len());
            for (element, &result) in results.iter().enumerate() {
                let operand =
                    |index: usize| slots.get(index).map_or(result, |slots| slots[element.min(slots.len() - 1)]);
                self.push(Action::Compute { op, operands: std::array::from_fn(operand), result }, None);
            }
            return Ok(results);
        }

        let results = self.temporaries(ty.count() as usize);
        let (result, operand) = (results[0], |index: usize| slots[index][0]);
        let fields: SmallVec<[u64; 4]> = def.attribute_fields(attributes).collect();
        let access = |kind| {
            let ty = operands.get(1).and_then(Term::ty).unwrap_or(ty);
            let (space, values) = (Space::ALL[fields[0] as usize], slots[1..].concat().into());
            let coherent = !matches!(kind, AccessKind::Load | AccessKind::Store)
                || matches!(
                    Coherence::ALL[fields[fields.len() - 1] as usize],
                    Coherence::Workgroup | Coherence::Device
                );
            Action::Access(Box::new(Access {
                kind,
                space,
                coherent,
                ty,
                address: operand(0),
                values,
                results: results.clone(),
            }))
        };
        let action = match primitive {
            Primitive::Load => access(AccessKind::Load),
            Primitive::Store => access(AccessKind::Store),
            Primitive::Atomic => access(AccessKind::Update(Update::ALL[fields[1] as usize])),
            Primitive::CompareSwap => access(AccessKind::CompareSwap),
            Primitive::ReadRegister => Action::Copy { from: self.register(fields[0]), to: result },
            Primitive::WriteRegister => match self.register(fields[0]) {
                to if self.spec.registry.registers.get(to as usize).is_some_and(|register| register.per_wave) => {
                    Action::Broadcast { from: operand(0), to }
                }
                to => Action::Copy { from: operand(0), to },
            },
            Primitive::Argument => Action::Argument { offset: operand(0), result },
            Primitive::Ballot => Action::Ballot { condition: operand(0), word: attributes as u32, result },
            Primitive::Shuffle => Action::Shuffle { value: operand(0), lane: operand(1), result },
            Primitive::Diverged => Action::Diverged { lanes: operand(0), result },
            Primitive::Jump | Primitive::Call => self.jump(attributes as u32),
            Primitive::JumpTo | Primitive::CallTo | Primitive::ReturnTo => self.jump_to(operand(0)),
            Primitive::SwitchMode => {
                self.switch_mode(&operands[0]);
                return Ok(results);
            }
            Primitive::Converge => Action::Leave(Leave::Converge { lanes: operand(0), retry: self.instruction_start }),
            Primitive::Barrier => Action::Leave(Leave::Barrier),
            Primitive::Exit => Action::Leave(Leave::Exit),
            Primitive::Trap => Action::Leave(Leave::Fault("the kernel trapped".to_owned())),
            Primitive::Fence if self.checks => Action::Check(Check::Fence(Scope::ALL[fields[0] as usize])),
            Primitive::WaveBarrier if self.checks => Action::Check(Check::WaveBarrier),
            // Accesses happen in order here.
            Primitive::Fence | Primitive::WaveBarrier => return Ok(results),
            Primitive::Unspecified => {
                let junk = smallvec![self.constant(0xdead_beef_dead_beef & ty.mask()); results.len()];
                if !self.checks {
                    return Ok(junk);
                }
                let always = self.constant(1);
                return Ok(self.undefined_where(always, &junk, op, ty));
            }
            what => {
                if what == Primitive::Scratch {
                    self.code.scratch_bytes_per_wave = self.code.scratch_bytes_per_wave.max(Some(attributes as u32));
                }
                Action::Query { what, attribute: attributes, result }
            }
        };
        self.push(action, predicate);
        Ok(results)
    }

    /// A guest's registers have the first slots. A pass may add its own, which start at zero.
    fn register(&mut self, index: u64) -> Slot {
        if (index as usize) < self.spec.registry.registers.len() {
            return index as Slot;
        }
        *self.added_registers.entry(index).or_insert_with(|| {
            self.code.initial.push((self.code.slots, 0));
            self.code.slots += 1;
            self.code.slots - 1
        })
    }
}

impl Sink for Compiler<'_> {
    fn emit(&mut self, op: OpId, ty: Type, attributes: u64, operands: &[Term]) -> Result<Term, EvalError> {
        const MAX_DEPTH: u32 = 32;
        let (spec, settings) = (self.spec, self.settings);
        if spec.registry[op].primitive.is_some() {
            return self.primitive(op, ty, attributes, operands).map(|slots| self.value(ty, slots));
        }
        if self.depth == MAX_DEPTH {
            return Err(EvalError::new(format!(
                "the `means` of `{}` never reaches primitives",
                spec.registry[op].name
            )));
        }
        let (operands, predicate) = spec.registry[op].split_predicate(operands);
        self.depth += 1;
        let result = if self.checks {
            self.expand_checked(op, ty, attributes, operands, predicate)
        } else {
            Evaluator::new(spec, settings, self).under(predicate).expand(op, ty, attributes, operands)
        };
        self.depth -= 1;
        result
    }

    fn begin_loop(&mut self, first: &[Term]) -> Result<Terms, EvalError> {
        let arguments = self.copied(first);
        self.loops.push((self.code.steps.len(), arguments.clone()));
        Ok(arguments)
    }

    fn end_loop(&mut self, _: &[Term], yielded: &[Term]) -> Result<Terms, EvalError> {
        let (start, arguments) = self.loops.pop().expect("a loop was begun");
        // An argument may be yielded in another's place, so all are read before any is written.
        let yielded = self.copied(yielded);
        self.copy(&yielded[1..], &arguments);
        let again = self.slot(&yielded[0]);
        self.push(Action::Leave(Leave::Goto(start)), Some(again));
        Ok(arguments)
    }
}

fn define(terms: &mut [Term], values: &[Value], definitions: Terms) {
    values.iter().zip(definitions).for_each(|(value, term)| terms[value.index()] = term);
}
