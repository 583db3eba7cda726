//! The spec language.

use crate::{Outcome, Target, Unit, message, repository, text};
use relane_lang::{Source, Spec};
use std::sync::LazyLock;

pub const SPEC: Target = Target { name: "spec", property: compiles_or_shows_its_fault, seeds, unit: Unit::Tokens };

/// Constants are what the compiler evaluates, and real specs have only simple ones.
const CONSTANTS: &str = r#"dialect test;
enum Mode { a, b = 5 ".B" }
operand pair(a, b) { fn text() = "{a}, {b}"; fn sum() = a + b; }
fn power(x, n = 2) = if n == 0 { 1 } else { x * power(x, n - 1) };
const A = for (i, j) in [(1, 2), (3, 4)] { power(i, j) << 1 ^ 0xabcd[4..12] / j % 7 } ++ (0..3)[1..2];
const B = match (.down, 5) { (.up, _) => 1, (_, 0..5) => 2, (.down | .nearest, _) => "{pair(3, A)}{true:.X}" };
const C = { let mut x = u32(1); for i in 0..4 { x = umin(x * 3, 40) - u32(u8(i)[0]); } hex(x[1..9]) };
const D = [decimal(fadd(f32(1.5), 1.0), 8), scientific(f16(0x3c00 as f16), 3), number(Mode(5)), pair(1, 2).sum()];
const E = [width(vector(u32, 4)), rows(matrix(f16, 16, 8, .b)), storage(pointer(uint(16), 4)), at_most(u8(3))];
const F = [to_int(f64(2.5), u32, true), convert(f32(0.1), bf16), sext(u8(0x80), u64), fma(f16(2), 3, 4), -1.5 / 2];
"#;

/// Without the guests, which take long to copy and to index.
static GPU: LazyLock<Spec> = LazyLock::new(|| {
    let sources = repository::texts("specs/gpu", ".rl").map(|text| Source::new("gpu.rl", text));
    Spec::compile(sources.collect(), &[]).unwrap()
});

fn compiles_or_shows_its_fault(input: &[u8]) -> Outcome {
    let source = Source::new("input.rl", text(input)?.to_owned());
    GPU.clone().extend(vec![source]).map(drop).map_err(message)
}

fn seeds() -> Vec<Vec<u8>> {
    let tests = ["tests/random", "tests/subgroups", "tests/missing_types", "dialects/interp/tests"];
    // In a dialect of its own, a file of `gpu` does not clash with itself.
    let gpu = repository::texts("specs/gpu", ".rl").map(|text| text.replace("dialect gpu;", "dialect test;"));
    let others =
        tests.into_iter().chain(["specs/shader", "specs/native"]).flat_map(|folder| repository::texts(folder, ".rl"));
    let texts = [CONSTANTS.to_owned()].into_iter().chain(gpu).chain(others);
    // Damage to a comment shows nothing.
    let code = |text: String| text.split_inclusive('\n').filter(|line| !line.trim_start().starts_with("//")).collect();
    texts.map(code).map(String::into_bytes).filter(|text| SPEC.check(text).is_ok()).collect()
}
