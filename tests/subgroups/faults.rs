//! Mistakes that translators are prone to, as SASS with the results that it must give.

use crate::harness::{Host, SPEC, compare, complete, here, interpret};
use relane_specs::Profile;

const THREADS: u32 = 64;

fn check(file: &str, results: impl Fn(u32) -> [u32; 2]) {
    let module = relane_ir::parse(&SPEC.registry, &std::fs::read_to_string(here().join(file)).unwrap()).unwrap();
    let rows = [[0; 8]; THREADS as usize];
    let expected: Vec<_> = (0..THREADS).map(results).map(|[first, second]| [first, second, 0, 0, 0, 0, 0, 0]).collect();
    compare(&interpret(&module, &rows).unwrap(), &expected).unwrap();
    for host in Profile::builtin_names().filter_map(Profile::builtin).chain([complete(64)]).map(Host::new) {
        let found = host.lower(&module).and_then(|lowered| host.simulate(&lowered, &rows));
        if let Err(error) = found.and_then(|found| compare(&found, &expected)) {
            panic!("on {}: {error}", host.profile.name);
        }
    }
}

#[test]
fn a_warp_in_the_upper_half_of_a_subgroup_has_its_own_ballot() {
    check("upper_half.mlir", |thread| if thread < 32 { [0, 0] } else { [8, 1] });
}

#[test]
fn a_lane_without_a_source_is_still_one() {
    check("last_lane.mlir", |thread| if thread % 32 == 31 { [thread, 0] } else { [thread + 1, 1] });
}
