//! What the command writes when all is well.

use crate::sandbox::{RUN, Sandbox, in_corpus};
use relane_specs::Profile;
use std::fs;

/// The buffers of a run must be the recorded ones, bit for bit.
#[track_caller]
fn assert_recorded(sandbox: &Sandbox, case: &str) {
    let data = |file: &[u8]| file[10 + usize::from(u16::from_le_bytes([file[8], file[9]]))..].to_vec();
    let mut records =
        in_corpus(case).join("expected").read_dir().unwrap().map(|entry| entry.unwrap().path()).collect::<Vec<_>>();
    records.retain(|path| path.extension().is_some_and(|extension| extension == "npy"));
    assert!(!records.is_empty());
    for record in records {
        let name = format!("out/{}", record.file_name().unwrap().display());
        assert!(data(&sandbox.read(&name)) == data(&fs::read(record).unwrap()), "{name} of {case} is wrong");
    }
}

/// saxpy adds to its buffer, so a later launch would show.
fn repeats_keep_the_first_result(backend: &str) {
    let sandbox = Sandbox::of("saxpy");
    sandbox.succeeds(&format!("{RUN} --backend {backend} --repeat 3 --stats stats.json"));
    assert_recorded(&sandbox, "saxpy");
    assert!(sandbox.json("stats.json")["run_ms"].as_f64().unwrap() > 0.0);
}

#[test]
fn repeats_in_the_interpreter() {
    repeats_keep_the_first_result("interp");
}

#[test]
fn without_vulkan_the_interpreter_runs_and_says_so() {
    let sandbox = Sandbox::of("saxpy").without_vulkan();
    assert!(String::from_utf8_lossy(&sandbox.relane(RUN).stderr).contains("back end: interp"));
    assert_recorded(&sandbox, "saxpy");
}

#[test]
fn the_probe_states_every_setting() {
    let spec = relane_specs::builtin();
    let profile = Profile::parse(&Sandbox::of("saxpy").succeeds("probe"), &spec).unwrap();
    let mut declared: Vec<_> = spec.settings.iter().filter_map(|setting| setting.name.strip_prefix("host.")).collect();
    declared.retain(|key| !key.starts_with("matrix_"));
    declared.sort_unstable();
    assert_eq!(Vec::from_iter(profile.host.keys()), declared);
}
