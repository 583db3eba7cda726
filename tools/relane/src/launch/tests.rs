use super::*;
use relane_ir::Parameter;

fn parse(text: &str) -> Result<Launch, String> {
    parse::launch(text, Path::new("case/launch.toml")).map_err(|error| error.to_string())
}

/// A launch whose only argument has these lines, from line 5 on.
fn with_argument(lines: &str) -> Result<Launch, String> {
    parse(&format!("grid = [1]\nblock = [1]\n[[arg]]\nname = 'x'\n{lines}"))
}

fn scalar(ty: &str, value: &str) -> Result<Value, String> {
    Ok(with_argument(&format!("type = '{ty}'\nvalue = {value}"))?.arguments.remove(0).value)
}

#[test]
fn scalars_are_encoded_little_endian() {
    let cases: [(_, _, &[u8]); 10] = [
        ("u8", "255", &[255]),
        ("i16", "-2", &[0xfe, 0xff]),
        ("u32", "1_000", &[0xe8, 3, 0, 0]),
        ("i32", "'0xffff_fffe'", &[0xfe, 0xff, 0xff, 0xff]),
        ("u64", "18446744073709551615", &[0xff; 8]),
        ("f16", "-1.5", &[0, 0xbe]),
        ("f32", "2", &[0, 0, 0, 0x40]),
        ("f32", "'0x7fc00001'", &[1, 0, 0xc0, 0x7f]),
        ("f64", "-inf", &[0, 0, 0, 0, 0, 0, 0xf0, 0xff]),
        ("bytes", "'01 02 ff'", &[1, 2, 255]),
    ];
    for (ty, value, bytes) in cases {
        assert_eq!(scalar(ty, value), Ok(Value::Bytes(bytes.to_vec())), "{ty} {value}");
    }
}

#[test]
fn a_value_that_its_type_cannot_hold_is_refused() {
    for (ty, value) in [
        ("u8", "256"),
        ("u32", "-1"),
        ("i32", "1.5"),
        ("u16", "'0x10000'"),
        ("u32", "'10'"),
        ("f16", "1e6"),
        ("bytes", "'abc'"),
    ] {
        assert!(scalar(ty, value).unwrap_err().starts_with("line 6: `value` must be"), "{ty} {value}");
    }
}

#[test]
fn mistakes_are_reported_with_their_line() {
    let refusal = |lines| with_argument(lines).unwrap_err();
    assert_eq!(refusal("type = 'u8'\ncuont = 4"), "line 6: unknown key `cuont`; did you mean `count`?");
    assert_eq!(refusal("value = 4"), "line 3: `type` is missing");
    assert_eq!(refusal("file = 'x.npy'\ncount = 4"), "line 6: an argument with `file` cannot have `count`");
    assert!(refusal("type = 'f64'\ncount = 1e3").starts_with("line 6: `count` must be an integer from 1 to"));
    assert_eq!(refusal("file = 'x'\n[[arg]]\nname = 'x'\nfile = 'y'"), "line 6: two arguments are named `x`");
    assert!(refusal("file = 'x'\n[[arg]]\nname = '../y'\nfile = 'y'").starts_with("line 7: `name` must be"));
}

#[test]
fn a_file_saved_on_windows_is_read() {
    let launch =
        parse("\u{feff}kernel = 'k'\r\ngrid = [4, 2]\r\nblock = [32]\r\n[[arg]]\r\nname = 'x'\r\nfile = 'x.npy'\r\n");
    let launch = launch.unwrap();
    assert_eq!((launch.kernel.as_deref(), launch.grid, launch.shape.block), (Some("k"), [4, 2, 1], [32, 1, 1]));
    assert_eq!(launch.arguments[0].value, Value::File("case/x.npy".into()));
}

#[test]
fn random_values_repeat_and_fill_their_interval() {
    let launch = with_argument("type = 'i8'\ncount = 200\nrandom = [-2, 2]").unwrap();
    let draw = || launch.buffers().unwrap().remove(0).array.bytes;
    assert_eq!(draw(), draw());
    let values: std::collections::BTreeSet<_> = draw().into_iter().map(|byte| byte as i8).collect();
    assert_eq!(values, [-2, -1, 0, 1].into());
}

#[test]
fn arguments_lie_where_the_kernel_says() {
    let launch = with_argument("type = 'u16'\nvalue = 0x1234\n[[arg]]\nname = 'y'\nfile = 'y.npy'").unwrap();
    let parameters = vec![Parameter { offset: 0, size: 2 }, Parameter { offset: 8, size: 8 }];
    let mut kernel = Kernel { parameters, ..Kernel::default() };
    launch.apply(&mut kernel).unwrap();
    assert_eq!(launch.argument_bytes(&kernel, &[0xabcd]), [0x34, 0x12, 0, 0, 0, 0, 0, 0, 0xcd, 0xab, 0, 0, 0, 0, 0, 0]);
}

#[test]
fn the_kernels_own_bounds_on_a_block_hold() {
    let launch = parse("grid = [1]\nblock = [64, 2]").unwrap();
    let refusal = |mut kernel| launch.apply(&mut kernel).unwrap_err().root_cause().to_string();
    assert_eq!(
        refusal(Kernel { max_threads: Some(96), ..Kernel::default() }),
        "`block` has 128 threads, and the kernel allows at most 96"
    );
    assert_eq!(
        refusal(Kernel { required_block: Some([128, 1, 1]), ..Kernel::default() }),
        "`block` is [64, 2, 1], and the kernel was compiled for [128, 1, 1]"
    );
}
