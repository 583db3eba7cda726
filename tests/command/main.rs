//! Drives the `relane` command over the corpus and the file tests. Every file found there is a test of its own.

mod assembly;
mod buffer;
mod corpus;
mod examples;
mod hosts;
mod manual;
mod metal;
mod mistakes;
mod mlir;
mod opt;
mod proofs;
mod recoveries;
mod stages;
mod tools;

use libtest_mimic::{Arguments, Trial};
use std::path::{Path, PathBuf};

fn main() -> std::process::ExitCode {
    let trials = corpus::trials().into_iter().chain(hosts::trials()).chain(metal::trials()).chain(mistakes::trials());
    let trials = trials
        .chain(examples::trials())
        .chain(manual::trials())
        .chain(recoveries::trials())
        .chain(cfg!(feature = "mlir").then(mlir::trials).into_iter().flatten());
    let trials =
        trials.chain(opt::trials()).chain(assembly::trials()).chain(proofs::trials()).chain(stages::trials()).collect();
    libtest_mimic::run(&Arguments::from_args(), trials).exit_code()
}

fn trial(name: String, test: impl FnOnce() -> anyhow::Result<()> + Send + 'static) -> Trial {
    Trial::test(name, || test().map_err(|error| format!("{error:#}").into()))
}

/// A path from the root of the repository, or of the copy that `RELANE_ROOT` names.
fn in_repository(path: &str) -> PathBuf {
    let own = Path::new(env!("CARGO_MANIFEST_DIR")).ancestors().nth(2).expect("the crate is two folders deep");
    std::env::var_os("RELANE_ROOT").map_or(own.into(), PathBuf::from).join(path)
}

/// What a folder holds, in order.
fn entries(folder: &Path) -> Vec<PathBuf> {
    let entries = folder.read_dir().unwrap_or_else(|error| panic!("{}: {error}", folder.display()));
    let mut paths: Vec<_> = entries.map(|entry| entry.expect("the folder is readable").path()).collect();
    assert!(!paths.is_empty(), "{} is empty", folder.display());
    paths.sort();
    paths
}

fn stem(path: &Path) -> String {
    path.file_stem().unwrap_or_default().to_string_lossy().into_owned()
}
