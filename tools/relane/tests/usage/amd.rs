//! Code objects and bare code, and the launches that they take.

use crate::sandbox::Sandbox;

const RUN_BARE: &str = "run gfx700.bin --launch launch.toml --out out --backend interp";

fn bare() -> Sandbox {
    Sandbox::of("exec_as_data_gfx700")
}

#[test]
fn a_raw_launch_with_a_mistake() {
    let another = |lines: &str| format!("[[arg]]\nname = 'x'\ntype = 'u8'\n{lines}\n[[arg]]");
    let cases = [
        ("\"gfx700\"", "'gfx900'", "line 6: `arch` must be one of gfx700, gfx1013, gfx1030"),
        ("wave = 64", "wave = 32", "line 7: `wave` must be 64 on gfx700"),
        ("151468]", "-1]", "`user_data` must be an integer from 0 to 4294967295"),
        ("151468]", &format!("{}0]", "0, ".repeat(29)), "`user_data` must be a list of at most 32 words"),
        ("group_ids = 1", "group_ids = 4", "`group_ids` must be an integer from 0 to 3"),
        ("= 192", "= 256", "`float_mode` must be an integer from 0 to 255"),
        ("ieee", "iee", "unknown key `iee`; did you mean `ieee`?"),
        ("grid", "kernel = 'k'\ngrid", "a `[raw]` launch cannot have `kernel`"),
        ("address = 0x10000000", "", "a buffer of bare code needs its guest `address`"),
        ("0x10000000", "0x1000000000000", "`address` must be an integer from 0 to 281474976710655"),
        ("[[arg]]", &another("value = 1"), "bare code takes no scalar arguments"),
        ("[[arg]]", &another("count = 1\naddress = 0x100009ff"), "`x` at 0x100009ff overlaps `out`, which has 2560"),
        ("= 512", "= 65537", "gfx700 has at most 65536"),
        ("[1, 1, 1]", "[67108864]", "`grid` is [67108864, 1, 1], and can be at most [67108863, "),
    ];
    for (old, new, cause) in cases {
        let sandbox = bare();
        sandbox.edit("launch.toml", old, new);
        sandbox.refuses(RUN_BARE, cause);
    }
}

#[test]
fn a_raw_launch_needs_only_its_chip() {
    let sandbox = bare();
    sandbox.write("launch.toml", "grid = [1]\nblock = [64]\n[raw]\narch = 'gfx1013'\n");
    sandbox.write("end.bin", 0xbf81_0000_u32.to_le_bytes());
    let listing = sandbox.succeeds("disasm end.bin --launch launch.toml");
    assert!(listing.starts_with("0000: s_") && listing.lines().count() == 1, "{listing}");
    let text = sandbox.succeeds("translate end.bin --launch launch.toml --emit guest -o -");
    assert!(text.contains("wave_size = 64") && text.contains("mode = 0x1c0"), "{text}");
}

#[test]
fn buffers_may_touch() {
    let sandbox = bare();
    sandbox.edit(
        "launch.toml",
        "[[arg]]",
        "[[arg]]\nname = 'x'\ntype = 'u8'\ncount = 3\naddress = 0x10000a00\n[[arg]]",
    );
    sandbox.succeeds(RUN_BARE);
    assert!(sandbox.read("out/x.npy").ends_with(&[b'\n', 0, 0, 0]));
}

#[test]
fn a_descriptor_of_no_buffer() {
    let sandbox = bare();
    sandbox.edit("launch.toml", "address = 0x10000000", "address = 0x20000000");
    sandbox.refuses(RUN_BARE, "0x10000000");
}

#[test]
fn a_file_and_a_launch_of_different_kinds() {
    let (sandbox, saxpy) = (bare(), Sandbox::of("saxpy"));
    sandbox.refuses("disasm gfx700.bin", "bare machine code needs a `[raw]` launch");
    sandbox.write("gfx700.bin", saxpy.read("gfx700.hsaco"));
    sandbox.refuses(RUN_BARE, "a `[raw]` launch of a file that is not bare code");
    sandbox.write("gfx700.bin", "");
    sandbox.refuses(RUN_BARE, "it has 0 bytes of code");
    saxpy.edit("launch.toml", "file = \"x.npy\"", "file = 'x.npy'\naddress = 4096");
    saxpy.refuses("disasm gfx700.hsaco --launch launch.toml", "only a `[raw]` launch gives its buffers an `address`");
}

#[test]
fn bare_code_that_is_cut_short() {
    let sandbox = bare();
    sandbox.write("gfx700.bin", &sandbox.read("gfx700.bin")[..6]);
    sandbox.refuses(RUN_BARE, "control reaches 0x0004, where the code has no whole instruction");
}

#[test]
fn hidden_arguments_are_not_the_launchs_to_give() {
    let sandbox = Sandbox::of("saxpy");
    sandbox.edit("launch.toml", "[[arg]]", "[[arg]]\nname = 'more'\ntype = 'u32'\nvalue = 0\n[[arg]]");
    sandbox.refuses("disasm gfx1030.hsaco --launch launch.toml", "it has 5 arguments, and the kernel takes 4");
}

#[test]
fn a_module_asks_only_for_what_its_kernel_reads() {
    let reflect = |case: &str, guest: &str| {
        let sandbox = Sandbox::of(case);
        sandbox.succeeds(&format!("translate {guest}.hsaco -o out.spv --reflection out.json"));
        sandbox.json("out.json")
    };
    for guest in ["gfx700", "gfx1030"] {
        let saxpy = reflect("saxpy", guest);
        assert_eq!([&saxpy["arguments_in_buffer"], &saxpy["data_address_offset"].is_null().into()], [false, true]);
        assert_eq!(saxpy["push_constant_bytes"], 24 + 16);
        assert!(reflect("tables", guest)["data_address_offset"].is_number());
    }
}
