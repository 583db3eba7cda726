//! Kernels that run one case, and the hosts that they run on.

use anyhow::{Context as _, Result, bail};
use relane_interp::{Dispatch, Memory, Options};
use relane_ir::Module;
use relane_lang::{Relaxations, Settings, Source, Spec};
use relane_passes::{Context, Usage};
use relane_specs::Profile;
use relane_spirv::{HelperAddresses, Translation};
use relane_vulkan::Device;
use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::LazyLock;

/// A thread's `x`, `y`, whether it runs the case, and `uniform`; then four words of results.
pub type Row = [u32; 8];

/// The kernels of `case_kernel` have this many waves, each with a mask of another kind.
const WAVES: u32 = 4;
const GRID: [u32; 3] = [1, 1, 1];

/// The built-in specs, or those in the folder that `RELANE_SPECS` names, with the cases.
pub static SPEC: LazyLock<Spec> = LazyLock::new(|| {
    let base = match std::env::var_os("RELANE_SPECS") {
        Some(folder) => relane_specs::from_sources(sources_in(Path::new(&folder))),
        None => Ok(relane_specs::builtin()),
    };
    base.and_then(|base| base.extend(sources_in(&here()))).unwrap_or_else(|error| panic!("{error}"))
});

pub fn here() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("subgroups")
}

fn sources_in(path: &Path) -> Vec<Source> {
    if path.extension().is_some_and(|extension| extension == "rl") {
        return vec![Source::new(path.display(), fs::read_to_string(path).unwrap())];
    }
    let entries: BTreeSet<_> = fs::read_dir(path).into_iter().flatten().map(|entry| entry.unwrap().path()).collect();
    entries.iter().flat_map(|entry| sources_in(entry)).collect()
}

/// The ops of a dialect.
pub fn cases(dialect: &str) -> Vec<&'static str> {
    SPEC.registry.ops.iter().filter(|op| op.dialect() == dialect).map(|op| op.name.as_str()).collect()
}

pub fn case_kernel(case: &str, wave: u32) -> Module {
    let text = include_str!("kernel.mlir").replace("CASE", case).replace("WAVE", &wave.to_string());
    relane_ir::parse(&SPEC.registry, &text.replace("THREADS", &(WAVES * wave).to_string())).unwrap()
}

/// One wave is full, one half full, one nearly empty, and one lacks its lower lanes. Some agree on `y`.
pub fn random_rows(wave: u32, seed: u64) -> Vec<Row> {
    let mut random = fastrand::Rng::with_seed(seed);
    let mut rows = Vec::new();
    for index in 0..WAVES {
        let (uniform, agrees, first) =
            (random.u32(..), (u64::from(index) + seed).is_multiple_of(2), random.u32(1..wave));
        rows.extend((0..wave).map(|lane| {
            let runs = [true, random.bool(), lane == first || random.u32(..wave) < 2, lane >= first][index as usize];
            let y = if agrees && runs { uniform >> 8 & 3 } else { random.u32(..4) };
            [random.u32(..), y, runs.into(), uniform, 0, 0, 0, 0]
        }));
    }
    rows
}

/// What the ops' `means` make of the rows.
pub fn interpret(module: &Module, rows: &[Row]) -> Result<Vec<Row>> {
    let mut memory = Memory::default();
    let buffer = memory.allocate(to_bytes(rows));
    relane_interp::run(&SPEC, module, &Dispatch { grid: GRID, arguments: &buffer.to_le_bytes() }, &mut memory)?;
    Ok(to_rows(memory.buffer(buffer)))
}

pub fn compare(found: &[Row], expected: &[Row]) -> Result<()> {
    match found.iter().zip(expected).enumerate().find(|(_, (found, expected))| found != expected) {
        Some((thread, (found, expected))) => bail!("thread {thread} has {found:x?}, not {expected:x?}"),
        None => Ok(()),
    }
}

fn to_bytes(rows: &[Row]) -> Vec<u8> {
    rows.as_flattened().iter().flat_map(|word| word.to_le_bytes()).collect()
}

fn to_rows(bytes: &[u8]) -> Vec<Row> {
    let words: Vec<_> = bytes.as_chunks().0.iter().map(|&word| u32::from_le_bytes(word)).collect();
    words.as_chunks().0.to_vec()
}

pub struct Host {
    pub profile: Profile,
    pub allowed: Relaxations,
    settings: Settings,
    costs: Vec<u32>,
}

pub struct Lowered {
    pub translation: Translation,
    /// The names of the rules that made it.
    pub rules: BTreeSet<&'static str>,
}

impl Host {
    pub fn new(profile: Profile) -> Self {
        let (settings, costs) = (profile.settings(&SPEC).unwrap(), profile.costs(&SPEC).unwrap());
        Self { profile, allowed: Relaxations::NONE, settings, costs }
    }

    pub fn lower(&self, module: &Module) -> Result<Lowered> {
        let (host, costs, usage) = (&self.settings, &self.costs[..], Usage::default());
        let context = Context { usage: Some(&usage), ..Context::new(&SPEC, host, costs, self.allowed) };
        let translation = relane_spirv::translate(&context, module.clone())?;
        Ok(Lowered { translation, rules: usage.rules(&SPEC) })
    }

    pub fn simulate(&self, lowered: &Lowered, rows: &[Row]) -> Result<Vec<Row>> {
        let mut memory = Memory::default();
        let buffer = memory.allocate(to_bytes(rows));
        let Translation { reflection, lowered, .. } = &lowered.translation;
        let pushed = reflection.constants.bytes(&buffer.to_le_bytes(), HelperAddresses::default());
        let dispatch = Dispatch { grid: GRID, arguments: &pushed.map_err(anyhow::Error::msg)? };
        relane_interp::simulate(&SPEC, &self.settings, lowered, &dispatch, &mut memory, &Options::default())?;
        Ok(to_rows(memory.buffer(buffer)))
    }
}

impl Lowered {
    pub fn run_on(&self, device: &Device, rows: &[Row]) -> Result<Vec<Row>> {
        let Translation { words, reflection, lowered: Module { kernel, .. } } = &self.translation;
        let (data, shape) = (&kernel.data, kernel.shape.context("there is no launch")?);
        let buffer = device.upload(&to_bytes(rows))?;
        let arguments = &buffer.address().to_le_bytes();
        device
            .prepare(&relane_vulkan::Dispatch { words, reflection, data, shape, grid: GRID, arguments })?
            .launch(1)?;
        Ok(to_rows(&buffer.download()?))
    }
}

/// The `nvidia` profile, which has every subgroup instruction, at another width.
pub fn complete(width: u32) -> Profile {
    let mut profile = Profile::builtin("nvidia").unwrap();
    profile.name = format!("{width} lanes");
    profile.set("subgroup_size", width);
    profile
}

pub fn without(profile: &Profile, key: &str) -> Profile {
    let mut profile = Profile { name: format!("{}, no {key}", profile.name), ..profile.clone() };
    profile.set(key, false);
    profile
}

pub fn varying(profile: &Profile) -> Profile {
    let mut profile = Profile { name: format!("{}, or more lanes", profile.name), ..profile.clone() };
    profile.set("subgroup_size_varies", true);
    profile
}

pub fn assert_none(failures: &[String]) {
    let mut seen = BTreeSet::new();
    let first_of_case = failures.iter().filter(|failure| seen.insert(failure.split(' ').next()));
    assert!(failures.is_empty(), "{} fail:\n{}", failures.len(), first_of_case.cloned().collect::<Vec<_>>().join("\n"));
}
