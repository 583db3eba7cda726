//! Random programs for any guest whose specs describe a frame. Each has only one right result.

mod encoder;
mod frame;
mod inputs;
mod probe;
mod program;

pub use encoder::{Sample, joined};
pub use frame::{Frame, Words};
pub use inputs::Inputs;
pub use probe::Admitted;
pub use program::RandomProgram;

use crate::instance::numbers::pick;
use encoder::Encoder;
use fastrand::Rng;
use frame::{Idiom, MOST_PARTS};
use program::Statement;
use relane_ir::{OpId, suggestion};
use relane_lang::Spec;
use relane_specs::gpu::Idiom as Kind;

const MOST_DEPTH: u32 = 3;
const WORKGROUPS: [u32; 8] = [32, 64, 64, 64, 64, 128, 40, 71];
/// What a program's instructions may cost together. The last allows a matrix multiply.
const BUDGETS: [(u32, u32); 3] = [(250, 48), (1000, 15), (30_000, 1)];

#[derive(Debug, thiserror::Error)]
pub enum GeneratorError {
    #[error("no spec describes the architecture `{name}`; these are known: {}{suggestion}", known.join(", "))]
    Architecture { name: String, known: Vec<String>, suggestion: String },
    #[error("random programs need the function `{0}`, which no spec defines")]
    Missing(String),
    #[error("`{0}` does not give what random programs need")]
    Shape(&'static str),
    #[error("the instruction is refused, or does not keep to the frame's data")]
    Inadmissible,
    #[error("{0}")]
    Spec(String),
    #[error("the frame of a random program is faulty: {0}")]
    Guest(#[from] relane_guest::GuestError),
}

type Result<T> = std::result::Result<T, GeneratorError>;

pub struct Generator<'a> {
    spec: &'a Spec,
    architecture: &'a str,
    encoder: Encoder<'a>,
    idioms: Vec<Idiom>,
}

/// Which threads reach a place.
#[derive(Clone, Copy, PartialEq)]
enum Company {
    Undetermined,
    Some,
    All,
}

/// A program that is being drawn.
struct Draft<'a> {
    generator: &'a Generator<'a>,
    frame: &'a Frame<'a>,
    random: Rng,
    budget: u32,
    /// Some threads may have ended.
    has_exit: bool,
    /// Within a loop that all threads run, where an exit would also come before what has been drawn.
    is_repeated: bool,
    /// Such a program can run at any subgroup width, which is a path of its own.
    keeps_lanes_apart: bool,
}

impl<'a> Generator<'a> {
    pub fn new(spec: &'a Spec, name: &str) -> Result<Self> {
        let known = || spec.guests.iter().flat_map(|guest| &guest.architectures).map(|known| known.name.as_str());
        let (guest, architecture) = spec.architecture(name).ok_or_else(|| GeneratorError::Architecture {
            name: name.to_owned(),
            known: known().map(str::to_owned).collect(),
            suggestion: suggestion(name, known()),
        })?;
        let widest = Frame::new(spec, name, u32::MAX, 64, true)?;
        let idioms = widest.idioms()?;
        let mut code = [&widest.prologue[..], &widest.epilogue].concat();
        for (&idiom, choice) in idioms.iter().zip([0, u32::MAX].into_iter().cycle()) {
            code.extend(widest.parts(idiom, 0, choice, Default::default())?.concat());
        }
        let mut rest = &code[..];
        let sizes = widest.decode(&code)?.into_iter().map(|(_, instruction)| instruction.size as usize / 4);
        let models = sizes.filter_map(|size| rest.split_off(..size)).map(joined).collect();
        let encoder = Encoder::new(guest, architecture, widest, models);
        Ok(Self { spec, architecture: &architecture.name, encoder, idioms })
    }

    /// Every instruction of the architecture.
    pub fn ops(&self) -> impl ExactSizeIterator<Item = OpId> {
        self.encoder.ops()
    }

    /// A narrow host repeats the code for several lanes, so it gets shorter programs.
    pub fn program(&self, seed: u64, host_width: u32) -> Result<RandomProgram<'a>> {
        let mut random = Rng::with_seed(seed);
        let frame = Frame::new(self.spec, self.architecture, random.u32(..), pick(&mut random, &WORKGROUPS), true)?;
        let inputs = Inputs::new(&frame, &mut random);
        let budgets: Vec<_> = BUDGETS.iter().flat_map(|&(budget, times)| (0..times).map(move |_| budget)).collect();
        let folds = frame.kernel.wave_size.div_ceil(host_width.max(1));
        let budget = (pick(&mut random, &budgets) / folds).max(100);
        let keeps_lanes_apart = random.u8(..4) == 0;
        let mut draft = Draft {
            generator: self,
            frame: &frame,
            random,
            budget,
            has_exit: false,
            is_repeated: false,
            keeps_lanes_apart,
        };
        let body = draft.statements(0, Company::All)?;
        Ok(RandomProgram { frame, body, inputs })
    }

    /// A frame for single instructions, with no shared or local memory.
    pub fn plain_frame(&self, threads: u32) -> Result<Frame<'a>> {
        Frame::new(self.spec, self.architecture, 0, threads, false)
    }

    /// An instruction with random operands and modifiers, unless this attempt found none that the frame admits.
    pub fn sample(&self, op: OpId, frame: &Frame, random: &mut Rng) -> Option<Sample> {
        self.encoder.of_op(op, frame, u32::MAX, random)
    }

    /// One that is like another, which reaches combinations that a fresh draw seldom does.
    pub fn neighbour(&self, sample: &Sample, frame: &Frame, random: &mut Rng) -> Option<Sample> {
        self.encoder.changed(sample.clone(), frame, u32::MAX, random)
    }
}

impl Draft<'_> {
    fn statements(&mut self, depth: u32, company: Company) -> Result<Vec<Statement>> {
        let mut statements = Vec::new();
        for _ in 0..if depth == 0 { self.random.u32(4..16) } else { self.random.u32(1..4) } {
            let statement = match self.random.u8(..5) {
                0 if depth < MOST_DEPTH => self.idiom(depth, company)?,
                _ => (0..4).find_map(|_| self.instruction(company)),
            };
            statements.extend(statement);
        }
        Ok(statements)
    }

    fn instruction(&mut self, company: Company) -> Option<Statement> {
        // No one instruction takes all that is left.
        let sample = self.generator.encoder.any(self.frame, self.budget / 2 + 20, &mut self.random)?;
        let Admitted { cost, sees_active_lanes, reads_other_lanes, switches_mode, approximates, .. } = sample.admitted;
        let is_full = self.frame.thread_count().is_multiple_of(self.frame.kernel.wave_size) && !self.has_exit;
        let has_all_lanes = self.frame.kernel.lockstep || company == Company::All && is_full;
        let is_undetermined = approximates.is_some()
            || reads_other_lanes && !has_all_lanes
            || sees_active_lanes && company == Company::Undetermined;
        // Waves in different modes run different copies of a barrier.
        let is_unwanted = switches_mode && company != Company::All
            || self.keeps_lanes_apart && (sees_active_lanes || reads_other_lanes)
            || !sample.has_effect() && !switches_mode && self.random.u8(..4) > 0;
        if is_undetermined || is_unwanted {
            return None;
        }
        self.budget = self.budget.saturating_sub(cost);
        Some(Statement::Instruction(sample))
    }

    fn idiom(&mut self, depth: u32, company: Company) -> Result<Option<Statement>> {
        let Some(&idiom) = self.random.choice(&self.generator.idioms) else { return Ok(None) };
        let within = match idiom.kind {
            Kind::NeedsAll | Kind::NeedsLive if company != Company::All => return Ok(None),
            Kind::NeedsAll if self.has_exit => return Ok(None),
            Kind::Exits if self.is_repeated || self.random.bool() => return Ok(None),
            Kind::Exits => {
                self.has_exit = true;
                company
            }
            Kind::Keeps | Kind::NeedsAll | Kind::NeedsLive => company,
            Kind::Divides if company != Company::Undetermined => Company::Some,
            Kind::Divides | Kind::Scatters => Company::Undetermined,
        };
        let choice = self.random.u32(..);
        let parts = self.frame.parts(idiom, depth, choice, [[0; MOST_PARTS]; 2])?.len();
        let was_repeated = self.is_repeated;
        self.is_repeated |= within == Company::All;
        let bodies = (1..parts).map(|_| self.statements(depth + 1, within)).collect::<Result<_>>()?;
        self.is_repeated = was_repeated;
        Ok(Some(Statement::Idiom { idiom, choice, bodies }))
    }
}
