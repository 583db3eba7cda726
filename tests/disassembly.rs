//! The disassembler against NVIDIA's own, `nvdisasm`, which must be on the path.

use relane_guest::{Container, Program, disassemble};
use relane_ir::Kernel;
use relane_lang::Spec;
use std::collections::{BTreeMap, BTreeSet};
use std::process::Command;

const ARCHITECTURES: [&str; 2] = ["sm_86", "sm_90"];
const INSTRUCTION_BYTES: usize = 16;
const OPCODE_BITS: u32 = 12;
/// The bits from here on only schedule an instruction.
const SCHEDULE_START: u32 = 105;

/// The text of each instruction by its address, without spaces, which nvdisasm places freely.
type Listing = BTreeMap<usize, String>;

#[test]
fn the_corpus_reads_as_nvdisasm_reads_it() {
    let spec = relane_specs::builtin();
    for architecture in ARCHITECTURES {
        let words = corpus(architecture);
        let program = bare(architecture, &words);
        let theirs = nvdisasm(&program).expect("compiled code is legal");
        assert_eq!(theirs.len(), words.len());
        assert_agrees(&spec, &program, &theirs);
    }
}

/// A bit that the decoder reads wrongly, or reads and ignores, would change a modifier in silence.
#[test]
fn a_flipped_bit_is_refused_or_reads_as_nvdisasm_reads_it() {
    let spec = relane_specs::builtin();
    for architecture in ARCHITECTURES {
        let by_opcode: BTreeMap<_, _> =
            corpus(architecture).into_iter().map(|word| (word % (1 << OPCODE_BITS), word)).collect();
        let flips = by_opcode.values().flat_map(|word| (OPCODE_BITS..SCHEDULE_START).map(move |bit| word ^ 1 << bit));
        let mut accepted: Vec<_> =
            flips.filter(|&word| disassemble(&spec, &bare(architecture, &[word])).is_ok()).collect();
        let theirs = loop {
            // What the hardware would fault on has no text to compare.
            match nvdisasm(&bare(architecture, &accepted)) {
                Ok(listing) => break listing,
                Err(illegal) => illegal.iter().rev().for_each(|at| _ = accepted.remove(at / INSTRUCTION_BYTES)),
            }
        };
        assert!(theirs.len() > 20 * by_opcode.len(), "only {} variants were compared", theirs.len());
        assert_agrees(&spec, &bare(architecture, &accepted), &theirs);
    }
}

/// The instructions of every kernel, and of the functions that it calls.
fn corpus(architecture: &str) -> Vec<u128> {
    let cases = std::fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/corpus/cases")).unwrap();
    let paths: BTreeSet<_> = cases.map(|case| case.unwrap().path().join(format!("{architecture}.cubin"))).collect();
    let mut words = Vec::new();
    for bytes in paths.iter().filter(|path| path.exists()).map(|path| std::fs::read(path).unwrap()) {
        let container = Container::parse(&bytes).unwrap();
        for name in container.kernel_names() {
            let code = container.program(name).unwrap().code;
            words.extend(code.as_chunks().0.iter().map(|&word| u128::from_le_bytes(word)));
        }
    }
    assert!(!words.is_empty(), "the corpus has nothing for {architecture}");
    words
}

fn bare(architecture: &str, words: &[u128]) -> Program {
    let code: Vec<u8> = words.iter().flat_map(|word| word.to_le_bytes()).collect();
    let kernel = Kernel { architecture: architecture.to_owned(), ..Kernel::default() };
    Program { kernel, own_bytes: code.len(), code: code.into() }
}

fn assert_agrees(spec: &Spec, program: &Program, theirs: &Listing) {
    let architecture = &program.kernel.architecture;
    let text = disassemble(spec, program).unwrap_or_else(|error| panic!("{architecture}: {error}"));
    let ours: Listing = text.lines().filter_map(|line| entry(line.split_once(':')?)).collect();
    let differences = theirs.iter().filter(|&(at, text)| ours[at] != *text);
    let report: Vec<_> = differences.map(|(at, text)| format!("{}, not {text}", ours[at])).collect();
    assert!(report.is_empty(), "{architecture}:\n{}", report.join("\n"));
}

fn entry((address, text): (&str, &str)) -> Option<(usize, String)> {
    Some((usize::from_str_radix(address, 16).ok()?, text.split_whitespace().collect()))
}

/// The listing of bare code, less the instructions with an undefined field; or else the addresses of illegal ones.
fn nvdisasm(program: &Program) -> Result<Listing, BTreeSet<usize>> {
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&file, &program.code).unwrap();
    let mut command = Command::new("nvdisasm");
    command.arg("--binary").arg(program.kernel.architecture.replace("sm_", "SM")).arg(file.path());
    let output = command.output().expect("nvdisasm is on the path");
    let [listing, errors] = [&output.stdout, &output.stderr].map(|bytes| String::from_utf8_lossy(bytes));
    if output.status.success() {
        let lines = listing.lines().filter_map(|line| line.trim().strip_prefix("/*")?.split_once(';'));
        let lines = lines.filter(|(line, _)| !line.contains("???") && !line.contains("INVALID"));
        return Ok(lines.filter_map(|(line, _)| entry(line.split_once("*/")?)).collect());
    }
    let places = errors.lines().filter_map(|line| line.split_once("at address 0x"));
    let illegal: BTreeSet<_> =
        places.filter_map(|(_, address)| usize::from_str_radix(address.trim(), 16).ok()).collect();
    assert!(!illegal.is_empty(), "nvdisasm failed: {errors}");
    Err(illegal)
}
