//! Narrow integers and 64-bit atomics give the same results on a host that lacks them, simulated or real.

use relane_interp::{Dispatch, Memory};
use relane_lang::{Relaxations, Source, Spec};
use relane_passes::{Context, Usage};
use relane_specs::Profile;
use relane_spirv::{HelperAddresses, Translation};
use relane_vulkan::Device;
use std::collections::BTreeSet;
use std::sync::LazyLock;

/// With more, a busy machine could pause a lock's holder for longer than lavapipe 22.3 lets a loop spin.
const GRID: [u32; 3] = [1, 1, 1];
const THREADS: u32 = 256;
const SLOTS: usize = 32 * (GRID[0] * THREADS) as usize;

static SPEC: LazyLock<Spec> = LazyLock::new(|| {
    let source = Source::new("kernels.rl", include_str!("kernels.rl"));
    relane_specs::builtin().extend(vec![source]).unwrap_or_else(|error| panic!("{error}"))
});

#[test]
fn narrow_integers_are_computed_in_words() {
    let mut random = fastrand::Rng::with_seed(1);
    let edges = [0, 1, 0x7f, 0x80, 0xff, 0x7fff, 0x8000, 0xffff];
    let mut half = || if random.bool() { edges[random.usize(..edges.len())] } else { random.u16(..) };
    // Floats may change a NaN's bits as they move it.
    let no_nan = |bits: u16| if bits & 0x7fff > 0x7c00 { bits & !0x400 } else { bits };
    let input: Vec<u8> =
        (0..4 * SLOTS).flat_map(|at| if at % 4 == 0 { no_nan(half()) } else { half() }.to_le_bytes()).collect();
    let mut used = BTreeSet::new();
    for lacking in [&["int8"][..], &["int16"], &["int8", "int16", "float16"]] {
        for ty in ["i8", "i16"] {
            used.extend(check(&format!("\"test.narrow\"() {{t = {ty}}}"), lacking, &input));
        }
    }
    let names = SPEC.rules.iter().map(|rule| rule.name.as_str());
    let rules = names.filter(|name| name.ends_with("_in_word")).chain(["bits_of_half", "half_of_bits"]);
    assert_eq!(Vec::from_iter(rules.filter(|name| !used.contains(name))), [""; 0]);
}

#[test]
fn wide_atomics_take_a_lock() {
    let used = check("\"test.atomics\"()", &["atomic_int64", "shared_atomic_int64"], &[0; 8 * SLOTS]);
    assert!(used.contains("atomic_under_lock") && used.contains("swap_under_lock"));
    assert!(!used.contains("accumulate_by_words"));
}

#[test]
fn wide_sums_take_none() {
    let used = check("\"test.sums\"()", &["atomic_int64", "shared_atomic_int64"], &[0; 8 * SLOTS]);
    assert!(used.contains("accumulate_by_words") && !used.contains("atomic_under_lock"));
}

/// Gives the rules that were used.
fn check(op: &str, lacking: &[&str], input: &[u8]) -> BTreeSet<&'static str> {
    let shape = format!("shape = {{block = [{THREADS}, 1, 1], dynamic_shared_bytes = 64}}");
    let header = format!("version = 1, wave_size = 32, parameters = [[0, 8]], {shape}");
    let text = format!("\"relane.kernel\"() <{{{header}}}> ({{ {op} : () -> () }}) : () -> ()");
    let module = relane_ir::parse(&SPEC.registry, &text).unwrap();
    let mut memory = Memory::default();
    let buffer = memory.allocate(input.to_vec());
    let dispatch = Dispatch { grid: GRID, arguments: &buffer.to_le_bytes() };
    relane_interp::run(&SPEC, &module, &dispatch, &mut memory).unwrap_or_else(|error| panic!("{error}"));
    let wanted = memory.buffer(buffer);
    assert!(wanted != input);

    let (device, usage) = (Device::open(None).unwrap(), Usage::default());
    for is_simulated in [true, false] {
        let mut profile = if is_simulated { Profile::builtin("nvidia").unwrap() } else { device.probe(None).unwrap() };
        lacking.iter().for_each(|key| profile.set(key, false));
        let (host, costs) = (&profile.settings(&SPEC).unwrap(), &profile.costs(&SPEC).unwrap());
        let context = Context { usage: Some(&usage), ..Context::new(&SPEC, host, costs, Relaxations::NONE) };
        let translation = relane_spirv::translate(&context, module.clone()).unwrap_or_else(|error| panic!("{error}"));
        let asked = translation.reflection.capabilities.iter().map(|name| name.to_lowercase());
        assert_eq!(
            asked.filter(|name| lacking.contains(&name.replace("int64atomics", "atomic_int64").as_str())).count(),
            0
        );

        let got =
            if is_simulated { simulate(&context, &translation, input) } else { launch(&device, &translation, input) };
        let wrong = got.chunks(8).zip(wanted.chunks(8)).enumerate().find(|(_, (got, wanted))| got != wanted);
        assert_eq!(wrong, None, "{op} on {} without {lacking:?}", profile.name);
    }
    usage.rules(&SPEC)
}

fn simulate(context: &Context, Translation { reflection, lowered, .. }: &Translation, input: &[u8]) -> Vec<u8> {
    let mut memory = Memory::default();
    let buffer = memory.allocate(input.to_vec());
    let helpers = HelperAddresses { data: memory.allocate_data(&lowered.kernel.data), ..Default::default() };
    let dispatch =
        Dispatch { grid: GRID, arguments: &reflection.constants.bytes(&buffer.to_le_bytes(), helpers).unwrap() };
    relane_interp::simulate(&SPEC, context.host, lowered, &dispatch, &mut memory, &Default::default())
        .unwrap_or_else(|error| panic!("{error}"));
    memory.buffer(buffer).to_vec()
}

fn launch(device: &Device, Translation { words, reflection, lowered }: &Translation, input: &[u8]) -> Vec<u8> {
    let buffer = device.upload(input).unwrap();
    let (data, shape, arguments) =
        (&Default::default(), lowered.kernel.shape.unwrap(), &buffer.address().to_le_bytes());
    let dispatch = relane_vulkan::Dispatch { words, reflection, data, grid: GRID, shape, arguments };
    device.prepare(&dispatch).unwrap().launch(1).unwrap();
    buffer.download().unwrap()
}
