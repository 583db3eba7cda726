//! The spec language: what expressions give, and how faults are reported.

use relane_ir::{Function, Term, Traits, Type};
use relane_lang::{Builder, Evaluator, Settings, Source, Spec};
use relane_specs::gpu;

fn compile(text: &str) -> Result<Spec, String> {
    let source = Source::new("test.rl", format!("dialect test;\n{text}"));
    relane_specs::builtin().extend(vec![source]).map_err(|error| error.to_string())
}

#[test]
fn static_expressions_have_their_values() {
    let cases = [
        ("1 + 2 * 3 << 1", "14"),
        ("6 & 3 == 2", "true"),
        ("0xabcd[4..12]", "188"),
        ("for i in 1..4 { i * i }", "149"),
        ("[1, 2] ++ [3]", "123"),
        ("3 in [1, 2]", "false"),
        ("match (.down, 5) { (.up, _) => 1, (_, 0..5) => 2, (.down | .nearest, _) => 3 }", "3"),
        ("{ let mut x = 1; let (a, b) = (2, 3); if a < b { x = a * b; } x }", "6"),
        ("u32(1) - 2", "4294967295"),
        ("u8(0x80) >> 8", "0"),
        ("hex(bits(fadd(f32(1.5), 1.0)))", "0x40200000"),
        ("scaled(4)", "8"),
        ("\"{true:.FTZ}{false:.SAT}{{\"", ".FTZ{"),
        ("pair(3, 4).sum()", "7"),
        ("Mode(5)", ".B"),
    ];
    let helpers =
        "fn scaled(x, by = 2) = x * by; operand pair(a, b) { fn sum() = a + b; } enum Mode { a, b = 5 \".B\" }";
    let settings =
        cases.iter().enumerate().map(|(index, (text, _))| format!("setting kernel.case{index} = \"{{ {text} }}\";"));
    let spec =
        compile(&format!("{helpers}\n{}", settings.collect::<String>())).unwrap_or_else(|error| panic!("{error}"));
    for (index, (text, wanted)) in cases.into_iter().enumerate() {
        let found = Settings::new(&spec).get(&spec, &format!("kernel.case{index}")).cloned();
        assert_eq!(found, Some(Term::Text(wanted.into())), "{text}");
    }
}

/// A variable's slot is also that of the `let` around it, and a variable may change between two reads.
#[test]
fn each_read_sees_the_right_variable() {
    let functions = [
        "let outer = { let inner = u32(7); if c { u32(1) } else { inner } }; outer",
        "let mut x = u32(7); x = if c { u32(1) } else { x }; x",
        "let mut x = u32(1); select(c, x, { x = u32(7); x })",
        "let mut x = u32(1); select(c, x + { x = u32(7); u32(0) }, x)",
    ];
    let text = functions.iter().zip(0..).map(|(body, index)| format!("fn f{index}(c) {{ {body} }}"));
    let spec = compile(&text.collect::<String>()).unwrap();
    for (body, index) in functions.iter().zip(0..) {
        let (mut function, settings) = (Function::default(), Settings::new(&spec));
        let condition = Term::Value(Type::BOOL, function.new_value(Type::BOOL).0);
        let callee = spec.function(&format!("test.f{index}")).unwrap();
        Evaluator::new(&spec, &settings, &mut Builder::new(&spec, &mut function)).invoke(callee, &[condition]).unwrap();
        let ops = Vec::from_iter(function.ops().map(|op| (op.id, op.attributes)));
        assert_eq!(ops, [(gpu::CONSTANT, 1), (gpu::CONSTANT, 7), (gpu::SELECT, 0)], "{body}");
    }
}

#[test]
fn a_fault_is_shown_with_its_place() {
    let faults = [
        "fn f(x) = umn(x, 1);",
        "fn f(x) = fadd(x);",
        "fn f(x) = fadd(x, x, .nerest);",
        "fn f(x) { x = 1; }",
        "fn f() = host.flaot64;",
        "fn f() = (1 + ;",
        "op f(x: u32) -> u32;",
        "simplify r: x + 1 relaxes nan_payload => x;",
        "fn half_of(x) = x + f32(1.0);\nconst C = half_of(u32(1));",
        "fn f() = f();\nconst C = f();",
        "pattern twice(x) = x + x;\nsimplify r: twice(a, b) => a;",
        "pattern grown(x) = grown(x + x);\nsimplify r: grown(a) => a;",
        "op first(x: u32) -> u32 means x;\nspell frist = \"x\";",
    ];
    let messages = faults.map(|text| compile(text).expect_err(text));
    insta::assert_snapshot!(messages.join("\n\n"));
}

#[test]
fn a_file_of_two_dialects_is_read_for_each() {
    let texts = [
        "dialect one, two; const STEP = amount(); op step(x: u32) -> u32 means x + STEP; lower stepping: x + 7 => step(x);",
        "dialect one; fn amount() = 1; spell step = \"{x}++\";",
        "dialect two; fn amount() = 2; setting kernel.steps = (one::STEP, STEP);",
    ];
    let sources = texts.map(|text| Source::new("test.rl", text.to_owned()));
    let spec = relane_specs::builtin().extend(sources.into()).unwrap();
    assert_eq!(Settings::new(&spec).get(&spec, "kernel.steps"), Some(&Term::list([1, 2].map(Term::Int))));
    let prints = |name| spec.semantics(spec.registry.op_named(name).unwrap()).prints.is_some();
    assert!(prints("one.step") && !prints("two.step"));
    let added = spec.rules.iter().rev().take(2).map(|rule| (&*rule.name, &*rule.dialect));
    assert_eq!(Vec::from_iter(added), [("two_stepping", "two"), ("stepping", "one")]);
}

/// Such an instruction is expanded twice more, to find where it leads.
#[test]
fn few_instructions_are_taken_for_jumps() {
    let spec = relane_specs::builtin();
    let instructions = || spec.registry.ops.iter().filter(|op| op.traits.has(Traits::INSTRUCTION));
    let jumps: Vec<_> = instructions().filter(|op| op.traits.has(Traits::CONTROL)).map(|op| &op.name).collect();
    assert!(!jumps.is_empty() && jumps.len() < instructions().count() / 10, "{jumps:?}");
}
