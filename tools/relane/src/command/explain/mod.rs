//! `relane explain`: what the rules did to a kernel, and why.

mod chain;
mod page;
mod rules;

use super::Report;
use super::cli::ExplainOptions;
use super::input::Input;
use super::toolkit::Toolkit;
use crate::files::STDOUT;
use anyhow::{Context as _, Result, anyhow};
use relane_ir::{Module, OpDef, Traits, Type, suggestion};
use relane_lang::{Evaluator, NoValues, Relaxations, Settings, Spec};
use relane_passes::{Context, Hooks, Usage};
use relane_rewrite::Run;
use std::collections::BTreeMap;
use std::sync::{Mutex, PoisonError};

/// A journal takes a few hundred bytes for each.
const MOST_STEPS: usize = 1_000_000;

/// A translation, with all that was tried on the way.
struct Account<'a> {
    spec: &'a Spec,
    guest: Module,
    /// The text of each instruction, by its address.
    instructions: BTreeMap<u32, String>,
    runs: Vec<Run>,
    /// The IR after some passes, and then the target's own text, each with a title.
    levels: Vec<(String, String)>,
}

/// Keeps the IR of the levels that are worth showing.
struct Collector<'a> {
    toolkit: &'a Toolkit,
    levels: Mutex<Vec<(String, String)>>,
}

pub fn execute(toolkit: &Toolkit, options: &ExplainOptions) -> Result<Report> {
    let watched = options.rule.as_deref().map(|name| rule_named(toolkit, name)).transpose()?;
    let (host, input) = (options.target.host(toolkit, &options.host)?, Input::load(toolkit, &options.input)?);
    let container = input.container(toolkit)?;
    let name = input.one_kernel(&container)?;
    let guest = input.decode(toolkit, &container, &name)?;
    let contents = input.contents()?;

    let (usage, collector) =
        (Usage::limited(MOST_STEPS).with_journal(watched), Collector { toolkit, levels: Mutex::default() });
    let (context, mut module) =
        (Context { usage: Some(&usage), hooks: Some(&collector), ..host.context() }, guest.clone());
    let binding = input.specialise(&context, &mut module, contents.as_ref());
    let listing = binding.and_then(|()| options.target.listing(&context, module)).with_context(|| input.place(&name));
    let mut levels = collector.levels.into_inner().unwrap_or_else(PoisonError::into_inner);
    levels.extend(listing.as_ref().ok().map(|text| (super::cli::spelling(options.target), text.clone())));
    let account =
        Account { spec: toolkit, instructions: instructions(toolkit, &guest), guest, runs: usage.into_runs(), levels };

    let mut text = String::new();
    for &offset in &options.offsets {
        text += &chain::explain(&account, account.address_of(offset)?);
    }
    text.extend(watched.map(|rule| rules::explain(&account, rule)));
    if text.is_empty() && options.html.is_none() {
        text = rules::table(&account);
    }
    let mut report = Report::default();
    report.outputs.add(STDOUT, text + &rules::limits(&account));
    if let Some(path) = &options.html {
        report.outputs.add(path, page::print(&account));
    }
    report.stat("rules", rules::figures(&account));
    // What led up to a failure is what one most wants explained.
    report.failure = listing.err();
    Ok(report)
}

fn rule_named(spec: &Spec, name: &str) -> Result<u16> {
    let names = || spec.rules.iter().map(|rule| rule.name.as_str());
    let index = names().position(|known| known == name);
    index.map(|index| index as u16).ok_or_else(|| anyhow!("there is no rule `{name}`{}", suggestion(name, names())))
}

/// For a kernel that came as IR, the first op of each address stands for an instruction.
fn instructions(spec: &Spec, Module { kernel, function }: &Module) -> BTreeMap<u32, String> {
    let (settings, mut texts) = (Settings::new(spec).with_kernel(spec, kernel), BTreeMap::new());
    for op in function.ops() {
        let (def, mut sink) = (&spec.registry[op.id], NoValues);
        let mut evaluator = Evaluator::new(spec, &settings, &mut sink);
        evaluator.address = op.address;
        let instruction = def.traits.has(Traits::INSTRUCTION).then(|| &function.instructions[op.attributes as usize]);
        let syntax = instruction.and_then(|instruction| evaluator.syntax(op.id, instruction).ok());
        texts.entry(op.address).or_insert(syntax.unwrap_or_else(|| def.name.clone()));
    }
    texts
}

impl Account<'_> {
    /// `disasm` counts from the kernel's entry, and everything else from the start of the code.
    fn address_of(&self, offset: u32) -> Result<u32> {
        let candidates = [offset.wrapping_add(self.guest.kernel.entry), offset];
        let found = candidates.into_iter().find(|address| self.instructions.contains_key(address));
        found.ok_or_else(|| anyhow!("no instruction that can run starts at {offset:#06x}; `relane disasm` lists them"))
    }

    /// An instruction as `disasm` prints it. One that lies before the entry has its address.
    fn line(&self, address: u32) -> String {
        let offset = address
            .checked_sub(self.guest.kernel.entry)
            .map_or(format!("@{address:04x}"), |offset| format!("{offset:04x}"));
        format!("{offset}: {}", self.instructions.get(&address).map_or("(the kernel's start)", String::as_str))
    }
}

impl Hooks for Collector<'_> {
    fn cost(&self, op: &OpDef, ty: Type, usual: u32) -> u32 {
        self.toolkit.cost(op, ty, usual)
    }

    fn after(&self, pass: &str, context: &Context, module: &mut Module) -> Result<Relaxations, String> {
        let relaxed = self.toolkit.after(pass, context, module)?;
        if matches!(pass, "recover-branches" | "map-lanes") || pass.starts_with("lower-") {
            let (mut levels, title) =
                (self.levels.lock().unwrap_or_else(PoisonError::into_inner), format!("after {pass}"));
            levels.pop_if(|(last, _)| *last == title);
            levels.push((title, relane_ir::print(&self.toolkit.registry, module)));
        }
        Ok(relaxed)
    }
}
