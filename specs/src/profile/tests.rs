use super::*;
use crate::builtin;
use relane_lang::Source;

/// A profile whose `[host]` table has these lines, from line 4 on.
fn with_host(lines: &str) -> Result<Profile, String> {
    Profile::parse(&format!("version = 1\nname = 'test'\n[host]\n{lines}"), &builtin())
        .map_err(|error| error.to_string())
}

#[test]
fn built_in_profiles_fit_the_specs_and_survive_a_round_trip() {
    let spec = builtin();
    for (name, text) in BUILTIN {
        let profile = Profile::parse(text, &spec).unwrap();
        assert_eq!(profile.name, name);
        assert!(!profile.source.is_empty(), "{name} does not say where its values come from");
        assert_eq!(Profile::builtin(name).as_ref(), Some(&profile));
        assert_eq!(Profile::parse(&profile.to_toml(), &spec), Ok(profile));
    }
}

#[test]
fn values_reach_the_settings_and_the_costs() {
    let spec = builtin();
    let profile = with_host("int8 = true\nshared_bytes = 0x8000\n[costs]\n'gpu.shuffle' = 7\ngpu.ballot = 9").unwrap();
    let settings = profile.settings(&spec).unwrap();
    assert!(settings.flag(&spec, "host.int8") && !settings.flag(&spec, "host.int16"));
    assert_eq!(settings.number(&spec, "host.shared_bytes"), 32768);

    let costs = profile.costs(&spec).unwrap();
    let cost = |name| costs[op_index(&spec, name).unwrap()];
    assert_eq!([cost("gpu.shuffle"), cost("gpu.ballot"), cost("gpu.add")], [7, 9, 1]);
    assert_eq!(Profile::parse(&profile.to_toml(), &spec), Ok(profile));
}

#[test]
fn a_setting_from_a_spec_file_is_a_key() {
    let source = Source::new("more.rl", "dialect gpu; setting host.ports = 1;");
    let spec = builtin().extend(vec![source]).unwrap();
    let profile = Profile::parse("version = 1\nname = 'x'\nhost.ports = 3", &spec).unwrap();
    assert_eq!(profile.settings(&spec).unwrap().number(&spec, "host.ports"), 3);
}

#[test]
fn mistakes_are_reported_with_their_line() {
    let layout = |lanes: &str| {
        let matrix = "element = 'f16', rows = 2, columns = 2, role = 'a', elements = [[0, 0], [0, 1]]";
        format!("subgroup_size = 2\nmatrix_layouts = [{{ {matrix}, lanes = {lanes} }}]")
    };
    assert!(with_host(&layout("[[1, 0]]")).is_ok());
    let cases = [
        ("flaot64 = true", "line 4: unknown setting `flaot64`; did you mean `float64`?"),
        ("\nsubgroup_votes = true", "line 5: unknown setting `subgroup_votes`; did you mean `subgroup_vote`?"),
        (
            "subgroup_shuffle = true",
            "line 4: `subgroup_shuffle` needs subgroups; did you mean to set `subgroup_ballot = true`?",
        ),
        ("int8 = 1", "line 4: `int8` must be true or false, not 1"),
        ("shared_bytes = -1", "line 4: `shared_bytes` must be an integer from 0 to 4294967295, not -1"),
        (
            "subgroup_size = 24",
            "line 4: `subgroup_size` must be a power of two from 1 to 128, not 24; did you mean 32?",
        ),
        (
            "subgroup_size = 64\nworkgroup_invocations = 32",
            "line 5: `workgroup_invocations` must be at least 64, not 32",
        ),
        ("[costs]\nshufle = 1", "line 5: unknown op `shufle`; did you mean `gpu.shuffle`?"),
        ("[cost]", "line 4: unknown key `cost`; did you mean `costs`?"),
        (&layout("[]"), "line 5: `lanes` must be a list of 1 where subgroup_size is 2, not a list of 0"),
        (&layout("[[0, 1]]"), "line 5: `lanes` and `elements` must reach each element of matrix(f16, 2, 2, .a) once"),
    ];
    for (lines, message) in cases {
        assert_eq!(with_host(lines).unwrap_err(), message);
    }
    let later = Profile::parse("version = 2\nnovelty = true", &builtin());
    assert_eq!(later.unwrap_err().to_string(), "line 1: `version` must be 1, not 2");
}

#[test]
fn a_profile_may_ask_for_less_than_a_device_has() {
    let [nvidia, minimal, portable] = ["nvidia", "minimal", "portable"].map(|name| Profile::builtin(name).unwrap());
    for modest in [&nvidia, &minimal, &portable] {
        assert_eq!(modest.excess_over(&nvidia), [""; 0], "{}", modest.name);
    }
    let greedy = with_host("subgroup_size = 16\nshared_bytes = 65536\nf32_denormals = true").unwrap();
    let expected = [
        "f32_denormals = true (the device has false)",
        "shared_bytes = 65536 (the device has 49152)",
        "subgroup_size = 16 (the device has 32)",
    ];
    assert_eq!(greedy.excess_over(&nvidia), expected);

    let varying = |size| {
        with_host(&format!("subgroup_size = {size}\nsubgroup_ballot = true\nsubgroup_size_varies = true")).unwrap()
    };
    assert_eq!(varying(8).excess_over(&nvidia), [""; 0]);
    assert_eq!(varying(64).excess_over(&nvidia), ["subgroup_size = 64 (the device has 32)"]);

    let mut mirrored = nvidia.clone();
    mirrored.matrix_layouts[0].elements.reverse();
    assert_eq!(mirrored.excess_over(&nvidia), ["its layout of matrix(f16, 16, 8, .a)"]);
}
