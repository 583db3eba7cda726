// RUN: relane opt --passes to-gpu --profile nvidia
// The steps of a division of doubles are one division.
func.func @kernel() attributes {relane.kernel = {
  version = 1,
  architecture = "gfx1030",
  lockstep = true,
  entry = 0x2f00,
  mode = 0x3f0,
  parameters = [[0, 8], [8, 8]],
  max_threads = 1024,
  properties = {aligned_arguments = [0], knows_apertures = true, packet_offset = 64, queue_offset = 128, system_registers = 140, user_registers = 1033},
  shape = {block = [32, 1, 1], dynamic_shared_bytes = 0}
}} {
  "amd.s_load"() {size_code = 2, words = 4, data = #amd.sgpr<0, vector<4xi32>>, at = #amd.scalar_address<false, #amd.sgpr<4, i64>, #amd.scalar_offset<[], 0>>, policy = #amd.cache_policy<false, false, false>, relane.size = 8} : () -> () loc("0x2f00")
  "amd.v_lshlrev_b32"() {result = i32, types = [i32, i32], form = #relane.symbol<"e32">, d = #amd.vgpr_result<10, i32, false>, sources = [#amd.immediate<3, i32, 3>, #amd.vgpr<0, i32>], clamp = false, omod = 0, controls = unit, opcode_bits = 20, relane.size = 4} : () -> () loc("0x2f08")
  "amd.s_waitcnt"() {k = 49279, relane.size = 4} : () -> () loc("0x2f0c")
  "amd.flat_load"() {size = #relane.member<"amd.Load", "dwordx2">, d = #amd.vgpr<0, vector<2xi32>>, at = #amd.flat_address<#relane.member<"amd.Segment", "global">, [#amd.vgpr<10, i32>], [#amd.sgpr<0, i64>], 0>, policy = #amd.cache_policy<false, false, false>, relane.size = 8} : () -> () loc("0x2f10")
  "amd.s_waitcnt"() {k = 16240, relane.size = 4} : () -> () loc("0x2f18")
  "amd.v_div_scale_f64"() {result = #amd.with_mask<f64>, types = [f64, f64, f64], form = #relane.symbol<"modified">, d = #amd.both_results<#amd.vgpr_result<2, f64, false>, #amd.discarding<125, i32>>, sources = [#amd.vgpr<0, f64>, #amd.vgpr<0, f64>, #amd.sgpr<2, f64>], clamp = false, omod = 0, controls = unit, opcode_bits = 366, relane.size = 8} : () -> () loc("0x2f1c")
  "amd.v_rcp_f64"() {result = f64, types = [f64], form = #relane.symbol<"e32">, d = #amd.vgpr_result<4, f64, false>, sources = [#amd.vgpr<2, f64>], clamp = false, omod = 0, controls = unit, opcode_bits = 520, relane.size = 4} : () -> () loc("0x2f24")
  "amd.v_fma_f64"() {result = f64, types = [f64, f64, f64], form = #relane.symbol<"modified">, d = #amd.vgpr_result<6, f64, false>, sources = [#amd.modified<#amd.vgpr<2, f64>, true, false, false>, #amd.vgpr<4, f64>, #amd.immediate<4607182418800017408, f64, "1.0">], clamp = false, omod = 0, controls = unit, opcode_bits = 332, relane.size = 8} : () -> () loc("0x2f28")
  "amd.v_fma_f64"() {result = f64, types = [f64, f64, f64], form = #relane.symbol<"plain">, d = #amd.vgpr_result<4, f64, false>, sources = [#amd.vgpr<4, f64>, #amd.vgpr<6, f64>, #amd.vgpr<4, f64>], clamp = false, omod = 0, controls = unit, opcode_bits = 332, relane.size = 8} : () -> () loc("0x2f30")
  "amd.v_fma_f64"() {result = f64, types = [f64, f64, f64], form = #relane.symbol<"modified">, d = #amd.vgpr_result<6, f64, false>, sources = [#amd.modified<#amd.vgpr<2, f64>, true, false, false>, #amd.vgpr<4, f64>, #amd.immediate<4607182418800017408, f64, "1.0">], clamp = false, omod = 0, controls = unit, opcode_bits = 332, relane.size = 8} : () -> () loc("0x2f38")
  "amd.v_fma_f64"() {result = f64, types = [f64, f64, f64], form = #relane.symbol<"plain">, d = #amd.vgpr_result<4, f64, false>, sources = [#amd.vgpr<4, f64>, #amd.vgpr<6, f64>, #amd.vgpr<4, f64>], clamp = false, omod = 0, controls = unit, opcode_bits = 332, relane.size = 8} : () -> () loc("0x2f40")
  "amd.v_div_scale_f64"() {result = #amd.with_mask<f64>, types = [f64, f64, f64], form = #relane.symbol<"modified">, d = #amd.both_results<#amd.vgpr_result<6, f64, false>, #amd.sgpr<106, i32>>, sources = [#amd.sgpr<2, f64>, #amd.vgpr<0, f64>, #amd.sgpr<2, f64>], clamp = false, omod = 0, controls = unit, opcode_bits = 366, relane.size = 8} : () -> () loc("0x2f48")
  "amd.v_mul_f64"() {result = f64, types = [f64, f64], form = #relane.symbol<"plain">, d = #amd.vgpr_result<8, f64, false>, sources = [#amd.vgpr<6, f64>, #amd.vgpr<4, f64>], clamp = false, omod = 0, controls = unit, opcode_bits = 357, relane.size = 8} : () -> () loc("0x2f50")
  "amd.v_fma_f64"() {result = f64, types = [f64, f64, f64], form = #relane.symbol<"modified">, d = #amd.vgpr_result<2, f64, false>, sources = [#amd.modified<#amd.vgpr<2, f64>, true, false, false>, #amd.vgpr<8, f64>, #amd.vgpr<6, f64>], clamp = false, omod = 0, controls = unit, opcode_bits = 332, relane.size = 8} : () -> () loc("0x2f58")
  "amd.v_div_fmas_f64"() {result = f64, types = [f64, f64, f64], form = #relane.symbol<"plain">, d = #amd.vgpr_result<2, f64, false>, sources = [#amd.vgpr<2, f64>, #amd.vgpr<4, f64>, #amd.vgpr<8, f64>], clamp = false, omod = 0, controls = unit, opcode_bits = 368, relane.size = 8} : () -> () loc("0x2f60")
  "amd.v_div_fixup_f64"() {result = f64, types = [f64, f64, f64], form = #relane.symbol<"plain">, d = #amd.vgpr_result<0, f64, false>, sources = [#amd.vgpr<2, f64>, #amd.vgpr<0, f64>, #amd.sgpr<2, f64>], clamp = false, omod = 0, controls = unit, opcode_bits = 352, relane.size = 8} : () -> () loc("0x2f68")
  "amd.flat_store"() {size = #relane.member<"amd.Store", "dwordx2">, data = #amd.vgpr<0, vector<2xi32>>, at = #amd.flat_address<#relane.member<"amd.Segment", "global">, [#amd.vgpr<10, i32>], [#amd.sgpr<0, i64>], 0>, policy = #amd.cache_policy<false, false, false>, relane.size = 8} : () -> () loc("0x2f70")
  "amd.s_endpgm"() {k = 0, relane.size = 4} : () -> () loc("0x2f78")
  return
}
