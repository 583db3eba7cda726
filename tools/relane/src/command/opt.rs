//! `relane opt`.

use super::Report;
use super::cli::OptOptions;
use super::host::Host;
use crate::files;
use anyhow::{Context, Result, anyhow};
use relane_ir::suggestion;
use relane_lang::{Relaxations, Spec};
use relane_passes::{PASSES, Pass};

pub fn execute(spec: &Spec, options: &OptOptions) -> Result<Report> {
    let passes: Vec<_> = options.passes.iter().map(|name| pass_named(name)).collect::<Result<_>>()?;
    let host = Host::from_options(spec, &options.host)?;
    let (path, text) = (options.file.display(), files::read_text(&options.file)?);
    let mut module = relane_ir::parse(&spec.registry, &text).map_err(|error| anyhow!("{path}:{error}"))?;

    let mut used = Relaxations::NONE;
    for Pass { name, run, .. } in passes {
        used |= run(&host.context(), &mut module).with_context(|| format!("{path}: pass `{name}`"))?;
        relane_ir::verify(&spec.registry, &module).with_context(|| format!("{path}: after pass `{name}`"))?;
    }
    let mut report = Report::default();
    report.outputs.add(&options.out, relane_ir::print(&spec.registry, &module));
    report.stat("ops", module.function.ops().count());
    report.stat("relaxations", used.names(spec));
    Ok(report)
}

fn pass_named(name: &str) -> Result<&'static Pass> {
    PASSES.iter().find(|pass| pass.name == name).ok_or_else(|| {
        let list: String = PASSES.iter().map(|pass| format!("\n  {:<16} {}", pass.name, pass.summary)).collect();
        anyhow!("unknown pass `{name}`{}\nThe passes are:{list}", suggestion(name, PASSES.iter().map(|pass| pass.name)))
    })
}
