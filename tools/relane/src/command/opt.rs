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

static LOWER_SPIRV: Pass = Pass {
    name: "lower-spirv",
    summary: "choose SPIR-V's instructions for the host",
    run: |context, module| relane_passes::to_target(context, module, "spv"),
};

fn all_passes() -> impl Iterator<Item = &'static Pass> {
    PASSES.iter().chain([&LOWER_SPIRV])
}

fn pass_named(name: &str) -> Result<&'static Pass> {
    all_passes().find(|pass| pass.name == name).ok_or_else(|| {
        let list: String = all_passes().map(|pass| format!("\n  {:<16} {}", pass.name, pass.summary)).collect();
        anyhow!("unknown pass `{name}`{}\nThe passes are:{list}", suggestion(name, all_passes().map(|pass| pass.name)))
    })
}
