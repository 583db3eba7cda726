//! The AMD decoder against `llvm-mc-22`, for every opcode, and the book's table of what is translated.
//!
//! `RELANE_BLESS` rewrites that table. `RELANE_SEED` gives other operands, and `RELANE_ROOT` names a checkout whose
//! specs are read in place of the built-in ones.

mod coverage;
mod forms;
mod llvm;
mod ours;
mod survey;

use relane_guest::Chip;
use relane_lang::{Source, Spec};
use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::{env, fs, thread};
use survey::Survey;

const PAGE: &str = "book/src/amd-coverage.md";

#[derive(Clone, Copy)]
struct Target {
    chip: Chip,
    wave_size: u32,
}

#[test]
fn every_opcode_reads_as_llvm_reads_it() {
    let root = env::var_os("RELANE_ROOT").map(PathBuf::from);
    let spec = &root.as_deref().map_or_else(relane_specs::builtin, specs_in);
    let seed = env::var("RELANE_SEED").map_or(0, |seed| seed.parse().expect("the seed is a number"));
    let survey = |chip, wave_size, foreign: &[String]| {
        Survey::take(spec, Target { chip, wave_size }, foreign, 1000 * seed + 100 * chip as u64 + u64::from(wave_size))
    };
    let [rdna1, rdna2] = thread::scope(|scope| {
        let both_waves = |chip| scope.spawn(move || [32, 64].map(|wave_size| survey(chip, wave_size, &[])));
        [Chip::Gfx1013, Chip::Gfx1030].map(both_waves).map(|thread| thread.join().unwrap())
    });
    let gcn = survey(Chip::Gfx700, 64, &lines_for_gcn(&rdna1[1].texts));

    let mut problems = 0;
    for survey in [&gcn].into_iter().chain(&rdna1).chain(&rdna2) {
        let name = format!("{} wave{}", survey.target.chip.name(), survey.target.wave_size);
        println!("{name}: {} legal words of {} opcodes", survey.texts.len(), survey.opcodes.len());
        assert!(survey.opcodes.len() > 900 && survey.texts.len() > 10 * survey.opcodes.len(), "too few were found");
        for (((form, opcode), kind), details) in &survey.problems {
            println!("{name} {} {opcode:#x}: {kind}: {details}", survey.forms[*form].name);
        }
        problems += survey.problems.len();
    }
    let path = root.unwrap_or(Path::new(env!("CARGO_MANIFEST_DIR")).join("..")).join(PAGE);
    let page = coverage::page(&[&gcn, &rdna1[1], &rdna2[1]]);
    if env::var_os("RELANE_BLESS").is_some() {
        fs::write(&path, &page).unwrap();
    }
    assert!(problems == 0, "the decoder and LLVM disagree in {problems} ways");
    let is_current = seed != 0 || fs::read_to_string(path).is_ok_and(|old| old == page);
    assert!(is_current, "{PAGE} is stale; run this with RELANE_BLESS=1");
}

/// Assembly that may be legal on gfx700, in whichever size of encoding it has there.
fn lines_for_gcn(rdna: &[String]) -> Vec<String> {
    let own = include_str!("gcn_only.s").lines().skip(1);
    // LLVM would put a forced literal into VOP3, which has no room for one there.
    let is_plain = |text: &str| !["_sdwa", "_dpp", "lit("].iter().any(|mark| text.contains(mark));
    let plain = rdna.iter().map(String::as_str).filter(|text| is_plain(text));
    let mut lines = BTreeSet::new();
    for text in own.chain(plain) {
        let (name, operands) = text.split_once(' ').unwrap_or((text, ""));
        let stem = survey::stem(name);
        let stems = match stem.strip_prefix("v_cmp_") {
            Some(test) => ["", "x", "s", "sx"].map(|kind| format!("v_cmp{kind}_{test}")).into(),
            None => vec![stem.to_owned()],
        };
        let suffixes: &[&str] = if name.starts_with("v_") && !operands.is_empty() { &["", "_e64"] } else { &[""] };
        lines.extend(stems.iter().flat_map(|stem| suffixes.iter().map(move |end| format!("{stem}{end} {operands}"))));
    }
    lines.into_iter().collect()
}

fn specs_in(root: &Path) -> Spec {
    let entries = |folder: PathBuf| folder.read_dir().into_iter().flatten().map(|entry| entry.unwrap().path());
    let files = entries(root.join("specs")).flat_map(entries);
    let paths: BTreeSet<_> = files.filter(|path| path.extension().is_some_and(|extension| extension == "rl")).collect();
    let source = |path: &PathBuf| Source::new(path.display(), fs::read_to_string(path).unwrap());
    relane_specs::from_sources(paths.iter().map(source).collect()).unwrap_or_else(|error| panic!("{error}"))
}
