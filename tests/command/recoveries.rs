//! What the translation of a compiler's own code must and must not have in it. The corpus tests its results.

use crate::tools::{output, relane};
use crate::{in_repository, stem, trial};
use anyhow::{Result, ensure};
use libtest_mimic::Trial;

/// A case, its binaries, an accuracy, and how many of some `gpu` ops each then has.
type Census = (&'static str, [&'static str; 2], &'static str, [(&'static str, usize); 2]);

const NVIDIA: [&str; 2] = ["sm_86.cubin", "sm_90.cubin"];
const AMD: [&str; 2] = ["gfx700.hsaco", "gfx1030.hsaco"];

const CENSUSES: &[Census] = &[
    // Of each of two types there are nine quotients and three roots.
    ("quotients", NVIDIA, "default", [("fdiv", 18), ("nearest_root", 6)]),
    // One has an absolute value in two forms, and one shares its test of range with the inverse quotient.
    ("quotients", AMD, "default", [("fdiv", 14), ("nearest_root", 6)]),
    ("quotients", NVIDIA, "exact", [("fdiv", 0), ("nearest_root", 0)]),
    // Two of the ten have partial results that are read, and one is followed by a broadcast.
    ("reductions", NVIDIA, "default", [("scan", 8), ("shuffle", 11)]),
];

pub fn trials() -> impl Iterator<Item = Trial> {
    CENSUSES.iter().flat_map(|&census @ (case, files, accuracy, _)| {
        files.map(|file| {
            trial(format!("recoveries::{case}::{accuracy}::{}", stem(file.as_ref())), move || count(census, file))
        })
    })
}

fn count((case, _, accuracy, expected): Census, file: &str) -> Result<()> {
    let (folder, mut command) = (in_repository("tests/corpus/cases").join(case), relane("translate"));
    command.arg(folder.join(file)).arg("--launch").arg(folder.join("launch.toml"));
    let text = output(command.args(["--profile", "nvidia", "--accuracy", accuracy, "--emit", "gpu", "--out", "-"]))?;
    for (op, wanted) in expected {
        let found = text.matches(&format!("\"rl_gpu.{op}\"")).count();
        ensure!(found == wanted, "it has {found} of `{op}`, not {wanted}");
    }
    Ok(())
}
