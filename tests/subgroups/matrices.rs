//! The multiplies of `matrices.rl`, tiled onto hosts that have other shapes than the guest.

use crate::harness::{Host, SPEC, assert_none, case_kernel, cases, compare, complete, here, interpret, random_rows};
use anyhow::{Result, ensure};
use relane_specs::{Accuracy, Profile};

fn eight_cubed() -> Profile {
    Profile::parse(&std::fs::read_to_string(here().join("8x8x8.toml")).unwrap(), &SPEC).unwrap()
}

fn sixteen_cubed() -> Profile {
    let mut profile = complete(32);
    profile.matrix_multiplies.retain(|multiply| multiply.to_string().contains("n = 16"));
    profile
}

fn check(mut profile: Profile, knows_layouts: bool) {
    if !knows_layouts {
        profile.matrix_layouts.clear();
    }
    let mut host = Host::new(profile);
    host.allowed = Accuracy::Default.relaxations(&SPEC);
    let mut rows = random_rows(32, 0);
    rows.iter_mut().for_each(|row| row[2] = 1);

    let check_case = |case| -> Result<()> {
        let module = case_kernel(case, 32);
        let lowered = host.lower(&module)?;
        let moves = if knows_layouts { "from_fragments_in_place" } else { "from_fragments_through_scratch" };
        for rule in ["matrix_multiply_add", moves] {
            ensure!(lowered.rules.contains(rule), "`{rule}` is not used");
        }
        compare(&host.simulate(&lowered, &rows)?, &interpret(&module, &rows)?)
    };
    let failure = |case| check_case(case).err().map(|error| format!("{case} {error}"));
    assert_none(&cases("multiplies").into_iter().filter_map(failure).collect::<Vec<_>>());
}

#[test]
fn on_8x8x8_with_known_layouts() {
    check(eight_cubed(), true);
}

#[test]
fn on_8x8x8_with_unknown_layouts() {
    check(eight_cubed(), false);
}

#[test]
fn on_16x16x16_with_known_layouts() {
    check(sixteen_cubed(), true);
}

#[test]
fn on_16x16x16_with_unknown_layouts() {
    check(sixteen_cubed(), false);
}
