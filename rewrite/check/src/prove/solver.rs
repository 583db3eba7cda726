//! An SMT solver as a child process, and the cache of its answers.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::io::{self, Read, Write};
use std::path::PathBuf;
use std::process::{Command, Stdio};
use std::sync::mpsc;
use std::time::Duration;

pub struct Solver {
    program: PathBuf,
    /// What it gives for `--version`. An answer is reused only for the solver that gave it.
    pub version: String,
    cache: Option<PathBuf>,
}

#[derive(Debug, thiserror::Error)]
pub enum SolverError {
    #[error("cannot run the SMT solver `{program}` ({cause}); install z3 or Bitwuzla, and name it with --solver")]
    Missing { program: String, cause: io::Error },
    #[error("the SMT solver `{program}` gave no answer, but: {output}")]
    Unintelligible { program: String, output: String },
    #[error("cannot write to the cache of proofs in {folder}: {cause}")]
    Cache { folder: String, cause: io::Error },
}

#[derive(Debug, PartialEq, Eq)]
pub(super) enum Answer {
    Unsat,
    /// With the values that the script asks for.
    Sat(Vec<u64>),
    Unknown,
}

impl Solver {
    /// `program` is z3, if its name says so, or any solver that reads SMT-LIB from its standard input.
    pub fn new(program: PathBuf, cache: Option<PathBuf>) -> Result<Self, SolverError> {
        let mut solver = Self { program, version: String::new(), cache };
        let output = Command::new(&solver.program).arg("--version").stdin(Stdio::null()).output();
        let output = output.map_err(|cause| solver.missing(cause))?;
        solver.version = String::from_utf8_lossy(&output.stdout).lines().next().unwrap_or_default().to_owned();
        Ok(solver)
    }

    fn missing(&self, cause: io::Error) -> SolverError {
        SolverError::Missing { program: self.program.display().to_string(), cause }
    }

    pub(super) fn ask(&self, script: &str, limit: Duration) -> Result<Answer, SolverError> {
        // An entry is the whole question and then the answer, so a clash of hashes is only a miss.
        let question = format!("; {}\n{script}", self.version);
        let mut hasher = DefaultHasher::new();
        question.hash(&mut hasher);
        let name = format!("{:016x}", hasher.finish());
        let entry = self.cache.as_ref().and_then(|folder| std::fs::read_to_string(folder.join(&name)).ok());
        if let Some(answer) = entry.and_then(|entry| parse(entry.strip_prefix(&question)?)) {
            return Ok(answer);
        }
        let Some(output) = self.run(script, limit).map_err(|cause| self.missing(cause))? else {
            return Ok(Answer::Unknown);
        };
        let answer = parse(&output).ok_or_else(|| SolverError::Unintelligible {
            program: self.program.display().to_string(),
            output: output.lines().next().unwrap_or("nothing").to_owned(),
        })?;
        if let Some(folder) = self.cache.as_ref().filter(|_| answer != Answer::Unknown) {
            std::fs::create_dir_all(folder)
                .and_then(|()| std::fs::write(folder.join(name), question + &output))
                .map_err(|cause| SolverError::Cache { folder: folder.display().to_string(), cause })?;
        }
        Ok(answer)
    }

    /// The solver's output, unless it takes too long.
    fn run(&self, script: &str, limit: Duration) -> io::Result<Option<String>> {
        if limit.is_zero() {
            return Ok(None);
        }
        let mut command = Command::new(&self.program);
        if self.program.file_name().is_some_and(|name| name.to_string_lossy().starts_with("z3")) {
            command.arg("-in");
        }
        let mut child = command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::null()).spawn()?;
        let (mut input, mut output) = child.stdin.take().zip(child.stdout.take()).expect("both are piped");
        let (script, (sender, receiver)) = (script.to_owned(), mpsc::channel());
        // A solver that stops reading says why in its output.
        std::thread::spawn(move || input.write_all(script.as_bytes()));
        std::thread::spawn(move || {
            let mut text = String::new();
            sender.send(output.read_to_string(&mut text).map(|_| text))
        });
        let text = receiver.recv_timeout(limit).ok();
        child.kill()?;
        child.wait()?;
        text.transpose()
    }
}

/// Anything before the answer is a complaint about the script, which makes the answer worthless.
fn parse(output: &str) -> Option<Answer> {
    let (answer, values) = output.split_once('\n')?;
    match answer.trim() {
        "unsat" => Some(Answer::Unsat),
        "unknown" | "timeout" => Some(Answer::Unknown),
        "sat" => parse_values(values).map(Answer::Sat),
        _ => None,
    }
}

/// The last item of each pair in `((term #x2a) (term #b1) …)`.
fn parse_values(text: &str) -> Option<Vec<u64>> {
    let (mut depth, mut values) = (0, Vec::new());
    for (at, character) in text.char_indices() {
        match character {
            '(' => depth += 1,
            ')' if depth == 2 => {
                depth -= 1;
                let (radix, digits) = text[..at].rsplit_once('#')?.1.trim_end().split_at_checked(1)?;
                values.push(u64::from_str_radix(digits, if radix == "x" { 16 } else { 2 }).ok()?);
            }
            ')' => depth -= 1,
            _ => {}
        }
    }
    (depth == 0).then_some(values)
}
