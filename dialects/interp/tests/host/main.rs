//! The simulated host, on the kernels of `cases.rl`.

use relane_interp::{Cause, Dispatch, Fault, Memory, Options, Outcome, SimulationError, Source, Use, simulate};
use relane_ir::{LaneMapping, Module, Term};
use relane_lang::{Settings, Spec};
use std::collections::BTreeSet;
use std::sync::LazyLock;

const THREADS: u32 = 64;

static SPEC: LazyLock<Spec> = LazyLock::new(|| {
    let cases = relane_lang::Source::new("cases.rl", include_str!("cases.rl"));
    relane_specs::builtin().extend(vec![cases]).unwrap_or_else(|error| panic!("{error}"))
});

struct Trial {
    module: Module,
    host: Settings,
    options: Options,
}

struct Results {
    words: Vec<u32>,
    address: u64,
    outcome: Outcome,
}

fn kernel(body: &str) -> Trial {
    let attributes =
        "version = 1, parameters = [[0, 8]], shared_bytes = 256, local_bytes = 8, shape = {block = [64, 1, 1]}";
    let text = format!("\"relane.kernel\"() <{{{attributes}}}> ({{\n{body}\n}}) : () -> ()");
    let module = relane_ir::parse(&SPEC.registry, &text).unwrap_or_else(|error| panic!("{error}"));
    let options = Options { orders: 2, loop_limit: Some(100_000), ..Options::default() };
    Trial { module, host: Settings::new(&SPEC), options }
}

fn case(name: &str) -> Trial {
    kernel(&format!("\"case.{name}\"() : () -> () loc(\"0x40\")"))
}

impl Trial {
    fn with(mut self, setting: &str, value: impl Into<Term>) -> Self {
        assert!(self.host.set(&SPEC, setting, value.into()));
        self
    }

    /// As lane mapping leaves a kernel whose lanes do not see each other.
    fn independent(mut self, width: u32) -> Self {
        self.module.kernel.mapping = Some(LaneMapping { threads: 1, invocations: 1, uses_subgroups: false });
        self.with("host.subgroup_size", width)
    }

    fn run(&self) -> Result<Results, SimulationError> {
        let mut memory = Memory::default();
        let address = memory.allocate(vec![0; 4 * (THREADS as usize + 1)]);
        let dispatch = Dispatch { grid: [1; 3], arguments: &address.to_le_bytes() };
        let outcome = simulate(&SPEC, &self.host, &self.module, &dispatch, &mut memory, &self.options)?;
        let words = memory.buffer(address).as_chunks().0.iter().map(|&word| u32::from_le_bytes(word));
        Ok(Results { words: words.take(THREADS as usize).collect(), address, outcome })
    }

    #[track_caller]
    fn words(&self) -> Vec<u32> {
        self.run().unwrap_or_else(|error| panic!("{error}")).words
    }

    #[track_caller]
    fn fault(&self) -> Fault {
        match self.run() {
            Err(SimulationError::Fault(fault)) => *fault,
            other => panic!("no fault, but {:?}", other.map(|results| results.words)),
        }
    }

    #[track_caller]
    fn misuse(&self) -> (Use, Source) {
        match self.fault().cause {
            Cause::Undefined { used, origin } => (used, origin.source),
            other => panic!("{other}"),
        }
    }
}

fn each_thread(word: impl Fn(u32) -> u32) -> Vec<u32> {
    (0..THREADS).map(word).collect()
}

#[test]
fn an_undefined_value_is_harmless_until_it_is_used() {
    assert_eq!(case("selects_away").words()[30..32], [1 << 31, 7]);
    assert_eq!(case("masks_away").words()[31], 0xffff_0000);
    assert_eq!(case("guards_a_branch").words()[30..32], [1, 0]);
    assert_eq!(case("drops_its_vote").words()[31], 0x7fff_ffff);
    assert_eq!(case("reads_written_bytes").words()[0], 1);
}

#[test]
fn each_use_of_an_undefined_value_fails() {
    for (name, used) in [
        ("stores_wide_shift", Use::GlobalStore),
        ("masks_too_little", Use::GlobalStore),
        ("votes_with_it", Use::GlobalStore),
        ("passes_it_through_memory", Use::GlobalStore),
        ("branches_on_it", Use::Branch),
        ("addresses_with_it", Use::Address),
        ("adds_it_atomically", Use::Atomic),
    ] {
        assert_eq!(case(name).misuse(), (used, Source::Op("spv.shift_left".to_owned())), "{name}");
    }
}

#[test]
fn each_source_of_undefined_values_is_named() {
    assert_eq!(case("stores_unspecified").misuse().1, Source::Op("gpu.unspecified".to_owned()));
    assert_eq!(case("reads_past_the_wave").misuse().1, Source::InactiveLane);
    for name in ["reads_fresh_shared", "reads_a_fresh_byte", "counts_in_fresh_memory"] {
        assert_eq!(case(name).misuse().1, Source::Load, "{name}");
    }
}

#[test]
fn a_fault_says_where_it_is() {
    let fault = case("stores_wide_shift").fault();
    assert_eq!((fault.address, fault.invocation % 32, fault.group), (0x40, 31, [0; 3]));
}

const ODD_THREADS: &str = r#"
    %low = "gpu.constant"() {value = 0 : i32} : () -> i32
    %high = "gpu.constant"() {value = 4 : i32} : () -> i32
    %one = "gpu.constant"() {value = 1 : i32} : () -> i32
    %lane = "gpu.lane_id"() : () -> i32
    %bit = "gpu.and"(%lane, %one) : (i32, i32) -> i32
    %odd = "gpu.eq"(%bit, %one) : (i32, i32) -> i1
"#;

#[test]
fn a_skipped_load_is_undefined() {
    let rest = r#"
        "gpu.store"(%low, %one) {space = "local"} : (i32, i32) -> ()
        %x = "gpu.load"(%low, %odd) {space = "local", t = i32} : (i32, i1) -> i32
        "case.gives"(%x) : (i32) -> ()"#;
    assert_eq!(kernel(&format!("{ODD_THREADS}{rest}")).misuse(), (Use::GlobalStore, Source::Load));
}

#[test]
fn a_lane_on_the_other_side_of_a_branch_is_inactive() {
    let reads = |lane| {
        kernel(&format!(
            r#"{ODD_THREADS} "gpu.branch"(%odd) ({{
                %x = "gpu.shuffle"(%lane, {lane}) : (i32, i32) -> i32
                "case.gives"(%x) : (i32) -> ()
                "gpu.yield"() : () -> ()
            }}, {{ "gpu.yield"() : () -> () }}) : (i1) -> ()"#
        ))
    };
    assert_eq!(reads("%one").words(), each_thread(|thread| thread & 1));
    assert_eq!(reads("%high").misuse().1, Source::InactiveLane);
}

#[test]
fn undefined_results_can_be_asked_for() {
    let mut trial = case("stores_wide_shift");
    trial.options.stores_undefined = true;
    let Results { address, outcome, .. } = trial.run().unwrap();
    let undefined = (0..u64::from(THREADS)).filter(|thread| !outcome.is_defined(address + 4 * thread, 4));
    assert_eq!(Vec::from_iter(undefined), [31, 63]);
}

#[test]
fn undefined_behaviour_fails_at_once() {
    assert_eq!(case("divides_by_zero").fault().cause, Cause::Forbidden { op: "spv.divide".to_owned() });
    assert_eq!(case("strays").fault().cause, Cause::OutOfBounds { space: "shared", address: 1024, size: 4 });
    assert_eq!(case("never_ends").fault().cause, Cause::LoopLimit);
}

#[test]
fn every_invocation_must_reach_a_barrier_together() {
    assert_eq!(case("half_wait").fault().cause, Cause::BarrierAfterExit { other: 32 });
    assert!(matches!(case("wait_apart").fault().cause, Cause::DivergentBarrier { .. }));
    assert_eq!(case("wait_in_different_turns").fault().cause, Cause::DivergentBarrier { other: 32 });
    case("half_wait").with("host.barriers_skip_exited", true).words();
}

#[test]
fn ordered_accesses_do_not_race() {
    for (name, distance) in [("own_words", 0), ("lanes_ordered", 1), ("waves_ordered", 32)] {
        assert_eq!(case(name).words(), each_thread(|thread| thread ^ distance), "{name}");
    }
    assert_eq!(case("lanes_fenced").with("host.lockstep", true).words(), each_thread(|thread| thread ^ 1));
    assert_eq!(case("fenced_message").words()[0], 9);
    for name in ["own_bytes", "equal_stores", "coherent_stores"] {
        case(name).words();
    }
}

#[test]
fn unordered_accesses_race() {
    for name in [
        "lanes_unordered",
        "lanes_fenced",
        "some_lanes_ordered",
        "overwrites_what_is_read",
        "unequal_stores",
        "unfenced_message",
    ] {
        assert!(matches!(case(name).fault().cause, Cause::Race { .. }), "{name}");
    }
    // The wave that runs first reads before the other has written.
    let mut trial = case("waves_unordered");
    trial.options.stores_undefined = true;
    assert!(matches!(trial.fault().cause, Cause::Race { .. }));
}

#[test]
fn without_subgroups_an_invocation_may_spin_for_any_other() {
    for seed in 0..8 {
        let mut trial = case("fenced_message").independent(1);
        trial.options.seed = seed;
        assert_eq!(trial.words()[0], 9);
    }
}

#[test]
fn the_seed_decides_the_order_of_subgroups() {
    let first_ticket = |seed| {
        let mut trial = case("takes_a_ticket");
        trial.options.seed = seed;
        assert_eq!(trial.words(), trial.words());
        trial.words()[0]
    };
    assert_eq!(BTreeSet::from_iter((0..16).map(first_ticket)), [0, 32].into());
}

#[test]
fn only_full_subgroups_tie_an_invocation_to_its_lane() {
    let in_order = each_thread(|thread| thread % 32);
    assert_eq!(case("gives_its_lane").words(), in_order);
    assert_ne!(case("gives_its_lane").independent(32).words(), in_order);
}

#[test]
fn a_matrix_with_no_measured_layout_lies_row_after_row() {
    assert_eq!(case("extracts").words(), each_thread(|thread| 64 + thread % 32));
    assert_eq!(case("inserts").words(), each_thread(|thread| 1000 + 32 + 2 * (thread % 32)));
}
