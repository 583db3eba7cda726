//! The e-graph does real work: it cancels, it chooses by cost, and it chooses as well as egg's own search does.

use egg::{CostFunction, Extractor, Id, RecExpr, Runner, SymbolLang};
use relane_guest::Container;
use relane_ir::{Module, OpId, Role, Shape, Type, Value};
use relane_lang::{Builder, Source, Spec};
use relane_passes::{Context, Stage, Usage};
use relane_specs::{Accuracy, Profile, gpu};
use std::path::Path;

fn extended(text: &str) -> Spec {
    let source = Source::new("test.rl", text.to_owned());
    relane_specs::builtin().extend(vec![source]).unwrap_or_else(|error| panic!("{error}"))
}

fn with_context<T>(spec: &Spec, profile: &Profile, run: impl FnOnce(&Context) -> T) -> T {
    let (host, costs) = (&profile.settings(spec).unwrap(), &profile.costs(spec).unwrap());
    run(&Context::new(spec, host, costs, Accuracy::Default.relaxations(spec)))
}

fn upscaler(spec: &Spec, profile: &Profile) -> Module {
    let container = Container::parse(include_bytes!("corpus/cases/upscaler/sm_86.cubin")).unwrap();
    let mut module = relane_guest::decode(spec, &container.program("upscaler").unwrap()).unwrap();
    with_context(spec, profile, |context| relane_passes::to_gpu(context, &mut module)).unwrap();
    module
}

fn count(module: &Module, id: OpId) -> usize {
    module.function.ops().filter(|op| op.id == id).count()
}

/// The sums that leave the host's matrices and come straight back.
fn round_trips(module: &Module) -> usize {
    let function = &module.function;
    let moved_out: Vec<Value> =
        function.ops().filter(|op| op.id == gpu::TO_FRAGMENTS).map(|op| op.results[0]).collect();
    let is_sum = |value: Value| matches!(function[value].shape(), Shape::Matrix { role: Role::Sum, .. });
    let moved_in = function.ops().filter(|op| op.id == gpu::FROM_FRAGMENTS && is_sum(op.results[0]));
    moved_in.filter(|op| moved_out.contains(&op.operands[0])).count()
}

#[test]
fn fragment_moves_between_chained_multiplies_cancel() {
    let nvidia = Profile::builtin("nvidia").unwrap();
    let without = extended("dialect gpu; simplify fragments_cancel: from_fragments(m, t) when false => m;");
    let (kept, cancelled) = (upscaler(&without, &nvidia), upscaler(&relane_specs::builtin(), &nvidia));
    assert!(round_trips(&kept) > 0);
    assert_eq!(round_trips(&cancelled), 0);
    assert_eq!(count(&cancelled, gpu::TO_FRAGMENTS), count(&kept, gpu::TO_FRAGMENTS) - round_trips(&kept));
    assert_eq!(count(&cancelled, gpu::MATRIX_MULTIPLY_ADD), count(&kept, gpu::MATRIX_MULTIPLY_ADD));
}

#[test]
fn a_cost_in_the_profile_changes_the_lowering() {
    let (spec, nvidia) = (relane_specs::builtin(), include_str!("../specs/profiles/nvidia.toml"));
    let lowered = |costs: &str| upscaler(&spec, &Profile::parse(&format!("{nvidia}\n{costs}"), &spec).unwrap());
    let (cheap, dear) = (lowered(""), lowered("[costs]\n\"gpu.matrix_multiply_add\" = 100000"));
    assert!(count(&cheap, gpu::MATRIX_MULTIPLY_ADD) > 0);
    assert_eq!(count(&dear, gpu::MATRIX_MULTIPLY_ADD), 0);
    assert!(count(&dear, gpu::SHUFFLE) > count(&cheap, gpu::SHUFFLE));
}

/// A source dialect, and a target whose fused ops overlap, so that no one choice is always the best.
const TILES: &str = "dialect t;
    op leaf(const n: u16) -> u32 prints \"\" cost 0;
    op keep(x: u32) writes prints \"\" cost 0;
    op plus(a: u32, b: u32) -> u32 prints \"\" cost 2;
    op times(a: u32, b: u32) -> u32 prints \"\" cost 5;
    op mad(a: u32, b: u32, c: u32) -> u32 prints \"\" cost 6;
    op plus3(a: u32, b: u32, c: u32) -> u32 prints \"\" cost 3;
    op times3(a: u32, b: u32, c: u32) -> u32 prints \"\" cost 11;
    lower t_plus: a + b => plus(a, b);
    lower t_times: a * b => times(a, b);
    lower t_mad: a * b + c => mad(a, b, c);
    lower t_plus3: (a + b) + c => plus3(a, b, c);
    lower t_times3: (a * b) * c => times3(a, b, c);";

struct SpecCosts<'a>(&'a Spec);

impl CostFunction<SymbolLang> for SpecCosts<'_> {
    type Cost = u32;

    fn cost<C: FnMut(Id) -> u32>(&mut self, node: &SymbolLang, mut of: C) -> u32 {
        const ILLEGAL: u32 = 10_000;
        let op = self.0.registry.op_named(&format!("t.{}", node.op));
        let own = if node.children.is_empty() { 0 } else { op.map_or(ILLEGAL, |op| self.0.registry[op].cost) };
        own + node.children.iter().map(|&child| of(child)).sum::<u32>()
    }
}

fn random_tree(
    builder: &mut Builder,
    leaf: OpId,
    expr: &mut RecExpr<SymbolLang>,
    random: &mut fastrand::Rng,
    depth: u32,
) -> (Value, Id) {
    if depth == 0 || random.u8(..5) == 0 {
        let number = expr.len();
        return (builder.value(leaf, Type::U32, number as u64, &[]), expr.add(SymbolLang::leaf(number.to_string())));
    }
    let [a, b] = [(); 2].map(|()| random_tree(builder, leaf, expr, random, depth - 1));
    let (op, name) = if random.bool() { (gpu::ADD, "+") } else { (gpu::MUL, "*") };
    (builder.apply(op, &[a.0, b.0]), expr.add(SymbolLang::new(name, vec![a.1, b.1])))
}

#[test]
fn only_the_rules_behind_the_result_are_reported() {
    let (spec, portable) = (extended(TILES), Profile::builtin("portable").unwrap());
    let [leaf, keep] = ["t.leaf", "t.keep"].map(|name| spec.registry.op_named(name).unwrap());
    let lower = |usage: &Usage| {
        let mut module = Module::default();
        let mut builder = Builder::new(&spec, &mut module.function);
        let [a, b, c] = [0, 1, 2].map(|number| builder.value(leaf, Type::U32, number, &[]));
        let product = builder.apply(gpu::MUL, &[a, b]);
        let sum = builder.apply(gpu::ADD, &[product, c]);
        builder.op(keep, Type::UNIT, 0, &[sum]);
        with_context(&spec, &portable, |&context| {
            relane_rewrite::rewrite(&Context { usage: Some(usage), ..context }, &mut module, Stage::Target("t"))
        })
    };
    // `t_times` was chosen for the product, which the fused op then made needless; `t_plus` lost.
    let usage = Usage::default();
    lower(&usage).unwrap();
    assert_eq!(Vec::from_iter(usage.rules(&spec)), ["t_mad"]);
    assert!(lower(&Usage::limited(3)).unwrap_err().cause.contains("grows beyond"));
}

#[test]
fn extraction_is_as_cheap_as_that_of_the_stock_runner() {
    let spec = extended(TILES);
    let [leaf, keep] = ["t.leaf", "t.keep"].map(|name| spec.registry.op_named(name).unwrap());
    let rules: [egg::Rewrite<SymbolLang, ()>; _] = [
        egg::rewrite!("swap sum"; "(+ ?a ?b)" => "(+ ?b ?a)"),
        egg::rewrite!("swap product"; "(* ?a ?b)" => "(* ?b ?a)"),
        egg::rewrite!("plus"; "(+ ?a ?b)" => "(plus ?a ?b)"),
        egg::rewrite!("times"; "(* ?a ?b)" => "(times ?a ?b)"),
        egg::rewrite!("mad"; "(+ (* ?a ?b) ?c)" => "(mad ?a ?b ?c)"),
        egg::rewrite!("plus3"; "(+ (+ ?a ?b) ?c)" => "(plus3 ?a ?b ?c)"),
        egg::rewrite!("times3"; "(* (* ?a ?b) ?c)" => "(times3 ?a ?b ?c)"),
    ];
    for seed in 0..200 {
        let (mut module, mut expr) = (Module::default(), RecExpr::default());
        let mut builder = Builder::new(&spec, &mut module.function);
        let (root, _) = random_tree(&mut builder, leaf, &mut expr, &mut fastrand::Rng::with_seed(seed), 5);
        builder.op(keep, Type::UNIT, 0, &[root]);
        let portable = Profile::builtin("portable").unwrap();
        with_context(&spec, &portable, |context| relane_rewrite::rewrite(context, &mut module, Stage::Target("t")))
            .unwrap();
        let ours: u32 = module.function.ops().map(|op| spec.registry[op.id].cost).sum();

        let runner = Runner::default().with_expr(&expr).run(&rules);
        assert_eq!(ours, Extractor::new(&runner.egraph, SpecCosts(&spec)).find_best_cost(runner.roots[0]), "{expr}");
    }
}

/// A translation that reports its rules takes no shortcut.
#[test]
fn shortcuts_give_the_module_that_choosing_does() {
    let (spec, cases) = (relane_specs::builtin(), Path::new(env!("CARGO_MANIFEST_DIR")).join("corpus/cases"));
    for case in ["integers", "floats", "half_pairs", "softmax", "nbody"] {
        for (file, profile) in [("sm_86.cubin", "nvidia"), ("gfx1030.hsaco", "amd")] {
            let bytes = std::fs::read(cases.join(case).join(file)).unwrap();
            let module =
                relane_guest::decode(&spec, &Container::parse(&bytes).unwrap().program(case).unwrap()).unwrap();
            let [short, long] = [None, Some(&Usage::default())].map(|usage| {
                with_context(&spec, &Profile::builtin(profile).unwrap(), |&context| {
                    relane_spirv::translate(&Context { usage, ..context }, module.clone()).unwrap().words
                })
            });
            assert!(short == long, "{case}/{file} differs");
        }
    }
}

#[test]
fn a_loop_that_is_left_early_has_a_break() {
    let (spec, nvidia) = (relane_specs::builtin(), Profile::builtin("nvidia").unwrap());
    let container = Container::parse(include_bytes!("corpus/cases/mandelbrot/sm_86.cubin")).unwrap();
    let module = relane_guest::decode(&spec, &container.program("mandelbrot").unwrap()).unwrap();
    let listing = with_context(&spec, &nvidia, |context| {
        relane_spirv::listing(context, &relane_spirv::translate(context, module).unwrap().lowered).unwrap()
    });
    let mut merges = listing.lines().filter_map(|line| line.trim().strip_prefix("OpLoopMerge ")?.split(' ').next());
    assert!(merges.any(|merge| listing.lines().any(|line| line.trim() == format!("OpBranch {merge}"))), "{listing}");
}
