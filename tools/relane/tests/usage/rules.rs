//! `relane rules`: the built-in rules pass, and wrong ones do not.

use crate::sandbox::Sandbox;

/// Fuzzes a rule named `mine`. Gives the exit status, what was printed, and the figures.
fn fuzz(dialect: &str, rule: &str, options: &str) -> (Option<i32>, String, serde_json::Value) {
    let sandbox = Sandbox::of("saxpy");
    sandbox.write("mine.rl", format!("dialect {dialect};\nrule mine: {rule};\n"));
    let output = sandbox.relane(format!("rules fuzz --spec mine.rl --only mine --stats stats.json {options}").trim());
    let printed = String::from_utf8([output.stdout, output.stderr].concat()).unwrap();
    assert!(sandbox.path("stats.json").exists(), "{printed}");
    (output.status.code(), printed, sandbox.json("stats.json"))
}

#[track_caller]
fn refutes(dialect: &str, rule: &str, says: &str) {
    let (status, printed, stats) = fuzz(dialect, rule, "");
    assert!(status == Some(1) && stats["refuted"] == 1 && printed.contains(says), "{rule}: {printed}");
}

#[test]
fn every_built_in_rule_is_tested() {
    let sandbox = Sandbox::of("saxpy");
    let output = sandbox.relane("rules fuzz --stats stats.json");
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stdout));
    assert_eq!(sandbox.json("stats.json")["tested"], sandbox.succeeds("rules list").lines().count());
}

#[test]
fn mutants_are_caught() {
    let sandbox = Sandbox::of("saxpy");
    sandbox.succeeds("rules mutate --mutants 60 --stats stats.json");
    assert!(sandbox.json("stats.json")["caught"].as_u64().unwrap() >= 36);
}

#[test]
fn a_counterexample_is_small_and_replays() {
    let rule = "fadd(x: f32, const c) when number(bits(c)) == 0 => x";
    let (_, printed, _) = fuzz("gpu", rule, "--seed 7");
    for part in ["mine.rl:2:6", "x: f32 = 0x80000000 (-0.0)", "left side gives  0x00000000", "--only mine --seed 7"] {
        assert!(printed.contains(part), "{printed}");
    }
    assert_eq!(printed, fuzz("gpu", rule, "--seed 7").1);
    refutes("gpu", "(x: u32) / 2 => sar(x, 1)", "x: u32 = 0x80000000\n");
}

#[test]
fn narrow_inputs_take_every_value() {
    let rule = "!(x: u16) => if x == 0x6d3b { x } else { !x }";
    refutes("gpu", rule, "x: u16 = 0x6d3b");
    assert_eq!(fuzz("gpu", rule, "--exhaustive 8").0, Some(0));
}

#[test]
fn a_relaxation_allows_only_its_own_differences() {
    for (left, right, needed) in [
        ("with_nan(x, _)", "x", "nan_payloads"),
        ("flush(x: f32)", "x", "f32_denormals"),
        ("fadd(x: f32, 0.0)", "x", "signed_zeros"),
        ("fma(a, b, c)", "fadd(fmul(a, b), c)", "contraction"),
        ("fadd(x: f32, fneg(x))", "0.0", "non_finite"),
    ] {
        let all = ["nan_payloads", "f32_denormals", "signed_zeros", "contraction", "non_finite"];
        // An infinity or a NaN excuses any payload too.
        let excuses = |name: &&str| *name == needed || (needed, *name) == ("nan_payloads", "non_finite");
        let others: Vec<_> = all.into_iter().filter(|name| !excuses(name)).collect();
        refutes("gpu", &format!("{left} relaxes {} => {right}", others.join(", ")), "the right side gives");
        let (status, printed, _) = fuzz("gpu", &format!("{left} relaxes {needed} => {right}"), "");
        assert_eq!(status, Some(0), "{printed}");
    }
    refutes("gpu", "flush(x: f32) relaxes f32_denormals => if is_zero(flush(x)) { 1 as f32 } else { x }", "0x00000001");
}

#[test]
fn an_approximate_function_keeps_its_bound() {
    let nudged = |by| {
        let result = "if magnitude(x) - 0x3f800001 < 0x10000 { (bits(exp2(x)) + BY) as f32 } else { exp2(x) }";
        format!("exp2(x: f32) => {}", result.replace("BY", by))
    };
    assert_eq!(fuzz("gpu", &nudged("1"), "").0, Some(0));
    refutes("gpu", &nudged("3"), "the right side gives");
}

#[test]
fn leaning_on_a_target_is_wrong() {
    refutes("spv", "a << n => shift_left(a, n)", "the right side gives an undefined value");
    refutes("spv", "a / b => divide(a, b)", "the behaviour of `spv.divide` is undefined");
    refutes("spv", "fadd(a: f32, b) when sound(a) => float_add(a, b)", "host.f32_denormals = false");
}

#[test]
fn lanes_memory_and_order_are_compared() {
    refutes("gpu", "read_first(value: u32) => shuffle(value, 0)", "an undefined value");
    refutes("gpu", "store(address, value: u8, space, _) => store(address, u32(value), space)", "the right side");
    refutes("gpu", "atomic(address, value: u32, space, .or) => load(address, space, u32, .device)", "the right side");
    refutes("gpu", "barrier() => wave_barrier()", "a race");
}

#[test]
fn an_empty_check_is_no_pass() {
    for rule in ["x + _ when width(x) == 7 => x", "spv::shift_left(x: u32, 40) => x"] {
        let (status, printed, stats) = fuzz("gpu", rule, "");
        assert!(status == Some(1) && stats["unchecked"] == 1 && stats["tested"] == 0, "{rule}: {printed}");
    }
    Sandbox::of("saxpy").refuses("rules fuzz --only sub_slef", "did you mean `sub_self`?");
}
