//! The specs that a command works with, and the additions that its options switch on.

use super::cli::{Cli, ExtensionOptions};
use crate::extend::{CostModel, Tool};
use crate::files;
use anyhow::{Context as _, Result, anyhow, ensure};
use relane_ir::{Module, OpDef, Type, suggestion};
use relane_lang::{Relaxations, Source, Spec};
use relane_passes::{ANALYSES, Analysis, Context, Hooks, PASSES, Pass, Stage};
use std::path::{Path, PathBuf};

/// Where `--add-pass` puts a pass, unless it is told.
const USUAL_PLACE: &str = "lower-wave";

/// Of alternatives that cost the same, the engine takes the first.
const FIRST: CostModel = CostModel { name: "first", summary: "take each op's first lowering", cost: |_, _, _| 0 };

pub struct Toolkit {
    spec: Spec,
    /// The index of the first source that `--spec` gave.
    pub first_loaded: usize,
    tool: Tool,
    /// Each with the pass that it follows.
    added: Vec<(Pass, String)>,
    cost_model: Option<CostModel>,
}

impl std::ops::Deref for Toolkit {
    type Target = Spec;

    fn deref(&self) -> &Spec {
        &self.spec
    }
}

impl Toolkit {
    pub fn load(tool: Tool, cli: &Cli) -> Result<Self> {
        let ExtensionOptions { specs, specs_from, disabled_rules, added_passes, cost_model } = &cli.extensions;
        let mut spec = match specs_from {
            Some(folder) => relane_specs::from_sources(read_sources(std::slice::from_ref(folder))?)?,
            None => relane_specs::builtin(),
        };
        let first_loaded = spec.sources.len();
        if !specs.is_empty() {
            spec = spec.extend(read_sources(specs)?)?;
        }
        for pattern in disabled_rules {
            super::rules::selected(&spec, pattern)?.into_iter().for_each(|rule| spec.disable(rule));
        }
        let models = || tool.cost_models.iter().chain([&FIRST]).map(|model| (model.name, model.summary, *model));
        let cost_model = cost_model.as_ref().map(|name| named("cost model", name, models())).transpose()?;
        let mut toolkit = Self { spec, first_loaded, tool, added: Vec::new(), cost_model };
        for request in added_passes {
            let (name, place) = request.split_once(':').unwrap_or((request, USUAL_PLACE));
            toolkit.check_pass_name(place)?;
            let pass = named("pass", name, toolkit.passes().map(|pass| (pass.name, pass.summary, *pass)))?;
            toolkit.added.push((pass, place.to_owned()));
        }
        Ok(toolkit)
    }

    /// None unless an option asks for any, since they cost a call for each op.
    pub fn hooks(&self) -> Option<&dyn Hooks> {
        (!self.added.is_empty() || self.cost_model.is_some()).then_some(self)
    }

    pub fn passes(&self) -> impl Iterator<Item = &Pass> + Clone {
        self.tool.passes.iter().chain(PASSES)
    }

    pub fn analyses(&self) -> impl Iterator<Item = &Analysis> + Clone {
        self.tool.analyses.iter().chain(ANALYSES)
    }

    /// Accepts the name of a pass, or of the lowering to a target.
    pub fn check_pass_name(&self, name: &str) -> Result<()> {
        let lowerings = Vec::from_iter(self.targets().into_iter().map(|dialect| Stage::Target(dialect).pass()));
        let lowerings = lowerings.iter().map(|name| (name.as_str(), "choose a target's ops", ()));
        named("pass", name, self.passes().map(|pass| (pass.name, pass.summary, ())).chain(lowerings))
    }
}

impl Hooks for Toolkit {
    fn cost(&self, op: &OpDef, ty: Type, usual: u32) -> u32 {
        self.cost_model.map_or(usual, |model| (model.cost)(op, ty, usual))
    }

    fn after(&self, pass: &str, context: &Context, module: &mut Module) -> Result<Relaxations, String> {
        let mut relaxed = Relaxations::NONE;
        for (Pass { name, run, .. }, _) in self.added.iter().filter(|(_, place)| place == pass) {
            relaxed |= run(context, module).map_err(|error| format!("pass `{name}`: {error}"))?;
            relane_ir::verify(&self.registry, module).map_err(|error| format!("after pass `{name}`: {error}"))?;
        }
        Ok(relaxed)
    }
}

/// Finds one of some things, each with its name and summary, or else lists them.
pub fn named<'a, T>(what: &str, name: &str, known: impl Iterator<Item = (&'a str, &'a str, T)>) -> Result<T> {
    let mut known = Vec::from_iter(known);
    if let Some(found) = known.iter().position(|item| item.0 == name) {
        return Ok(known.swap_remove(found).2);
    }
    let list: String = known.iter().map(|(name, summary, _)| format!("\n  {name:<16} {summary}")).collect();
    Err(anyhow!("unknown {what} `{name}`{}\nThese are known:{list}", suggestion(name, known.iter().map(|item| item.0))))
}

/// A folder stands for the `.rl` files under it.
fn read_sources(paths: &[PathBuf]) -> Result<Vec<Source>> {
    let mut found = Vec::new();
    for path in paths {
        let first = found.len();
        match path.is_dir() {
            true => find_specs(path, &mut found).with_context(|| format!("cannot read {}", path.display()))?,
            false => found.push(path.clone()),
        }
        ensure!(found.len() > first, "{} holds no .rl files", path.display());
        found[first..].sort();
    }
    found.iter().map(|path| Ok(Source::new(path.display(), files::read_text(path)?))).collect()
}

fn find_specs(folder: &Path, found: &mut Vec<PathBuf>) -> std::io::Result<()> {
    for entry in folder.read_dir()? {
        let entry = entry?;
        if entry.file_type()?.is_dir() {
            find_specs(&entry.path(), found)?;
        } else if entry.path().extension().is_some_and(|extension| extension == "rl") {
            found.push(entry.path());
        }
    }
    Ok(())
}
