//! What the translation of a compiler's own code must and must not have in it. The corpus tests its results.

use crate::tools::{output, relane};
use crate::{in_repository, trial};
use anyhow::{Result, ensure};
use libtest_mimic::Trial;

/// A case, an accuracy, and how many of some `gpu` ops it then has.
type Census = (&'static str, &'static str, &'static [(&'static str, usize)]);

const CENSUSES: &[Census] = &[
    // Of each of two types there are nine quotients and three roots.
    ("quotients", "default", &[("fdiv", 18), ("nearest_root", 6)]),
    ("quotients", "exact", &[("fdiv", 0), ("nearest_root", 0)]),
    // Two of the eight have partial results that are read, and one is followed by a broadcast.
    ("reductions", "default", &[("scan", 6), ("shuffle", 11)]),
];

pub fn trials() -> impl Iterator<Item = Trial> {
    CENSUSES.iter().flat_map(|&census @ (case, accuracy, _)| {
        ["sm_86", "sm_90"]
            .map(|guest| trial(format!("recoveries::{case}::{accuracy}::{guest}"), move || count(census, guest)))
    })
}

fn count((case, accuracy, expected): Census, guest: &str) -> Result<()> {
    let (folder, mut command) = (in_repository("tests/corpus/cases").join(case), relane("translate"));
    command.arg(folder.join(format!("{guest}.cubin"))).arg("--launch").arg(folder.join("launch.toml"));
    let text = output(command.args(["--profile", "nvidia", "--accuracy", accuracy, "--emit", "gpu", "--out", "-"]))?;
    for &(op, wanted) in expected {
        let found = text.matches(&format!("\"rl_gpu.{op}\"")).count();
        ensure!(found == wanted, "it has {found} of `{op}`, not {wanted}");
    }
    Ok(())
}
