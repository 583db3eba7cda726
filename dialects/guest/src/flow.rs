//! Where control can go after an instruction. This is read off its `means`, so no opcode is named here.

use relane_ir::{Instruction, Kernel, OpId, Primitive, Term, Traits, Type};
use relane_lang::{EvalError, Evaluator, Settings, Sink, Spec, Terms};
use smallvec::SmallVec;

/// A way to leave an instruction other than by reaching its end.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Transfer {
    Jump(u32),
    /// To one of the instruction's indirect targets.
    JumpIndirect,
    Call(u32),
    /// To one of those, or without any to one of the functions whose address is taken.
    CallIndirect,
    /// A jump instead, if the instruction has indirect targets.
    Return,
    Exit,
}

pub struct Flow {
    pub transfers: SmallVec<[Transfer; 1]>,
    pub falls_through: bool,
    /// Lanes wait for each other here.
    pub converges: bool,
    /// It switches to a mode that depends on registers.
    pub computes_mode: bool,
}

struct Recorder<'a> {
    spec: &'a Spec,
    flow: Flow,
    values: u32,
}

impl Transfer {
    /// What a control op does, given its attribute word.
    pub fn of(primitive: Primitive, attributes: u64) -> Self {
        match primitive {
            Primitive::Jump => Self::Jump(attributes as u32),
            Primitive::JumpTo => Self::JumpIndirect,
            Primitive::Call => Self::Call(attributes as u32),
            Primitive::CallTo => Self::CallIndirect,
            Primitive::ReturnTo => Self::Return,
            _ => Self::Exit,
        }
    }

    /// Where the transfer at `address` may lead, returns aside.
    pub fn targets<'a>(&'a self, kernel: &'a Kernel, address: u32) -> &'a [u32] {
        let listed = kernel.indirect_targets.get(&address);
        match self {
            Self::Jump(target) | Self::Call(target) => std::slice::from_ref(target),
            Self::JumpIndirect | Self::Return => listed.map_or(&[], Vec::as_slice),
            Self::CallIndirect => listed.unwrap_or(&kernel.address_taken),
            Self::Exit => &[],
        }
    }

    /// Whether control comes back to the next instruction. Compilers also use calls as long jumps.
    pub fn returns(self, kernel: &Kernel) -> bool {
        match self {
            Self::Call(target) => kernel.functions.contains(&target),
            other => other == Self::CallIndirect,
        }
    }
}

impl Flow {
    pub fn of(
        spec: &Spec,
        settings: &Settings,
        op: OpId,
        instruction: &Instruction,
        address: u32,
    ) -> Result<Self, EvalError> {
        let mut recorder = Recorder {
            spec,
            flow: Self { transfers: SmallVec::new(), falls_through: true, converges: false, computes_mode: false },
            values: 0,
        };
        if spec.registry[op].traits.has(Traits::CONTROL) {
            let mut evaluator = Evaluator::new(spec, settings, &mut recorder);
            evaluator.address = address;
            evaluator.expand_instruction(op, instruction)?;
        }
        Ok(recorder.flow)
    }

    /// Whether what follows depends on the values of registers.
    pub fn is_indirect(&self) -> bool {
        let indirect = |transfer: &Transfer| {
            matches!(transfer, Transfer::JumpIndirect | Transfer::CallIndirect | Transfer::Return)
        };
        self.computes_mode || self.transfers.iter().any(indirect)
    }

    /// Every address that may run after the instruction at `address`, or after a call from it.
    pub fn successors(&self, kernel: &Kernel, address: u32, next: u32) -> SmallVec<[u32; 2]> {
        let targets = self.transfers.iter().flat_map(|transfer| transfer.targets(kernel, address)).copied();
        let goes_on = self.falls_through || self.transfers.iter().any(|transfer| transfer.returns(kernel));
        targets.chain(goes_on.then_some(next)).collect()
    }
}

impl Sink for Recorder<'_> {
    fn emit(&mut self, op: OpId, ty: Type, attributes: u64, operands: &[Term]) -> Result<Term, EvalError> {
        let def = &self.spec.registry[op];
        if let Some(primitive) = def.primitive.filter(|_| def.traits.has(Traits::CONTROL) && self.flow.falls_through) {
            self.flow.transfers.push(Transfer::of(primitive, attributes));
            self.flow.falls_through = def.split_predicate(operands).1.is_some();
        }
        self.flow.converges |= def.primitive == Some(Primitive::Converge);
        self.flow.computes_mode |= def.primitive == Some(Primitive::SwitchMode) && operands[0].bits().is_none();
        Ok(self.unknown(ty))
    }

    fn begin_loop(&mut self, first: &[Term]) -> Result<Terms, EvalError> {
        Ok(first.iter().filter_map(Term::ty).map(|ty| self.unknown(ty)).collect())
    }

    fn end_loop(&mut self, first: &[Term], _: &[Term]) -> Result<Terms, EvalError> {
        self.begin_loop(first)
    }
}

impl Recorder<'_> {
    fn unknown(&mut self, ty: Type) -> Term {
        self.values += 1;
        if ty == Type::UNIT { Term::Unit } else { Term::Value(ty, self.values) }
    }
}
