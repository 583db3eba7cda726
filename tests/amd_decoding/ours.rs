//! What the specs make of one instruction.

use crate::Target;
use relane_guest::{BareState, Mode, PixelState, StageState, VertexState};
use relane_ir::{Instruction, OpId, Term, Type};
use relane_lang::{EvalError, Evaluator, InstructionBits, Settings, Sink, Spec, Terms};

pub struct Decoder<'a> {
    spec: &'a Spec,
    target: Target,
    settings: Settings,
    /// Those of the vertex and the pixel stage.
    stages: [Settings; 2],
    mode: u32,
}

pub struct Decoded {
    pub text: String,
    pub size: usize,
    /// Why its `means` gives no ops.
    pub failure: Option<EvalError>,
}

/// Takes any op, and forgets it.
struct Discard(u32);

impl<'a> Decoder<'a> {
    pub fn new(spec: &'a Spec, target: Target) -> Self {
        let Target { chip, wave_size } = target;
        let state = BareState {
            chip,
            architecture: None,
            wave_size,
            user_words: 0,
            group_ids: 0,
            mode: Mode::default(),
            local_bytes: 64,
            stage: Default::default(),
        };
        let mut kernel = state.program(&[]).unwrap().kernel;
        // As in a code object, which can do more.
        kernel.properties.clear();
        let vertex = VertexState { ngg: chip.is_rdna(), pa_cl_vs_out_cntl: 7 << 21, ..Default::default() };
        let pixel = PixelState { spi_ps_input_cntl: vec![0, 0x80001, 0x402], ..Default::default() };
        let stages = [StageState::Vertex(vertex), StageState::Pixel(pixel)].map(|stage| {
            Settings::new(spec).with_kernel(spec, &BareState { stage, ..state.clone() }.program(&[]).unwrap().kernel)
        });
        Self { spec, target, settings: Settings::new(spec).with_kernel(spec, &kernel), stages, mode: kernel.mode }
    }

    pub fn decode(&self, word: u128) -> Result<Decoded, EvalError> {
        let (guest, architecture) = self.spec.architecture(self.target.chip.name()).expect("the specs have the chip");
        let (mut bits, mut sink) = (InstructionBits::new(&word.to_le_bytes()), Discard(0));
        let mut evaluator = Evaluator::new(self.spec, &self.settings, &mut sink);
        let (least_size, opcode) = evaluator.size_and_opcode(guest, &mut bits)?;
        let mut first_error = None;
        for op in architecture.instructions(opcode) {
            match evaluator.decode(op, bits, least_size) {
                Ok(Some(instruction)) => {
                    let mut sink = Discard(0);
                    let mut evaluator = Evaluator::new(self.spec, &self.settings, &mut sink);
                    evaluator.mode = self.mode;
                    let text = evaluator.syntax(op, &instruction)?.to_string();
                    let failure = evaluator.expand_instruction(op, &instruction).err();
                    let failure = failure.and_then(|first| self.failure_in_stages(op, &instruction, first));
                    return Ok(Decoded { text, size: instruction.size as usize, failure });
                }
                Ok(None) => {}
                Err(error) => drop(first_error.get_or_insert(error)),
            }
        }
        Err(first_error.unwrap_or_else(|| EvalError::refusal("no instruction has its opcode")))
    }

    /// A fault in any stage, or else the first refusal if every stage refuses.
    fn failure_in_stages(&self, op: OpId, instruction: &Instruction, mut failure: EvalError) -> Option<EvalError> {
        for settings in &self.stages {
            if failure.is_refusal() {
                let error =
                    Evaluator::new(self.spec, settings, &mut Discard(0)).expand_instruction(op, instruction).err()?;
                if !error.is_refusal() || failure.message().starts_with("only the") {
                    failure = error;
                }
            }
        }
        Some(failure)
    }
}

impl Sink for Discard {
    fn emit(&mut self, _: OpId, ty: Type, _: u64, _: &[Term]) -> Result<Term, EvalError> {
        self.0 += 1;
        Ok(if ty == Type::UNIT { Term::Unit } else { Term::Value(ty, self.0) })
    }

    fn begin_loop(&mut self, first: &[Term]) -> Result<Terms, EvalError> {
        first.iter().map(|term| self.emit(OpId(0), term.ty().unwrap_or(Type::UNIT), 0, &[])).collect()
    }

    fn end_loop(&mut self, first: &[Term], _: &[Term]) -> Result<Terms, EvalError> {
        self.begin_loop(first)
    }
}
