//! Random AMD programs in the idioms that compilers use for divergent control flow, with enough odd statements
//! among them that some regions must keep their masks. Every name here is a macro of idioms.s.

use fastrand::Rng;

/// Each thread has so many words to record in.
pub const RECORDS: u32 = 8;
const MAX_DEPTH: u32 = 4;

const PLAIN: &[&str] = &["mix", "mix", "scramble", "choose", "record", "set_flag"];
const ODD: &[&str] = &[
    "change_scalar",
    "read_first",
    "read_lane",
    "count_lanes",
    "write_other_lanes",
    "overwrite_flag",
    "end_if_none",
    "test_word",
];
/// Statements go between the parts.
const CONSTRUCTS: &[&[&str]] = &[
    &["if_begin", "restore"],
    &["then_begin", "else_begin", "restore"],
    &["loop_begin", "loop_end"],
    &["loop_begin", "loop_break", "loop_back"],
    &["count_begin", "count_end"],
    &["unless_begin", "unless_end"],
];

struct Generator {
    random: Rng,
    lines: Vec<String>,
    wave_size: u32,
    /// One statement in so many is odd.
    oddness: u32,
}

/// `s[0:3]` describes the buffer, and `s8` is the workgroup's index.
pub fn program(seed: u64, wave_size: u32, threads: u32) -> String {
    let mut random = Rng::with_seed(seed);
    let (oddness, live) = ([6, 30, 1000][random.usize(..3)], random.u8(..) | 2);
    let factors = [(); 4].map(|()| (random.u32(..) | 0x101).to_string()).join(", ");
    let mut generator = Generator { random, lines: vec![format!("begin {threads}, {factors}")], wave_size, oddness };
    generator.statements(0, 6);

    let half = if wave_size == 32 { "_lo" } else { "" };
    let names = [
        ("MASK", format!("b{wave_size}")),
        ("EXEC", format!("exec{half}")),
        ("VCC", format!("vcc{half}")),
        ("FLAG", generator.mask(16)),
        ("SPARE", generator.mask(18)),
    ];
    let idioms =
        names.iter().fold(include_str!("idioms.s").to_owned(), |idioms, (name, text)| idioms.replace(name, text));
    format!("{idioms}\n{}\nfinish {live}\n", generator.lines.join("\n"))
}

impl Generator {
    fn mask(&self, first: u32) -> String {
        if self.wave_size == 32 { format!("s{first}") } else { format!("s[{first}:{}]", first + 1) }
    }

    fn statements(&mut self, depth: u32, most: u32) {
        for _ in 0..self.random.u32(1..=most) {
            match self.random.u32(..self.oddness) {
                0 => self.statement(ODD),
                _ if depth < MAX_DEPTH && self.random.bool() => self.construct(depth),
                _ => self.statement(PLAIN),
            }
        }
    }

    fn statement(&mut self, kinds: &[&str]) {
        let [a, b, c] = [(); 3].map(|()| self.random.u32(1..5));
        self.lines.push(format!("{} {a}, {b}, {c}", kinds[self.random.usize(..kinds.len())]));
    }

    fn construct(&mut self, depth: u32) {
        let (register, bit, below) = (self.random.u32(1..5), self.random.u32(5..29), self.random.u32(0..9));
        self.lines.push(format!("compare {register}, {bit}, {below}"));
        let (number, saved) = (self.lines.len(), self.mask(20 + 2 * depth));
        for (index, part) in CONSTRUCTS[self.random.usize(..CONSTRUCTS.len())].iter().enumerate() {
            if index > 0 {
                self.statements(depth + 1, 2);
            }
            self.lines.push(format!("{part} {number}, {depth}, {saved}, {}", self.random.u32(1..5)));
        }
    }
}
