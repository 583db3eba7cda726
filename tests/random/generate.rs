//! Random programs for the guest of `toy.rl`, as IR text.
//!
//! A program's results do not depend on how its lanes are scheduled. It is a tree of well-nested branches and loops,
//! each with a mask of the lanes inside; only there do lanes look at each other. Its leaves are *tangles*: arbitrary
//! graphs, irreducible ones too, through which each lane finds its own way.

use fastrand::Rng;
use std::fmt::{self, Write};
use std::ops::Range;

pub const MAX_THREADS: u32 = 96;

const INSTRUCTION_BYTES: usize = 16;
const MAX_DEPTH: u32 = 3;

// The registers. Those after `LINK` are the first of several, one for each depth or routine.
const DATA: Range<u32> = 0..4;
/// The same throughout a workgroup, wherever all of it runs.
const UNIFORM: u32 = 4;
const FUEL: u32 = 5;
const LINK: u32 = 8;
const COUNTER: u32 = 16;
const MEMBERS: u32 = 24;

/// What a program may contain beside arithmetic and jumps.
#[derive(Clone, Copy)]
pub struct Features {
    pub exits: bool,
    pub calls: bool,
    pub collectives: bool,
    pub barriers: bool,
}

/// An index into `Generator::labels`.
#[derive(Clone, Copy)]
struct Label(usize);

#[derive(Clone, Copy)]
struct Test {
    register: u32,
    mask: u32,
    negated: bool,
}

const ALWAYS: Test = Test { register: 0, mask: 0, negated: false };

impl std::ops::Not for Test {
    type Output = Self;

    fn not(self) -> Self {
        Self { negated: !self.negated, ..self }
    }
}

impl fmt::Display for Test {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "#toy.test<{}, {}, {}>", self.register, self.mask, self.negated)
    }
}

struct Instruction {
    name: &'static str,
    guard: Test,
    fields: String,
    target: Option<Label>,
}

/// A place in the tree.
#[derive(Clone, Copy)]
struct Scope {
    depth: u32,
    /// Whether every live thread of the workgroup gets here.
    uniform: bool,
}

struct Generator {
    rng: Rng,
    features: Features,
    code: Vec<Instruction>,
    /// The address of each.
    labels: Vec<usize>,
    /// A routine calls only those after it.
    routines: Vec<Label>,
}

pub fn program(seed: u64, features: Features) -> String {
    let mut generator =
        Generator { rng: Rng::with_seed(seed), features, code: Vec::new(), labels: Vec::new(), routines: Vec::new() };
    generator.kernel();
    generator.text()
}

impl Generator {
    fn kernel(&mut self) {
        self.routines = (0..if self.features.calls { 3 } else { 0 }).map(|_| self.label()).collect();
        for register in DATA.chain([UNIFORM]) {
            let key = self.rng.u32(..);
            self.emit(ALWAYS, "seed", format!("d = {register}, uniform = {}, key = {key}", register == UNIFORM));
        }
        self.set(MEMBERS, u32::MAX);
        if self.features.barriers {
            // Every word of shared memory is written before any thread can stop.
            self.pass();
        }
        self.sequence(Scope { depth: 0, uniform: true });
        DATA.for_each(|register| self.emit(ALWAYS, "record", format!("a = {register}")));
        self.emit(ALWAYS, "stop", String::new());

        for index in 0..self.routines.len() {
            self.place(self.routines[index]);
            self.tangle(Some(index));
            self.emit(ALWAYS, "leave", format!("link = {}", LINK + index as u32));
        }
    }

    fn sequence(&mut self, scope: Scope) {
        let Features { collectives, barriers, .. } = self.features;
        for _ in 0..self.rng.u32(1..4) + u32::from(scope.depth == 0) {
            match self.rng.u32(..8) {
                0 | 1 if scope.depth < MAX_DEPTH => self.branch(scope),
                2 if scope.depth < MAX_DEPTH => self.repeat(scope),
                3 => self.work(),
                _ => {
                    let fuel = self.rng.u32(1..6);
                    self.set(FUEL, fuel);
                    self.tangle(None);
                }
            }
            if collectives && self.rng.bool() {
                self.collective(scope);
            }
            if barriers && scope.uniform && self.rng.bool() {
                self.pass();
            }
        }
    }

    /// A test, and the scope of the code that it guards.
    fn split(&mut self, scope: Scope) -> (Test, Scope) {
        let uniform = scope.uniform && self.rng.bool();
        let mut test = self.test();
        if uniform {
            self.emit(ALWAYS, "mix", format!("d = {UNIFORM}, a = {UNIFORM}, b = {UNIFORM}"));
            test.register = UNIFORM;
        }
        (test, Scope { depth: scope.depth + 1, uniform })
    }

    fn branch(&mut self, scope: Scope) {
        let (otherwise, end) = (self.label(), self.label());
        let (test, inner) = self.split(scope);
        self.vote(MEMBERS + inner.depth, scope, test);
        self.goto(!test, otherwise);
        self.sequence(inner);
        self.goto(ALWAYS, end);
        self.place(otherwise);
        if self.rng.bool() {
            self.emit(ALWAYS, "flip", format!("d = {}, a = {}", MEMBERS + inner.depth, MEMBERS + scope.depth));
            self.sequence(inner);
        }
        self.place(end);
    }

    fn repeat(&mut self, scope: Scope) {
        let (top, end) = (self.label(), self.label());
        let counter = COUNTER + scope.depth;
        self.set(counter, 2);
        self.vote(MEMBERS + scope.depth + 1, scope, ALWAYS);
        self.place(top);
        let (test, inner) = self.split(scope);
        self.vote(MEMBERS + inner.depth, inner, test);
        self.goto(!test, end);
        self.sequence(inner);
        self.jump(ALWAYS, "again", format!("fuel = {counter}"), top);
        self.place(end);
    }

    fn tangle(&mut self, routine: Option<usize>) {
        let blocks = self.rng.usize(1..if routine.is_some() { 4 } else { 7 });
        let labels: Vec<_> = (0..=blocks).map(|_| self.label()).collect();
        let callees = routine.map_or(0, |index| index + 1)..self.routines.len();
        for block in 0..blocks {
            self.place(labels[block]);
            self.work();
            for _ in 0..self.rng.u32(1..3) {
                let test = self.test();
                let (backward, forward) = (labels[self.rng.usize(..=block)], &labels[block + 1..]);
                match (self.rng.u32(..12), routine) {
                    (0..4, _) => self.jump(test, "again", format!("fuel = {FUEL}"), backward),
                    (4, _) if self.features.exits => {
                        self.emit(Test { mask: 0x1c00, negated: false, ..test }, "stop", String::new())
                    }
                    (5 | 6, _) if !callees.is_empty() => {
                        let callee = self.rng.usize(callees.clone());
                        self.jump(test, "enter", format!("link = {}", LINK + callee as u32), self.routines[callee]);
                    }
                    (7, Some(index)) => self.emit(test, "leave", format!("link = {}", LINK + index as u32)),
                    (8, None) => {
                        self.emit(ALWAYS, "switch", format!("a = {}", test.register));
                        (0..4).for_each(|_| self.goto_any(ALWAYS, forward));
                        break;
                    }
                    _ => self.goto_any(test, forward),
                }
            }
        }
        self.place(labels[blocks]);
    }

    fn work(&mut self) {
        let [d, a, b] = self.data();
        let guard = if self.rng.u32(..4) == 0 { self.test() } else { ALWAYS };
        self.emit(guard, "mix", format!("d = {d}, a = {a}, b = {b}"));
        if self.rng.u32(..3) == 0 {
            self.emit(guard, "record", format!("a = {d}"));
        }
    }

    fn collective(&mut self, scope: Scope) {
        let ([d, a, b], test) = (self.data(), self.test());
        if self.rng.bool() {
            self.vote(d, scope, test);
        } else {
            self.emit(ALWAYS, "peek", format!("d = {d}, members = {}, a = {a}, b = {b}", MEMBERS + scope.depth));
        }
        self.emit(ALWAYS, "record", format!("a = {d}"));
        // The lanes would otherwise soon hold the same values, and stop diverging.
        self.emit(ALWAYS, "seed", format!("d = {b}, uniform = false, key = {}", self.code.len()));
    }

    fn vote(&mut self, d: u32, scope: Scope, of: Test) {
        if self.features.collectives {
            self.emit(ALWAYS, "vote", format!("d = {d}, members = {}, of = {of}", MEMBERS + scope.depth));
        }
    }

    fn pass(&mut self) {
        let ([d, a, _], step) = (self.data(), self.rng.u32(1..MAX_THREADS));
        self.emit(ALWAYS, "pass", format!("d = {d}, a = {a}, step = {step}"));
    }

    fn data(&mut self) -> [u32; 3] {
        [(); 3].map(|()| self.rng.u32(DATA))
    }

    /// Holds in a quarter, a half or three quarters of the lanes.
    fn test(&mut self) -> Test {
        let mask = if self.rng.bool() { 1 } else { 3 } << self.rng.u32(..16);
        Test { register: self.rng.u32(DATA), mask, negated: self.rng.bool() }
    }

    fn set(&mut self, d: u32, value: u32) {
        self.emit(ALWAYS, "set", format!("d = {d}, value = {value}"));
    }

    fn goto(&mut self, guard: Test, target: Label) {
        self.jump(guard, "goto", String::new(), target);
    }

    fn goto_any(&mut self, guard: Test, targets: &[Label]) {
        let target = targets[self.rng.usize(..targets.len())];
        self.goto(guard, target);
    }

    fn jump(&mut self, guard: Test, name: &'static str, fields: String, target: Label) {
        self.code.push(Instruction { name, guard, fields, target: Some(target) });
    }

    fn emit(&mut self, guard: Test, name: &'static str, fields: String) {
        self.code.push(Instruction { name, guard, fields, target: None });
    }

    fn label(&mut self) -> Label {
        self.labels.push(0);
        Label(self.labels.len() - 1)
    }

    fn place(&mut self, label: Label) {
        self.labels[label.0] = self.code.len() * INSTRUCTION_BYTES;
    }

    fn text(&mut self) -> String {
        let (mut body, mut switches) = (String::new(), Vec::new());
        for (index, Instruction { name, guard, fields, target }) in self.code.iter().enumerate() {
            let address = index * INSTRUCTION_BYTES;
            let target = target.map(|label| format!("target = {:#x}", self.labels[label.0]));
            let attributes = [format!("guard = {guard}"), fields.clone(), target.unwrap_or_default()];
            let attributes: String =
                attributes.iter().filter(|text| !text.is_empty()).map(|text| format!("{text}, ")).collect();
            _ = writeln!(
                body,
                "  \"toy.{name}\"() {{{attributes}relane.size = {INSTRUCTION_BYTES}}} : () -> () loc(\"{address:#x}\")"
            );
            if *name == "switch" {
                switches.push(format!("[{address}, {:?}]", [1, 2, 3, 4].map(|arm| address + arm * INSTRUCTION_BYTES)));
            }
        }
        let functions: Vec<_> = self.routines.iter().map(|label| self.labels[label.0]).collect();
        // Whole waves, and a last one that is partly filled.
        let threads = [32, 45, 64, MAX_THREADS][self.rng.usize(..4)];
        format!(
            "\"relane.kernel\"() <{{version = 1, name = \"random\", architecture = \"toy\", parameters = [[0, 8]], \
             shared_bytes = {}, shape = {{block = [{threads}, 1, 1]}}, functions = {functions:?}, \
             indirect_targets = [{}]}}> ({{\n{body}}}) : () -> ()\n",
            4 * threads,
            switches.join(", ")
        )
    }
}
