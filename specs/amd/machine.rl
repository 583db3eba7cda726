// The chips, their registers, and the wave's mode.
dialect amd;

guest architectures [gfx700 = 700, gfx1013 = 1013, gfx1030 = 1030] wave 64
    size least_size() opcode opcode() entry start();

fn rdna() = kernel.architecture >= 1000;
fn rdna2() = kernel.architecture >= 1030;

/// Indexed as operands number them, so VCC and M0 are among these.
registers S: u32[125] per_wave;
registers SCC: bool[1] per_wave;
registers V: u32[256];
/// Each lane keeps its own bit of EXEC.
registers EXEC: bool[1];

const VCC = 106;
const M0 = 124;
const NULL = 125;
const EXEC_LO = 126;

fn active() = EXEC[0];

// A mask has a bit for each lane, in one word or two.

fn mask_type() = uint(kernel.wave_size);
fn own_bit(words) = lane_bit(words[0], words[count(words) - 1]);
fn any_set(words) = any_bit(words[0], words[count(words) - 1]);

// The fields of the register MODE, which is static: see `switch_mode`.

const ROUNDINGS = [.nearest, .up, .down, .toward_zero];

fn rounding(t, modes = mode()) = ROUNDINGS[if t == f32 { modes[0..2] } else { modes[2..4] }];
fn keeps_input_denormals(t, modes = mode()) = modes[if t == f32 { 4 } else { 6 }];
fn keeps_output_denormals(t, modes = mode()) = modes[if t == f32 { 5 } else { 7 }];
fn dx10_clamp(modes = mode()) = modes[8];
fn ieee_mode(modes = mode()) = modes[9];
fn fp16_overflow(modes = mode()) = modes[23];
