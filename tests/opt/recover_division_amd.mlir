// RUN: relane opt --passes to-gpu --profile nvidia
// Scaling, refining and settling the special cases are one division.
func.func @kernel() attributes {relane.kernel = {
  version = 1,
  architecture = "gfx1030",
  lockstep = true,
  entry = 0x2e00,
  mode = 0x3f0,
  parameters = [[0, 8], [8, 4]],
  max_threads = 1024,
  properties = {aligned_arguments = [0], knows_apertures = true, packet_offset = 64, queue_offset = 128, system_registers = 140, user_registers = 1033},
  shape = {block = [32, 1, 1], dynamic_shared_bytes = 0}
}} {
  "amd.s_clause"() {k = 1, relane.size = 4} : () -> () loc("0x2e00")
  "amd.s_load"() {size_code = 1, words = 2, data = #amd.sgpr<0, vector<2xi32>>, at = #amd.scalar_address<false, #amd.sgpr<4, i64>, #amd.scalar_offset<[], 0>>, policy = #amd.cache_policy<false, false, false>, relane.size = 8} : () -> () loc("0x2e04")
  "amd.s_load"() {size_code = 0, words = 1, data = #amd.sgpr<2, i32>, at = #amd.scalar_address<false, #amd.sgpr<4, i64>, #amd.scalar_offset<[], 8>>, policy = #amd.cache_policy<false, false, false>, relane.size = 8} : () -> () loc("0x2e0c")
  "amd.v_lshlrev_b32"() {result = i32, types = [i32, i32], form = #relane.symbol<"e32">, d = #amd.vgpr_result<0, i32, false>, sources = [#amd.immediate<2, i32, 2>, #amd.vgpr<0, i32>], clamp = false, omod = 0, controls = unit, opcode_bits = 0, relane.size = 4} : () -> () loc("0x2e14")
  "amd.s_waitcnt"() {k = 49279, relane.size = 4} : () -> () loc("0x2e18")
  "amd.flat_load"() {size = #relane.member<"amd.Load", "dword">, d = #amd.vgpr<1, i32>, at = #amd.flat_address<#relane.member<"amd.Segment", "global">, [#amd.vgpr<0, i32>], [#amd.sgpr<0, i64>], 0>, policy = #amd.cache_policy<false, false, false>, relane.size = 8} : () -> () loc("0x2e1c")
  "amd.s_waitcnt"() {k = 16240, relane.size = 4} : () -> () loc("0x2e24")
  "amd.v_div_scale_f32"() {result = #amd.with_mask<f32>, types = [f32, f32, f32], form = #relane.symbol<"modified">, d = #amd.both_results<#amd.vgpr_result<2, f32, false>, #amd.discarding<125, i32>>, sources = [#amd.vgpr<1, f32>, #amd.vgpr<1, f32>, #amd.sgpr<2, f32>], clamp = false, omod = 0, controls = unit, opcode_bits = 365, relane.size = 8} : () -> () loc("0x2e28")
  "amd.v_rcp_f32"() {result = f32, types = [f32], form = #relane.symbol<"e32">, d = #amd.vgpr_result<3, f32, false>, sources = [#amd.vgpr<2, f32>], clamp = false, omod = 0, controls = unit, opcode_bits = 518, relane.size = 4} : () -> () loc("0x2e30")
  "amd.v_fma_f32"() {result = f32, types = [f32, f32, f32], form = #relane.symbol<"modified">, d = #amd.vgpr_result<4, f32, false>, sources = [#amd.modified<#amd.vgpr<2, f32>, true, false, false>, #amd.vgpr<3, f32>, #amd.immediate<1065353216, f32, "1.0">], clamp = false, omod = 0, controls = unit, opcode_bits = 331, relane.size = 8} : () -> () loc("0x2e34")
  "amd.v_fmac_f32"() {result = f32, types = [f32, f32, #amd.accumulator<f32>], form = #relane.symbol<"e32">, d = #amd.vgpr_result<3, f32, false>, sources = [#amd.vgpr<4, f32>, #amd.vgpr<3, f32>, #amd.unprinted<#amd.vgpr<3, f32>>], clamp = false, omod = 0, controls = unit, opcode_bits = 518, relane.size = 4} : () -> () loc("0x2e3c")
  "amd.v_div_scale_f32"() {result = #amd.with_mask<f32>, types = [f32, f32, f32], form = #relane.symbol<"modified">, d = #amd.both_results<#amd.vgpr_result<4, f32, false>, #amd.sgpr<106, i32>>, sources = [#amd.sgpr<2, f32>, #amd.vgpr<1, f32>, #amd.sgpr<2, f32>], clamp = false, omod = 0, controls = unit, opcode_bits = 365, relane.size = 8} : () -> () loc("0x2e40")
  "amd.v_mul_f32"() {result = f32, types = [f32, f32], form = #relane.symbol<"e32">, d = #amd.vgpr_result<5, f32, false>, sources = [#amd.vgpr<4, f32>, #amd.vgpr<3, f32>], clamp = false, omod = 0, controls = unit, opcode_bits = 10, relane.size = 4} : () -> () loc("0x2e48")
  "amd.v_fma_f32"() {result = f32, types = [f32, f32, f32], form = #relane.symbol<"modified">, d = #amd.vgpr_result<6, f32, false>, sources = [#amd.modified<#amd.vgpr<2, f32>, true, false, false>, #amd.vgpr<5, f32>, #amd.vgpr<4, f32>], clamp = false, omod = 0, controls = unit, opcode_bits = 331, relane.size = 8} : () -> () loc("0x2e4c")
  "amd.v_fmac_f32"() {result = f32, types = [f32, f32, #amd.accumulator<f32>], form = #relane.symbol<"e32">, d = #amd.vgpr_result<5, f32, false>, sources = [#amd.vgpr<6, f32>, #amd.vgpr<3, f32>, #amd.unprinted<#amd.vgpr<5, f32>>], clamp = false, omod = 0, controls = unit, opcode_bits = 522, relane.size = 4} : () -> () loc("0x2e54")
  "amd.v_fma_f32"() {result = f32, types = [f32, f32, f32], form = #relane.symbol<"modified">, d = #amd.vgpr_result<2, f32, false>, sources = [#amd.modified<#amd.vgpr<2, f32>, true, false, false>, #amd.vgpr<5, f32>, #amd.vgpr<4, f32>], clamp = false, omod = 0, controls = unit, opcode_bits = 331, relane.size = 8} : () -> () loc("0x2e58")
  "amd.v_div_fmas_f32"() {result = f32, types = [f32, f32, f32], form = #relane.symbol<"plain">, d = #amd.vgpr_result<2, f32, false>, sources = [#amd.vgpr<2, f32>, #amd.vgpr<3, f32>, #amd.vgpr<5, f32>], clamp = false, omod = 0, controls = unit, opcode_bits = 367, relane.size = 8} : () -> () loc("0x2e60")
  "amd.v_div_fixup_f32"() {result = f32, types = [f32, f32, f32], form = #relane.symbol<"plain">, d = #amd.vgpr_result<1, f32, false>, sources = [#amd.vgpr<2, f32>, #amd.vgpr<1, f32>, #amd.sgpr<2, f32>], clamp = false, omod = 0, controls = unit, opcode_bits = 351, relane.size = 8} : () -> () loc("0x2e68")
  "amd.flat_store"() {size = #relane.member<"amd.Store", "dword">, data = #amd.vgpr<1, i32>, at = #amd.flat_address<#relane.member<"amd.Segment", "global">, [#amd.vgpr<0, i32>], [#amd.sgpr<0, i64>], 0>, policy = #amd.cache_policy<false, false, false>, relane.size = 8} : () -> () loc("0x2e70")
  "amd.s_endpgm"() {k = 0, relane.size = 4} : () -> () loc("0x2e78")
  return
}
