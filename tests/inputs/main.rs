//! The properties of `tests/fuzz`, on seeded damage to real inputs and on random instructions.

mod containers;
mod limits;

use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::{Config, RngSeed, TestError, TestRunner};
use relane_fuzz::{BUILTIN, CONTAINER, DECODER, Edit, IR, LAUNCH, Machine, NPY, PROFILE, SPEC, STORED, Target};
use std::cell::Cell;
use std::path::Path;

fn variable(name: &str, default: u32) -> u32 {
    std::env::var(name).map_or(default, |value| value.parse().expect(name))
}

/// A property shows little unless some inputs are accepted and some refused, so that is checked too.
fn check<S: Strategy>(target: &Target, cases: u32, strategy: S, input: impl Fn(S::Value) -> Vec<u8>) {
    let (cases, seed) = (cases * variable("RELANE_EFFORT", 1), variable("RELANE_SEED", 0));
    let config =
        Config { cases, rng_seed: RngSeed::Fixed(seed.into()), failure_persistence: None, ..Config::default() };
    let accepted = Cell::new(0);
    let result = TestRunner::new(config).run(&strategy, |value| {
        accepted.update(|count| count + u32::from(target.check(&input(value)).is_ok()));
        Ok(())
    });
    if let Err(TestError::Fail(reason, value)) = result {
        let path = Path::new(env!("CARGO_TARGET_TMPDIR")).join(format!("{}-{seed}", target.name));
        std::fs::write(&path, input(value)).unwrap();
        panic!("{reason}\nThe input is in {}", path.display());
    }
    result.unwrap();
    let accepted = accepted.get();
    println!("{accepted} of {cases} were accepted");
    assert!((cases / 50..cases - cases / 50).contains(&accepted));
}

fn check_damaged(target: &Target, cases: u32, most_edits: usize) {
    let seeds = (target.seeds)();
    let edits = vec(any::<u32>().no_shrink().prop_map(Edit), 1..=most_edits);
    check(target, cases, ((0..seeds.len()).no_shrink(), edits), |(seed, edits)| {
        edits.iter().fold(seeds[seed].clone(), |input, edit| edit.apply(target.unit, &input))
    });
}

#[test]
fn damaged_containers() {
    check_damaged(&CONTAINER, 400, 24);
}

#[test]
fn damaged_instructions() {
    check_damaged(&DECODER, 4000, 3);
}

#[test]
fn damaged_ir() {
    check_damaged(&IR, 4000, 2);
}

#[test]
fn damaged_specs() {
    check_damaged(&SPEC, 300, 2);
}

#[test]
fn damaged_profiles() {
    check_damaged(&PROFILE, 1000, 2);
}

#[test]
fn damaged_launches() {
    check_damaged(&LAUNCH, 2000, 2);
}

#[test]
fn damaged_arrays() {
    check_damaged(&NPY, 2000, 2);
}

#[test]
fn damaged_bundles_plans_and_keys() {
    check_damaged(&STORED, 200, 4);
}

#[test]
fn random_instructions() {
    for (number, machine) in (0..).zip(Machine::all()) {
        let (_, architecture) = BUILTIN.architecture(machine.architecture).unwrap();
        let opcodes = select(Vec::from_iter(architecture.opcodes.chunk_by(|a, b| a.0 == b.0).map(|same| same[0].0)));
        check(&DECODER, 300, (opcodes, any::<u128>()), |(opcode, mut word)| {
            // An AMD word has its opcode in one of many places, and is likely enough to be valid.
            if machine.chip.is_none() {
                word = word << 12 | opcode as u128;
            }
            let size = if machine.chip.is_some() { 8 } else { 16 };
            let input = |word: u128| [&word.to_le_bytes()[..size], &[number]].concat();
            while let Some(bit) = stray_bit(&input(word)).filter(|&bit| bit < 8 * size && word >> bit & 1 != 0) {
                word ^= 1 << bit;
            }
            input(word)
        });
    }
}

/// `F2FP.SATFINITE.TF32.F16.PACK_B`, whose types do not go together.
#[test]
fn a_senseless_conversion_is_refused_on_purpose() {
    let machine = Machine::all().iter().position(|machine| machine.architecture == "sm_90").unwrap() as u8;
    let word = 0x5081_1000_0240_72ff_0000_0008_ff0c_123e_u128;
    assert_eq!(DECODER.check(&[&word.to_le_bytes()[..], &[machine]].concat()), Ok(()));
}

/// The bit for which the first instruction is refused. A fault is left for the check itself to find.
fn stray_bit(input: &[u8]) -> Option<usize> {
    let refusal = std::panic::catch_unwind(|| DECODER.check(input)).ok()?.err()?;
    let (_, cause) = refusal.strip_prefix("unknown instruction at 0x0000")?.split_once(": bit ")?;
    cause.split_once(' ')?.0.parse().ok()
}

/// The compiler evaluates constants, so these try each operator and built-in function on what it does not expect.
#[test]
fn random_constants() {
    let words = |text: &'static str| select(Vec::from_iter(text.split_whitespace()));
    let literals = words(
        "0 1 2 63 64 255 65536 -1 0x7fffffffffffffff 0x8000000000000000 1.5 1e999 true u8 u32 f16 f64 bool .a .up \
         u8(255) u32(7) u64(-1) f32(0.5) bf16(3) \"é\" () [] [1,2] add vector(u32,4)",
    );
    let expression = literals.prop_map(str::to_owned).prop_recursive(2, 6, 3, move |inner| {
        let operators = words("as * / % + - ++ << >> & ^ | .. == != < >= in && ||");
        let unary = words("- ! width count element uint pointee number at_most hex fail u16 f32 leading_zeros sqrt");
        let binary = words("vector pointer decimal scientific sar sext trunc convert fadd extract umin bitcast");
        let pair = || (inner.clone(), inner.clone());
        prop_oneof![
            (operators, pair()).prop_map(|(operator, (a, b))| format!("({a} {operator} {b})")),
            (unary, inner.clone()).prop_map(|(function, a)| format!("{function}({a})")),
            (binary, pair()).prop_map(|(function, (a, b))| format!("{function}({a}, {b})")),
            pair().prop_map(|(a, b)| format!("({a})[{b}]")),
            (inner.clone(), pair()).prop_map(|(a, (b, c))| format!("({a})[{b}..{c}]")),
            pair().prop_map(|(a, b)| format!("\"{{{a}}} {{[{b}]}}\"")),
        ]
    });
    check(&SPEC, 500, expression, |text| format!("dialect test; const C = {text};").into());
}
