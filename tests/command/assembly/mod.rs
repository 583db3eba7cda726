//! AMD assembly that says what its registers must hold. `tests/amd/README.md` describes the files.

mod directive;
mod resources;
mod setup;
mod values;

use crate::buffer::Buffer;
use crate::tools::{Driver, output, relane};
use crate::{entries, in_repository, stem, trial};
use anyhow::{Context, Result, bail, ensure};
use directive::{Directive, Place};
use libtest_mimic::Trial;
use setup::{MEMORY_BYTES, Setup};
use std::fmt::Write;
use std::fs;
use std::path::Path;

const FOLDER: &str = "tests/amd";
const MARK: &str = "//!";
const RUNS: &str = "//! runs ";
const USUAL_RUNS: &str = "gfx700 gfx1013w64 gfx1030";
/// These also run on Vulkan as if it had no optional number types, and no optional ways to sample.
const WITHOUT_TYPES: [&str; 5] = ["atomics", "descriptors", "flat", "image_samples", "vector_narrow"];
/// LLVM takes a minute to compile this, so the share leaves images on the CPU to the smaller cases.
const SLOW_ON_CPU: &str = "image_samples";
/// The table has a row for each directive, with an entry of this size for each thread.
const ENTRY_BYTES: usize = 8;

pub fn trials() -> Vec<Trial> {
    let mut trials = Vec::new();
    let files = entries(&in_repository(FOLDER)).into_iter();
    for (number, path) in files.filter(|path| path.extension().is_some_and(|extension| extension == "s")).enumerate() {
        let text = fs::read_to_string(&path).unwrap_or_else(|error| panic!("{}: {error}", path.display()));
        let mut lines: Vec<_> = text.lines().filter_map(|line| line.strip_prefix(RUNS)).collect();
        if lines.is_empty() {
            lines.push(USUAL_RUNS);
        }
        let names = Vec::from_iter(lines.into_iter().flat_map(Setup::names));
        for (position, name) in names.iter().enumerate() {
            let plain = WITHOUT_TYPES.contains(&stem(&path).as_str()).then_some("plain");
            let backends =
                ["interp", "vulkan", "msl"].into_iter().chain(plain).chain(cfg!(feature = "llvm").then_some("cpu"));
            for (round, backend) in backends.enumerate() {
                let is_slow = backend == "cpu" && stem(&path) == SLOW_ON_CPU;
                let (path, text, name) = (path.clone(), text.clone(), name.clone());
                let title = format!("amd::{}::{backend}::{name}", stem(&path));
                let run = trial(title, move || check(&path, &text, &Setup::parse(&name)?, backend));
                let has_turn = position == (number + round) % names.len() && (number + round) % 2 == 0;
                trials.push(run.with_ignored_flag(backend != "interp" && !has_turn || is_slow));
            }
        }
    }
    trials
}

fn check(path: &Path, text: &str, setup: &Setup, backend: &str) -> Result<()> {
    let keeps = std::env::var_os("RELANE_KEEP").is_some();
    let folder = tempfile::Builder::new().disable_cleanup(keeps).tempdir()?;
    let file = |name: &str| folder.path().join(name);
    let (code, directives) = expand(path, text, setup)?;
    let assembled = setup.assemble(&code, &file("code"))?;
    // Conditional assembly may have left some out.
    let mut rows: Vec<usize> = assembled.lines().map(str::parse).collect::<Result<_, _>>()?;
    rows.sort_unstable();
    ensure!(rows.windows(2).all(|pair| pair[0] != pair[1]), "a directive is assembled twice");
    let directives = || rows.iter().map(|&row| (row, &directives[row]));
    ensure!(directives().any(|(_, directive)| !directive.is_input), "nothing is expected");

    let mut table = vec![0; row_start(rows[rows.len() - 1] + 1, setup)];
    let mut memory: Vec<u8> = (0..MEMORY_BYTES).map(|offset| offset as u8).collect();
    for (row, directive) in directives() {
        for (thread, value) in directive.values.iter().enumerate() {
            // A result starts out wrong, in case its line is not reached.
            let bits = if directive.is_input { value.bits } else { !value.bits };
            if directive.is_input || matches!(directive.place, Place::Register(_)) {
                let bytes = entry(directive, row, thread, setup, &mut table, &mut memory);
                bytes.copy_from_slice(&bits.to_le_bytes()[..bytes.len()]);
            }
        }
    }
    Buffer::write_bytes(&file("table.npy"), &table)?;
    Buffer::write_bytes(&file("memory.npy"), &memory)?;
    fs::write(file("launch.toml"), resources::add_to_launch(&setup.launch(), text, folder.path())?)?;

    let mut command = relane("run");
    command.arg(file("code")).arg("--launch").arg(file("launch.toml")).arg("--out").arg(file("out"));
    let (is_plain, driver) = (backend == "plain", &Driver::all()[0]);
    command
        .args(["--backend", if is_plain { "vulkan" } else { backend }, "--accuracy", "exact", "--spec"])
        .arg(in_repository(FOLDER).join("probe.rl"));
    if is_plain {
        driver.choose_plain(&mut command, folder.path())?
    } else {
        driver.choose(&mut command)
    }
    if keeps {
        eprintln!("{command:?}");
    }
    output(&mut command)?;

    let mut table = Buffer::read(&file("out/table.npy"))?.bytes;
    let mut memory = Buffer::read(&file("out/memory.npy"))?.bytes;
    let mut report = String::new();
    for (row, directive) in directives().filter(|(_, directive)| !directive.is_input) {
        let found = (0..setup.threads()).map(|thread| {
            let bytes = entry(directive, row, thread, setup, &mut table, &mut memory);
            bytes.iter().rev().fold(0, |bits, &byte| bits << 8 | u64::from(byte))
        });
        if let Some(difference) = directive.difference(found) {
            write!(report, "\n{FOLDER}/{}.s:{}: {difference}", stem(path), directive.line)?;
        }
    }
    if report.is_empty() { Ok(()) } else { bail!("wrong results:{report}") }
}

fn row_start(row: usize, setup: &Setup) -> usize {
    row * setup.lanes() * ENTRY_BYTES
}

/// Where a directive's value for a thread lies.
fn entry<'a>(
    directive: &Directive,
    row: usize,
    thread: usize,
    setup: &Setup,
    table: &'a mut [u8],
    memory: &'a mut [u8],
) -> &'a mut [u8] {
    match &directive.place {
        Place::Register(_) => &mut table[row_start(row, setup) + thread * ENTRY_BYTES..][..ENTRY_BYTES],
        Place::Memory(offsets) => &mut memory[offsets[thread]..][..4],
    }
}

/// The code with a probe for each directive. The assembler prints the number of each one that it meets.
fn expand(path: &Path, text: &str, setup: &Setup) -> Result<(String, Vec<Directive>)> {
    let (mut code, mut directives) = (String::new(), Vec::new());
    for (number, line) in
        (1..).zip(text.lines()).filter(|(_, line)| !line.starts_with(RUNS) && !resources::is_declaration(line))
    {
        let (instruction, comment) = line.split_once(MARK).unwrap_or((line, ""));
        let comment = comment.split("//").next().unwrap_or_default();
        let (mut before, mut after) = (String::new(), String::new());
        for statement in comment.split(';').map(str::trim).filter(|statement| !statement.is_empty()) {
            let directive = Directive::parse(statement, number, setup)
                .with_context(|| format!("{FOLDER}/{}.s:{number}: `{statement}`", stem(path)))?;
            let (row, side) = (directives.len(), if directive.is_input { &mut before } else { &mut after });
            writeln!(side, ".print \"{row}\"")?;
            if let Some(word) = directive.probe() {
                writeln!(side, ".long {word}, {}", row_start(row, setup))?;
            }
            directives.push(directive);
        }
        let suffix = if setup.wave == 32 { "_lo" } else { "" };
        let instruction = instruction.replace("VCC", &format!("vcc{suffix}")).replace("EXEC", &format!("exec{suffix}"));
        write!(code, "{before}# {number} \"{FOLDER}/{}.s\"\n{instruction}\n{after}", stem(path))?;
    }
    Ok((code, directives))
}
