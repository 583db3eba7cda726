//! The `relane` command: a module for each subcommand, and what they share.

mod backends;
mod binding;
mod bundle;
mod cli;
mod compare;
mod cpu;
#[cfg(unix)]
mod crashes;
mod describe;
mod disasm;
mod doctor;
mod draw;
mod explain;
mod fuzz;
mod heap;
mod host;
mod input;
mod lint;
mod metal;
mod mlir;
mod mutants;
mod opt;
mod placement;
mod probe;
mod proofs;
mod resources;
mod rules;
mod run;
mod targets;
mod toolkit;
mod translate;

use crate::extend::Tool;
use crate::files::{Outputs, STDOUT};
use anyhow::{Result, anyhow};
use clap::{CommandFactory, Parser};
use cli::{Cli, Command, RulesAction};
use serde_json::{Map, Value};
use std::backtrace::{Backtrace, BacktraceStatus};
use std::ffi::OsString;
use std::mem::ManuallyDrop;
use std::panic::{self, AssertUnwindSafe};
use std::process::ExitCode;
use std::thread;
use toolkit::Toolkit;

/// Spec functions and nested regions are both followed by recursion, and some systems give a main thread only 1 MiB.
const STACK_BYTES: usize = 256 << 20;

/// What a subcommand leaves, if it does not refuse its input outright.
#[derive(Default)]
struct Report {
    outputs: Outputs,
    stats: Map<String, Value>,
    /// A failure that leaves the outputs worth writing.
    failure: Option<anyhow::Error>,
}

impl Report {
    fn stat(&mut self, key: &str, value: impl Into<Value>) {
        self.stats.insert(key.to_owned(), value.into());
    }
}

pub fn main(tool: Tool, arguments: impl IntoIterator<Item = impl Into<OsString> + Clone>) -> ExitCode {
    let cli = Cli::parse_from(arguments);
    panic::set_hook(Box::new(|fault| {
        let place = fault.location().map(ToString::to_string).unwrap_or_default();
        eprintln!("internal error at {place}: {}", fault.payload_as_str().unwrap_or("no message"));
        let backtrace = Backtrace::capture();
        if backtrace.status() == BacktraceStatus::Captured {
            eprintln!("{backtrace}");
        }
    }));
    heap::keep_room();
    let worker = thread::Builder::new().stack_size(STACK_BYTES).spawn(move || execute(tool, &cli));
    match worker.map_err(Into::into).and_then(|worker| worker.join().unwrap_or_else(|_| Err(bug()))) {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            print_error(&error);
            ExitCode::FAILURE
        }
    }
}

fn execute(tool: Tool, cli: &Cli) -> Result<()> {
    // Freeing the specs would take as long as translating a small kernel.
    let toolkit = &*ManuallyDrop::new(Toolkit::load(tool, cli)?);
    match &cli.command {
        Command::Rules(options) if matches!(options.action, RulesAction::Check) => {}
        other => lint::on_loading(toolkit, matches!(other, Command::Rules(_)))?,
    }
    let mut report = match &cli.command {
        Command::Disasm(options) => disasm::execute(toolkit, options),
        Command::Translate(options) => translate::execute(toolkit, options),
        Command::Run(options) => run::execute(toolkit, options),
        Command::Bundle(options) => bundle::execute(toolkit, options),
        Command::Compare(options) => compare::execute(toolkit, options),
        Command::Opt(options) => opt::execute(toolkit, options),
        Command::Explain(options) => explain::execute(toolkit, options),
        Command::Describe(options) => describe::execute(toolkit, options),
        Command::Rules(options) => rules::execute(toolkit, options),
        Command::Fuzz(options) => fuzz::execute(toolkit, options),
        Command::Launcher(options) => fuzz::launcher::serve(options),
        Command::Probe(options) => probe::execute(options),
        Command::Doctor => Ok(doctor::execute()),
        Command::Completions { shell } => Ok(completions(*shell)),
    }?;
    if let Some(path) = &cli.stats {
        report.outputs.add(path, format!("{:#}\n", Value::Object(report.stats)));
    }
    report.outputs.write()?;
    report.failure.map_or(Ok(()), Err)
}

fn completions(shell: clap_complete::Shell) -> Report {
    let (mut script, mut report) = (Vec::new(), Report::default());
    clap_complete::generate(shell, &mut Cli::command(), "relane", &mut script);
    report.outputs.add(STDOUT, script);
    report
}

fn print_error(error: &anyhow::Error) {
    eprintln!("error: {error:#}");
}

/// Runs one of several jobs, so that a bug which it meets costs that job alone.
fn isolated<T>(job: impl FnOnce() -> Result<T>) -> Result<T> {
    panic::catch_unwind(AssertUnwindSafe(job)).unwrap_or_else(|_| Err(bug()))
}

fn bug() -> anyhow::Error {
    anyhow!("this is a bug in relane, not a fault of the input")
}
