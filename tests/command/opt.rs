//! File tests. Each `.mlir` file says how to run `relane opt` on it, and a snapshot beside it holds the result.

use crate::tools::{output, relane};
use crate::{entries, in_repository, stem, trial};
use anyhow::{Context, Result};
use libtest_mimic::Trial;
use std::path::Path;

const FOLDER: &str = "tests/opt";
/// Starts the line that gives the options.
const RUN: &str = "// RUN: relane opt";

pub fn trials() -> impl Iterator<Item = Trial> {
    let files = entries(&in_repository(FOLDER)).into_iter();
    let inputs = files.filter(|path| path.extension().is_some_and(|extension| extension == "mlir"));
    inputs.map(|path| trial(format!("opt::{}", stem(&path)), move || check(&path)))
}

fn check(path: &Path) -> Result<()> {
    let text = std::fs::read_to_string(path)?;
    let options =
        text.lines().find_map(|line| line.strip_prefix(RUN)).context(format!("no line starts with `{RUN}`"))?;
    let folder = in_repository(FOLDER);
    let printed = output(relane("opt").arg(path).args(options.split_whitespace()).current_dir(&folder))?;

    let mut settings = insta::Settings::new();
    settings.set_snapshot_path(folder);
    settings.set_prepend_module_to_snapshot(false);
    settings.set_omit_expression(true);
    settings.bind(|| insta::assert_snapshot!(stem(path), printed));
    Ok(())
}
