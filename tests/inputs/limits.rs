//! Inputs that would take unbounded time, memory or stack. Each runs on a test thread's 2 MiB.

use relane_fuzz::{DECODER, IR, Machine, SPEC};

#[track_caller]
fn is_refused(items: &str, cause: &str) {
    let refusal = SPEC.check(format!("dialect test;\n{items}").as_bytes()).unwrap_err();
    assert!(refusal.lines().next().unwrap().contains(cause), "{refusal:.300}");
}

fn numbered(count: usize, item: &str) -> String {
    (0..count).map(|index| item.replace('#', &index.to_string())).collect()
}

#[test]
fn a_specs_syntax_is_bounded_in_depth() {
    for opening in ["(", "[", "{", "-", "if ", "if true {} else ", "match 1 { ("] {
        is_refused(&format!("const C = {};", opening.repeat(20_000)), "nested too deeply");
    }
    is_refused(&format!("const C = {{ let {};", "(".repeat(20_000)), "nested too deeply");
    for link in [" + 1", "[0]", "(1)", ".count()"] {
        is_refused(&format!("const C = (1){};", link.repeat(20_000)), "chain is too long");
    }
    is_refused(&format!("simplify r: x{} => x;", " + 1".repeat(20_000)), "chain is too long");
    let chain = format!("{})", " + 1".repeat(200));
    is_refused(&format!("const C = {}1{};", "(".repeat(90), chain.repeat(90)), "chain is too long");

    let siblings = format!("dialect test; const C = [{}];", format!("(1{chain},").repeat(10));
    assert_eq!(SPEC.check(siblings.as_bytes()), Ok(()));
}

#[test]
fn evaluation_is_bounded_in_depth() {
    let (open, close) = ("for _ in 0..1 {".repeat(20), "}".repeat(20));
    is_refused(&format!("fn f() = {open} f() {close}; const C = f();"), "levels of nesting");
    is_refused(r#"operand r() { fn text() = self; } const C = "{r()}";"#, "levels of nesting");
    for wrapped in ["[x]", "r(x)", "for _ in 0..1 { x }"] {
        let grows = format!("operand r(a) {{}} const C = {{ let mut x = 0; for i in 0..65536 {{ x = {wrapped}; }} }};");
        is_refused(&grows, "levels of lists");
    }
}

#[test]
fn evaluation_is_bounded_in_time() {
    is_refused("const C = { for i in 0..65536 { for j in 0..65536 { 0 }; }; };", "steps");
    is_refused("fn f(n) = if n == 0 { 0 } else { f(n - 1) + f(n - 1) }; const C = f(60);", "steps");
    is_refused("const L = 0..65536; const C = { for i in L { -1 in L }; };", "steps");
    // An op that runs out of steps is left unfolded.
    let folded = "op f(x: u32) -> u32 means { for i in 0..65536 { 0 }; x };";
    is_refused(&format!("{folded} const C = {{ for i in 0..65536 {{ f(1) }}; }};"), "must be static");
}

#[test]
fn evaluation_is_bounded_in_memory() {
    for (first, doubled) in [("[0]", "x ++ x"), ("\"a\"", "x ++ x"), ("\"a\"", "\"{x}{x}\""), ("0", "[x, x, x, x]")] {
        let grows = format!("const C = {{ let mut x = {first}; for i in 0..60 {{ x = {doubled}; }} x }};");
        is_refused(&grows, "evaluating this takes more than");
    }
}

#[test]
fn a_number_that_its_table_cannot_hold_is_refused() {
    is_refused(&numbered(66_000, "const C# = 0;"), "functions");
    is_refused(&format!("fn f({}) = 0;", numbered(2000, "x#,")), "variables in a body");
    is_refused(&format!("op f<{}>() means 0;", numbered(300, "T#: int,")), "type variables");
    is_refused(&format!("enum E {{ {} }} op f(const e: E) means 0;", numbered(65, "m#,")), "attribute's enum");
    is_refused("op f(x: vector(u32, 258)) means 0;", "from 1 to 255");
    is_refused("op f() means 0 cost 0x100000000;", "from 0 to 1000000");
    is_refused("guest architectures [] wave 0 size 4 opcode 0;", "from 1 to 128");
    is_refused("const C = vector(u32, 0);", "cannot be 0");
    is_refused("const C = pointer(vector(u32, 16), 4);", "at most 15 scalars");
    assert_eq!(SPEC.check(b"dialect test; enum E { a = 0x7fffffffffffffff, b }"), Ok(()));
}

#[test]
fn long_names_are_not_compared_for_a_hint() {
    let name = "x".repeat(20_000);
    is_refused(&format!("const {name}a = {name}b;"), "unknown name");
    let ops = format!(r#"%{name}a = "gpu.lane_id"() : () -> i32 %y = "gpu.not"(%{name}b) : (i32) -> i32"#);
    let module = format!(r#""relane.kernel"() <{{version = 1}}> ({{ {ops} }}) : () -> ()"#);
    assert!(IR.check(module.as_bytes()).unwrap_err().contains("is not defined here"));
}

/// Each function calls the next twice, so there are 2^40 chains of calls.
#[test]
fn following_calls_is_bounded() {
    let call = |register: u32, words_ahead: u32| 0xbb00_0000 | register << 16 | words_ahead;
    let back = |register: u32| 0xbe80_2000 | register;
    let functions = (0..80).step_by(2).flat_map(|saved| [call(saved + 2, 2), call(saved + 2, 1), back(saved)]);
    let code = [call(0, 0)].into_iter().chain(functions).chain([back(80)]).flat_map(u32::to_le_bytes);
    let machine = Machine::all().iter().position(|machine| machine.architecture == "gfx1030").unwrap() as u8;
    let refusal = DECODER.check(&Vec::from_iter(code.chain([machine]))).unwrap_err();
    assert!(refusal.ends_with("too many chains of calls"), "{refusal}");
}
