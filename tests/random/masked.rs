//! Random AMD programs in the idioms that compilers use for divergent control flow, with enough odd instructions
//! among them that some regions must keep their masks.

use fastrand::Rng;
use std::fmt::Write;

/// Each thread records so many words.
pub const RECORDS: u32 = 8;
const MAX_DEPTH: u32 = 4;

struct Generator {
    random: Rng,
    text: String,
    wave_size: u32,
    labels: u32,
    /// One statement in so many is odd.
    oddness: u32,
}

/// `s[0:3]` describes the buffer, and `s8` is the workgroup's index.
pub fn program(seed: u64, wave_size: u32, threads: u32) -> String {
    let mut random = Rng::with_seed(seed);
    let oddness = [6, 30, 1000][random.usize(..3)];
    let mut generator = Generator { random, text: String::new(), wave_size, labels: 0, oddness };
    generator.emit(&format!("v_mad_u32_u24 v9, s8, {threads}, v0; v_mul_u32_u24 v9, {}, v9", 4 * RECORDS));
    for register in 1..5 {
        let factor = generator.random.u32(..) | 0x101;
        generator.emit(&format!("v_mul_lo_u32 v{register}, {factor}, v9; s_add_u32 s1{register}, s8, {factor}"));
    }
    generator.emit("s_mov_MASK FLAG, 0");
    generator.statements(0, 6);
    generator.emit("v_cndmask_b32 v5, 0, 1, FLAG; v_mov_b32 v6, s11");
    for register in 1..7 {
        if register == 1 || generator.random.bool() {
            generator.emit(&format!("buffer_store_dword v{register}, v9, s[0:3], 0 offen offset:{}", 4 * register));
        }
    }
    generator.emit("end:; s_endpgm");
    generator.text
}

impl Generator {
    fn emit(&mut self, lines: &str) {
        let (suffix, half) = (format!("b{}", self.wave_size), if self.wave_size == 32 { "_lo" } else { "" });
        let names = [
            ("MASK", suffix),
            ("EXEC", format!("exec{half}")),
            ("VCC", format!("vcc{half}")),
            ("FLAG", self.mask(16)),
            ("SPARE", self.mask(18)),
        ];
        let lines = names.iter().fold(lines.replace("; ", "\n"), |lines, (name, text)| lines.replace(name, text));
        writeln!(self.text, "{lines}").expect("a string grows");
    }

    fn mask(&self, first: u32) -> String {
        if self.wave_size == 32 { format!("s{first}") } else { format!("s[{first}:{}]", first + 1) }
    }

    fn label(&mut self) -> String {
        self.labels += 1;
        format!("l{}", self.labels)
    }

    fn statements(&mut self, depth: u32, most: u32) {
        (0..self.random.u32(1..=most)).for_each(|_| self.statement(depth));
    }

    fn compare(&mut self) {
        let (register, bit, below) = (self.random.u32(1..5), self.random.u32(5..29), self.random.u32(0..9));
        self.emit(&format!("v_bfe_u32 v8, v{register}, {bit}, 3; v_cmp_gt_u32 VCC, {below}, v8"));
    }

    fn statement(&mut self, depth: u32) {
        let [a, b, c] = [(); 3].map(|()| self.random.u32(1..5));
        let (saved, other) = (self.mask(20 + 4 * depth), self.mask(22 + 4 * depth));
        let (start, skip) = (self.label(), self.label());
        let skipping = |random: &mut Rng, label: &str| {
            if random.u32(..4) > 0 { format!("s_cbranch_execz {label}") } else { String::new() }
        };
        if self.random.u32(..self.oddness) == 0 {
            return self.odd_statement(a, b);
        }
        match self.random.u32(..if depth < MAX_DEPTH { 12 } else { 6 }) {
            0 | 1 => self.emit(&format!("v_xad_u32 v{a}, v{b}, s1{c}, v{a}")),
            2 => self.emit(&format!("v_mul_lo_u32 v{a}, 0x9e3779b1, v{b}")),
            3 => self.emit(&format!("v_cndmask_b32 v{a}, v{b}, v{c}, FLAG")),
            4 => self.emit(&format!("buffer_load_dword v8, v9, s[0:3], 0 offen; v_mad_u32_u24 v8, v8, 31, v{a}; buffer_store_dword v8, v9, s[0:3], 0 offen")),
            5 => {
                self.compare();
                self.emit("s_andn2_MASK FLAG, FLAG, EXEC; s_and_MASK SPARE, VCC, EXEC; s_or_MASK FLAG, FLAG, SPARE");
            }
            6 => {
                self.compare();
                let jump = skipping(&mut self.random, &skip);
                self.emit(&format!("s_and_saveexec_MASK {saved}, VCC; {jump}"));
                self.statements(depth + 1, 3);
                self.emit(&format!("{skip}:; s_or_MASK EXEC, EXEC, {saved}"));
            }
            7 => {
                self.compare();
                let jumps = [&start, &skip].map(|label| skipping(&mut self.random, label));
                self.emit(&format!("s_and_saveexec_MASK {saved}, VCC; s_xor_MASK {saved}, EXEC, {saved}; {}", jumps[0]));
                self.statements(depth + 1, 2);
                self.emit(&format!("{start}:; s_andn2_saveexec_MASK {saved}, {saved}; {}", jumps[1]));
                self.statements(depth + 1, 2);
                self.emit(&format!("{skip}:; s_or_MASK EXEC, EXEC, {saved}"));
            }
            kind @ (8 | 9) => {
                self.emit(&format!("v_bfe_u32 v1{depth}, v{a}, 9, 2; s_mov_b32 s5{depth}, 0; s_mov_MASK {other}, 0; {start}:"));
                self.statements(depth + 1, 2);
                self.emit(&format!("v_cmp_ge_u32 VCC, s5{depth}, v1{depth}; s_or_MASK {other}, VCC, {other}; s_andn2_MASK EXEC, EXEC, {other}"));
                if kind == 8 {
                    self.emit(&format!("s_add_u32 s5{depth}, s5{depth}, 1; s_cbranch_execnz {start}"));
                } else {
                    self.emit(&format!("s_cbranch_execz {skip}; s_add_u32 s5{depth}, s5{depth}, 1"));
                    self.statements(depth + 1, 2);
                    self.emit(&format!("s_branch {start}"));
                }
                self.emit(&format!("{skip}:; s_or_MASK EXEC, EXEC, {other}"));
            }
            10 => {
                self.emit(&format!("s_and_b32 s5{depth}, s1{a}, 1; {start}:"));
                self.statements(depth + 1, 2);
                self.emit(&format!("s_sub_u32 s5{depth}, s5{depth}, 1; s_cbranch_scc0 {start}"));
            }
            _ => {
                self.emit(&format!("s_bitcmp1_b32 s1{a}, {b}; s_cselect_MASK SPARE, -1, 0; s_and_MASK VCC, EXEC, SPARE; s_cbranch_vccnz {skip}"));
                self.statements(depth + 1, 2);
                self.emit(&format!("{skip}:"));
            }
        }
    }

    fn odd_statement(&mut self, a: u32, b: u32) {
        match self.random.u32(..8) {
            0 => self.emit(&format!("s_mul_i32 s1{a}, s1{b}, 77")),
            1 => self.emit(&format!("v_readfirstlane_b32 s1{a}, v{b}")),
            2 => self.emit(&format!("v_readlane_b32 s19, v{b}, 5; v_add_nc_u32 v{a}, s19, v{a}")),
            3 => self.emit(&format!("s_bcnt1_i32_MASK s19, EXEC; v_add_nc_u32 v{a}, s19, v{a}")),
            4 => self.emit(&format!("s_not_MASK EXEC, EXEC; v_add_nc_u32 v{a}, 3, v{b}; s_not_MASK EXEC, EXEC")),
            5 => self.emit(&format!("v_cmp_gt_u32 FLAG, v{a}, v{b}")),
            6 => self.emit("s_cbranch_execz end"),
            _ => {
                self.compare();
                self.emit("s_cmp_lg_u32 vcc_lo, 0; s_addc_u32 s11, s11, 0");
            }
        }
    }
}
