//! Random programs must give the same results after every pass as they do as machine code.
//!
//! `RELANE_SEEDS=1000..2000` tries other seeds. A program that fails is left in a file, for `relane opt --spec`.

#[path = "../support/bare.rs"]
mod bare;
mod generate;
mod masked;

use anyhow::{Context as _, Result, ensure};
use generate::{Features, MAX_THREADS};
use relane_interp::{Dispatch, Memory};
use relane_ir::Module;
use relane_lang::{Relaxations, Settings, Source, Spec};
use relane_passes::{Context, PASSES};
use relane_specs::{Profile, gpu};
use relane_spirv::Translation;
use relane_vulkan::Device;
use std::ops::Range;
use std::path::Path;
use std::sync::LazyLock;

const SEEDS: Range<u64> = 0..48;
/// Each seed takes one.
const SUBGROUP_SIZES: [u32; 6] = [1, 4, 8, 16, 32, 64];
const GRID: [u32; 3] = [2, 1, 1];
const BUFFER_BYTES: usize = (GRID[0] * MAX_THREADS * 4 * masked::RECORDS) as usize;

const JUMPS: Features = Features { exits: false, calls: false, collectives: false, barriers: false };
const EVERYTHING: Features = Features { exits: true, calls: true, collectives: true, barriers: true };

static SPEC: LazyLock<Spec> = LazyLock::new(|| {
    let toy = Source::new("toy.rl", include_str!("toy.rl"));
    relane_specs::builtin().extend(vec![toy]).unwrap_or_else(|error| panic!("{error}"))
});

#[test]
fn jumps() {
    for_each_program("jumps", JUMPS, check_passes);
}

#[test]
fn exits_and_calls() {
    for_each_program("exits_and_calls", Features { exits: true, calls: true, ..JUMPS }, check_passes);
}

#[test]
fn collectives() {
    for_each_program("collectives", Features { collectives: true, ..JUMPS }, check_passes);
}

#[test]
fn barriers() {
    for_each_program("barriers", Features { barriers: true, exits: true, ..JUMPS }, check_passes);
}

#[test]
fn everything() {
    for_each_program("everything", EVERYTHING, check_passes);
}

#[test]
fn masks() {
    let mut without_votes = 0;
    for_each_module("masks", masked_module, |seed, module, expected| {
        let mut recovered = module.clone();
        relane_passes::to_gpu(&Host::new(&builtin("portable"))?.context(), &mut recovered)?;
        let has = |id| recovered.function.ops().any(|op| op.id == id);
        without_votes += usize::from(has(gpu::REPEAT) && !has(gpu::BALLOT));
        check_passes(seed, module, expected)
    });
    assert!(without_votes > 0, "no program with a loop lost all of its masks");
}

fn masked_module(seed: u64) -> Module {
    let (wave_size, threads) = ([32, 64][seed as usize / 6 % 2], [64, 50, 7][seed as usize / 12 % 3]);
    assert!((GRID[0] * threads * masked::RECORDS * 4) as usize <= BUFFER_BYTES);
    let code = bare::assemble(&masked::program(seed, wave_size, threads), wave_size);
    bare::decode(&SPEC, &code, wave_size, threads).expect("the generator writes valid programs")
}

/// On the device that the Vulkan loader offers, with its own subgroups and with none.
#[test]
fn on_vulkan() {
    let device = Device::open(None).expect("`./test` installs a driver");
    let profiles = [device.probe(None).expect("the device can be probed"), builtin("minimal")];
    // lavapipe takes seconds to compile a folded program, and minutes if it has many barriers.
    for_each_program("on_vulkan", Features { barriers: false, ..EVERYTHING }, |seed, module, expected| {
        if seed % 11 != 0 {
            return Ok(());
        }
        let host = Host::new(&profiles[usize::from(seed % 4 == 3)])?;
        let (data, shape) = (&module.kernel.data.clone(), module.kernel.shape.context("there is no launch")?);
        let Translation { words, reflection, .. } = &relane_spirv::translate(&host.context(), module)?;
        let buffer = device.upload(&[0; BUFFER_BYTES])?;
        let arguments = &buffer.address().to_le_bytes();
        device
            .prepare(&relane_vulkan::Dispatch { words, reflection, data, shape, grid: GRID, arguments })?
            .launch(1)?;
        compare(&buffer.download()?, expected)
    });
}

fn seeds() -> Range<u64> {
    let Ok(range) = std::env::var("RELANE_SEEDS") else { return SEEDS };
    let bounds = range.split_once("..").and_then(|(start, end)| Some(start.parse().ok()?..end.parse().ok()?));
    bounds.filter(|bounds| !bounds.is_empty()).expect("RELANE_SEEDS is a range, such as 0..1000")
}

/// `check` gets the seed, the program, and what the program leaves in its buffer.
fn for_each_program(name: &str, features: Features, check: impl Fn(u64, Module, &[u8]) -> Result<()>) {
    let parse = |seed| relane_ir::parse(&SPEC.registry, &generate::program(seed, features));
    for_each_module(name, |seed| parse(seed).expect("the generator writes valid programs"), check);
}

fn for_each_module(name: &str, make: impl Fn(u64) -> Module, mut check: impl FnMut(u64, Module, &[u8]) -> Result<()>) {
    let (mut failures, mut recording) = (Vec::new(), 0);
    for seed in seeds() {
        let module = make(seed);
        let text = relane_ir::print(&SPEC.registry, &module);
        let expected = interpret(&Settings::new(&SPEC), &module).expect("the generator writes programs that end");
        recording += usize::from(expected.iter().any(|&byte| byte != 0));
        if let Err(error) = check(seed, module, &expected) {
            let path = Path::new(env!("CARGO_TARGET_TMPDIR")).join(format!("{name}-{seed}.mlir"));
            std::fs::write(&path, &text).expect("the program can be saved");
            failures.push((text.lines().count(), format!("{}: {error:#}", path.display())));
        }
    }
    assert!(2 * recording > seeds().count(), "most programs record nothing");
    failures.sort();
    let shortest: Vec<_> = failures.iter().take(5).map(|(_, failure)| failure.as_str()).collect();
    assert!(failures.is_empty(), "{} programs fail. The shortest:\n{}", failures.len(), shortest.join("\n"));
}

fn interpret(host: &Settings, module: &Module) -> Result<Vec<u8>> {
    let mut memory = Memory::default();
    let buffer = memory.allocate(vec![0; BUFFER_BYTES]);
    // A pointer, which is also the start of a descriptor.
    let arguments = [buffer, BUFFER_BYTES as u64 | u64::from(bare::RAW_BUFFER) << 32].map(u64::to_le_bytes);
    let dispatch = Dispatch { grid: GRID, arguments: arguments.as_flattened() };
    relane_interp::run_on(&SPEC, host, module, &dispatch, &mut memory)?;
    Ok(memory.buffer(buffer).to_vec())
}

fn compare(found: &[u8], expected: &[u8]) -> Result<()> {
    let words = found.chunks(4).zip(expected.chunks(4)).enumerate();
    let wrong: Vec<_> = words.filter(|(_, (found, expected))| found != expected).map(|(thread, _)| thread).collect();
    ensure!(wrong.is_empty(), "{} threads differ, from thread {} on", wrong.len(), wrong[0]);
    Ok(())
}

fn check_passes(seed: u64, mut module: Module, expected: &[u8]) -> Result<()> {
    let size = SUBGROUP_SIZES[seed as usize % SUBGROUP_SIZES.len()];
    let mut profile = builtin(if size == 1 { "minimal" } else { "portable" });
    profile.set("subgroup_size", size);
    profile.set("barriers_skip_exited", seed % 5 < 2);
    profile.set("workgroup_invocations", if seed % 7 < 2 { size.max(16) } else { 1024 });
    let host = Host::new(&profile)?;
    for pass in PASSES {
        let mut check = || {
            (pass.run)(&host.context(), &mut module)?;
            relane_ir::verify(&SPEC.registry, &module)?;
            compare(&interpret(&host.settings, &module)?, expected)
        };
        check().with_context(|| format!("`{}`, for subgroups of {size}", pass.name))?;
    }
    Ok(())
}

fn builtin(name: &str) -> Profile {
    Profile::builtin(name).expect("the profile is built in")
}

struct Host {
    settings: Settings,
    costs: Vec<u32>,
}

impl Host {
    fn new(profile: &Profile) -> Result<Self> {
        Ok(Self { settings: profile.settings(&SPEC)?, costs: profile.costs(&SPEC)? })
    }

    fn context(&self) -> Context<'_> {
        Context::new(&SPEC, &self.settings, &self.costs, Relaxations::NONE)
    }
}
