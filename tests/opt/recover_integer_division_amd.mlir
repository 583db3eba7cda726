// RUN: relane opt --passes to-gpu --profile nvidia
// The estimate in floats and its corrections are one division.
func.func @kernel() attributes {relane.kernel = {
  version = 1,
  architecture = "gfx1030",
  lockstep = true,
  entry = 0x2d00,
  mode = 0x3f0,
  parameters = [[0, 8], [8, 4]],
  max_threads = 1024,
  properties = {aligned_arguments = [0], knows_apertures = true, packet_offset = 64, queue_offset = 128, system_registers = 140, user_registers = 1033},
  shape = {block = [32, 1, 1], dynamic_shared_bytes = 0}
}} {
  "amd.s_load"() {size_code = 0, words = 1, data = #amd.sgpr<0, i32>, at = #amd.scalar_address<false, #amd.sgpr<4, i64>, #amd.scalar_offset<[], 8>>, policy = #amd.cache_policy<false, false, false>, relane.size = 8} : () -> () loc("0x2d00")
  "amd.s_waitcnt"() {k = 49279, relane.size = 4} : () -> () loc("0x2d08")
  "amd.v_add_nc_u32"() {result = i32, types = [i32, i32], form = #relane.symbol<"e32">, d = #amd.vgpr_result<1, i32, false>, sources = [#amd.sgpr<0, i32>, #amd.vgpr<0, i32>], clamp = false, omod = 0, controls = unit, opcode_bits = 514, relane.size = 4} : () -> () loc("0x2d0c")
  "amd.s_load"() {size_code = 1, words = 2, data = #amd.sgpr<0, vector<2xi32>>, at = #amd.scalar_address<false, #amd.sgpr<4, i64>, #amd.scalar_offset<[], 0>>, policy = #amd.cache_policy<false, false, false>, relane.size = 8} : () -> () loc("0x2d10")
  "amd.v_cvt_f32_u32"() {result = f32, types = [i32], form = #relane.symbol<"e32">, d = #amd.vgpr_result<2, f32, false>, sources = [#amd.vgpr<1, i32>], clamp = false, omod = 0, controls = unit, opcode_bits = 516, relane.size = 4} : () -> () loc("0x2d18")
  "amd.v_sub_nc_u32"() {result = i32, types = [i32, i32], form = #relane.symbol<"e32">, d = #amd.vgpr_result<3, i32, false>, sources = [#amd.immediate<0, i32, 0>, #amd.vgpr<1, i32>], clamp = false, omod = 0, controls = unit, opcode_bits = 6, relane.size = 4} : () -> () loc("0x2d1c")
  "amd.v_rcp_iflag_f32"() {result = f32, types = [f32], form = #relane.symbol<"e32">, d = #amd.vgpr_result<2, f32, false>, sources = [#amd.vgpr<2, f32>], clamp = false, omod = 0, controls = unit, opcode_bits = 516, relane.size = 4} : () -> () loc("0x2d20")
  "amd.v_mul_f32"() {result = f32, types = [f32, f32], form = #relane.symbol<"e32">, d = #amd.vgpr_result<2, f32, false>, sources = [#amd.immediate<1333788670, f32, #amd.literal_spelling<1333788670, f32>>, #amd.vgpr<2, f32>], clamp = false, omod = 0, controls = unit, opcode_bits = 4, relane.size = 8} : () -> () loc("0x2d24")
  "amd.v_cvt_u32_f32"() {result = i32, types = [f32], form = #relane.symbol<"e32">, d = #amd.vgpr_result<2, i32, false>, sources = [#amd.vgpr<2, f32>], clamp = false, omod = 0, controls = unit, opcode_bits = 516, relane.size = 4} : () -> () loc("0x2d2c")
  "amd.v_mul_lo_u32"() {result = i32, types = [i32, i32], form = #relane.symbol<"plain">, d = #amd.vgpr_result<3, i32, false>, sources = [#amd.vgpr<3, i32>, #amd.vgpr<2, i32>], clamp = false, omod = 0, controls = unit, opcode_bits = 361, relane.size = 8} : () -> () loc("0x2d30")
  "amd.v_mul_hi_u32"() {result = i32, types = [i32, i32], form = #relane.symbol<"plain">, d = #amd.vgpr_result<3, i32, false>, sources = [#amd.vgpr<2, i32>, #amd.vgpr<3, i32>], clamp = false, omod = 0, controls = unit, opcode_bits = 362, relane.size = 8} : () -> () loc("0x2d38")
  "amd.v_add_nc_u32"() {result = i32, types = [i32, i32], form = #relane.symbol<"e32">, d = #amd.vgpr_result<2, i32, false>, sources = [#amd.vgpr<2, i32>, #amd.vgpr<3, i32>], clamp = false, omod = 0, controls = unit, opcode_bits = 516, relane.size = 4} : () -> () loc("0x2d40")
  "amd.v_mul_hi_u32"() {result = i32, types = [i32, i32], form = #relane.symbol<"plain">, d = #amd.vgpr_result<2, i32, false>, sources = [#amd.vgpr<0, i32>, #amd.vgpr<2, i32>], clamp = false, omod = 0, controls = unit, opcode_bits = 362, relane.size = 8} : () -> () loc("0x2d44")
  "amd.v_mul_lo_u32"() {result = i32, types = [i32, i32], form = #relane.symbol<"plain">, d = #amd.vgpr_result<3, i32, false>, sources = [#amd.vgpr<2, i32>, #amd.vgpr<1, i32>], clamp = false, omod = 0, controls = unit, opcode_bits = 361, relane.size = 8} : () -> () loc("0x2d4c")
  "amd.v_add_nc_u32"() {result = i32, types = [i32, i32], form = #relane.symbol<"e32">, d = #amd.vgpr_result<4, i32, false>, sources = [#amd.immediate<1, i32, 1>, #amd.vgpr<2, i32>], clamp = false, omod = 0, controls = unit, opcode_bits = 520, relane.size = 4} : () -> () loc("0x2d54")
  "amd.v_sub_nc_u32"() {result = i32, types = [i32, i32], form = #relane.symbol<"e32">, d = #amd.vgpr_result<3, i32, false>, sources = [#amd.vgpr<0, i32>, #amd.vgpr<3, i32>], clamp = false, omod = 0, controls = unit, opcode_bits = 6, relane.size = 4} : () -> () loc("0x2d58")
  "amd.v_lshlrev_b32"() {result = i32, types = [i32, i32], form = #relane.symbol<"e32">, d = #amd.vgpr_result<0, i32, false>, sources = [#amd.immediate<2, i32, 2>, #amd.vgpr<0, i32>], clamp = false, omod = 0, controls = unit, opcode_bits = 0, relane.size = 4} : () -> () loc("0x2d5c")
  "amd.v_sub_nc_u32"() {result = i32, types = [i32, i32], form = #relane.symbol<"e32">, d = #amd.vgpr_result<5, i32, false>, sources = [#amd.vgpr<3, i32>, #amd.vgpr<1, i32>], clamp = false, omod = 0, controls = unit, opcode_bits = 10, relane.size = 4} : () -> () loc("0x2d60")
  "amd.v_cmp_u32"() {types = [i32, i32], code = 198, form = #relane.symbol<"e32">, d = #amd.sgpr<106, i32>, sources = [#amd.vgpr<3, i32>, #amd.vgpr<1, i32>], clamp = false, controls = unit, lanes = unit, relane.size = 4} : () -> () loc("0x2d64")
  "amd.v_cndmask_b32"() {result = i32, types = [#amd.signable_kind<>, #amd.signable_kind<>, #amd.mask_kind<>], form = #relane.symbol<"e32">, d = #amd.vgpr_result<2, i32, false>, sources = [#amd.vgpr<2, i32>, #amd.vgpr<4, i32>, #amd.lane_mask<#amd.sgpr<106, i32>>], clamp = false, omod = 0, controls = unit, opcode_bits = 516, relane.size = 4} : () -> () loc("0x2d68")
  "amd.v_cndmask_b32"() {result = i32, types = [#amd.signable_kind<>, #amd.signable_kind<>, #amd.mask_kind<>], form = #relane.symbol<"e32">, d = #amd.vgpr_result<3, i32, false>, sources = [#amd.vgpr<3, i32>, #amd.vgpr<5, i32>, #amd.lane_mask<#amd.sgpr<106, i32>>], clamp = false, omod = 0, controls = unit, opcode_bits = 518, relane.size = 4} : () -> () loc("0x2d6c")
  "amd.v_add_nc_u32"() {result = i32, types = [i32, i32], form = #relane.symbol<"e32">, d = #amd.vgpr_result<4, i32, false>, sources = [#amd.immediate<1, i32, 1>, #amd.vgpr<2, i32>], clamp = false, omod = 0, controls = unit, opcode_bits = 520, relane.size = 4} : () -> () loc("0x2d70")
  "amd.v_cmp_u32"() {types = [i32, i32], code = 198, form = #relane.symbol<"e32">, d = #amd.sgpr<106, i32>, sources = [#amd.vgpr<3, i32>, #amd.vgpr<1, i32>], clamp = false, controls = unit, lanes = unit, relane.size = 4} : () -> () loc("0x2d74")
  "amd.v_cndmask_b32"() {result = i32, types = [#amd.signable_kind<>, #amd.signable_kind<>, #amd.mask_kind<>], form = #relane.symbol<"e32">, d = #amd.vgpr_result<1, i32, false>, sources = [#amd.vgpr<2, i32>, #amd.vgpr<4, i32>, #amd.lane_mask<#amd.sgpr<106, i32>>], clamp = false, omod = 0, controls = unit, opcode_bits = 514, relane.size = 4} : () -> () loc("0x2d78")
  "amd.s_waitcnt"() {k = 49279, relane.size = 4} : () -> () loc("0x2d7c")
  "amd.flat_store"() {size = #relane.member<"amd.Store", "dword">, data = #amd.vgpr<1, i32>, at = #amd.flat_address<#relane.member<"amd.Segment", "global">, [#amd.vgpr<0, i32>], [#amd.sgpr<0, i64>], 0>, policy = #amd.cache_policy<false, false, false>, relane.size = 8} : () -> () loc("0x2d80")
  "amd.s_endpgm"() {k = 0, relane.size = 4} : () -> () loc("0x2d88")
  return
}
