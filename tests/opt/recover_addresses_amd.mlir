// RUN: relane opt --passes to-gpu --profile nvidia
// A sum of three words, its shift and the base are 64-bit arithmetic, with no carry or selection left.
func.func @kernel() attributes {relane.kernel = {
  version = 1,
  architecture = "gfx1030",
  lockstep = true,
  entry = 0x2b00,
  mode = 0x3f0,
  parameters = [[0, 8], [8, 4], [12, 4]],
  max_threads = 1024,
  properties = {aligned_arguments = [0], knows_apertures = true, packet_offset = 64, queue_offset = 128, system_registers = 140, user_registers = 1033},
  shape = {block = [32, 1, 1], dynamic_shared_bytes = 0}
}} {
  "amd.s_load"() {size_code = 1, words = 2, data = #amd.sgpr<0, vector<2xi32>>, at = #amd.scalar_address<false, #amd.sgpr<4, i64>, #amd.scalar_offset<[], 8>>, policy = #amd.cache_policy<false, false, false>, relane.size = 8} : () -> () loc("0x2b00")
  "amd.s_mov_b32"() {t = i32, d = #amd.sgpr<2, i32>, a = #amd.exec<0, i32>, relane.size = 4} : () -> () loc("0x2b08")
  "amd.s_waitcnt"() {k = 49279, relane.size = 4} : () -> () loc("0x2b0c")
  "amd.v_cmp_u32"() {types = [i32, i32], code = 212, form = #relane.symbol<"plain">, d = #amd.discarding<125, i32>, sources = [#amd.sgpr<0, i32>, #amd.vgpr<0, i32>], clamp = false, controls = unit, lanes = unit, relane.size = 8} : () -> () loc("0x2b10")
  "amd.s_cbranch_execz"() {distance = 24, relane.size = 4} : () -> () loc("0x2b18")
  "amd.s_load"() {size_code = 1, words = 2, data = #amd.sgpr<2, vector<2xi32>>, at = #amd.scalar_address<false, #amd.sgpr<4, i64>, #amd.scalar_offset<[], 0>>, policy = #amd.cache_policy<false, false, false>, relane.size = 8} : () -> () loc("0x2b1c")
  "amd.v_lshlrev_b32"() {result = i32, types = [i32, i32], form = #relane.symbol<"e32">, d = #amd.vgpr_result<0, i32, false>, sources = [#amd.immediate<2, i32, 2>, #amd.vgpr<0, i32>], clamp = false, omod = 0, controls = unit, opcode_bits = 0, relane.size = 4} : () -> () loc("0x2b24")
  "amd.s_mov_b32"() {t = i32, d = #amd.sgpr<5, i32>, a = #amd.immediate<0, i32, 0>, relane.size = 4} : () -> () loc("0x2b28")
  "amd.s_mov_b32"() {t = i32, d = #amd.sgpr<4, i32>, a = #amd.sgpr<0, i32>, relane.size = 4} : () -> () loc("0x2b2c")
  "amd.v_mov_b32"() {result = i32, types = [i32], form = #relane.symbol<"e32">, d = #amd.vgpr_result<2, i32, false>, sources = [#amd.sgpr<0, i32>], clamp = false, omod = 0, controls = unit, opcode_bits = 516, relane.size = 4} : () -> () loc("0x2b30")
  "amd.s_lshl_b64"() {result = i64, left = i64, right = i32, d = #amd.sgpr<6, i64>, a = #amd.sgpr<4, i64>, b = #amd.immediate<2, i32, 2>, relane.size = 4} : () -> () loc("0x2b34")
  "amd.s_mov_b32"() {t = i32, d = #amd.sgpr<4, i32>, a = #amd.sgpr<1, i32>, relane.size = 4} : () -> () loc("0x2b38")
  "amd.s_waitcnt"() {k = 49279, relane.size = 4} : () -> () loc("0x2b3c")
  "amd.v_add_co_u32"() {result = #amd.with_mask<i32>, types = [i32, i32], form = #relane.symbol<"modified">, d = #amd.both_results<#amd.vgpr_result<0, i32, false>, #amd.sgpr<2, i32>>, sources = [#amd.sgpr<2, i32>, #amd.vgpr<0, i32>], clamp = false, omod = 0, controls = unit, opcode_bits = 783, relane.size = 8} : () -> () loc("0x2b40")
  "amd.v_add_co_ci_u32"() {result = #amd.with_mask<i32>, types = [i32, i32, #amd.mask_kind<>], form = #relane.symbol<"modified">, d = #amd.both_results<#amd.vgpr_result<1, i32, false>, #amd.discarding<125, i32>>, sources = [#amd.sgpr<3, i32>, #amd.immediate<0, i32, 0>, #amd.lane_mask<#amd.sgpr<2, i32>>], clamp = false, omod = 0, controls = unit, opcode_bits = 296, relane.size = 8} : () -> () loc("0x2b48")
  "amd.s_lshl_b64"() {result = i64, left = i64, right = i32, d = #amd.sgpr<2, i64>, a = #amd.sgpr<4, i64>, b = #amd.immediate<2, i32, 2>, relane.size = 4} : () -> () loc("0x2b50")
  "amd.v_add_co_u32"() {result = #amd.with_mask<i32>, types = [i32, i32], form = #relane.symbol<"modified">, d = #amd.both_results<#amd.vgpr_result<0, i32, false>, #amd.sgpr<106, i32>>, sources = [#amd.vgpr<0, i32>, #amd.sgpr<6, i32>], clamp = false, omod = 0, controls = unit, opcode_bits = 783, relane.size = 8} : () -> () loc("0x2b54")
  "amd.v_add_co_ci_u32"() {result = #amd.with_mask<i32>, types = [i32, i32, #amd.mask_kind<>], form = #relane.symbol<"modified">, d = #amd.both_results<#amd.vgpr_result<1, i32, false>, #amd.discarding<125, i32>>, sources = [#amd.sgpr<7, i32>, #amd.vgpr<1, i32>, #amd.lane_mask<#amd.sgpr<106, i32>>], clamp = false, omod = 0, controls = unit, opcode_bits = 296, relane.size = 8} : () -> () loc("0x2b5c")
  "amd.v_add_co_u32"() {result = #amd.with_mask<i32>, types = [i32, i32], form = #relane.symbol<"modified">, d = #amd.both_results<#amd.vgpr_result<0, i32, false>, #amd.sgpr<106, i32>>, sources = [#amd.vgpr<0, i32>, #amd.sgpr<2, i32>], clamp = false, omod = 0, controls = unit, opcode_bits = 783, relane.size = 8} : () -> () loc("0x2b64")
  "amd.v_add_co_ci_u32"() {result = #amd.with_mask<i32>, types = [i32, i32, #amd.mask_kind<>], form = #relane.symbol<"modified">, d = #amd.both_results<#amd.vgpr_result<1, i32, false>, #amd.discarding<125, i32>>, sources = [#amd.sgpr<3, i32>, #amd.vgpr<1, i32>, #amd.lane_mask<#amd.sgpr<106, i32>>], clamp = false, omod = 0, controls = unit, opcode_bits = 296, relane.size = 8} : () -> () loc("0x2b6c")
  "amd.flat_store"() {size = #relane.member<"amd.Store", "dword">, data = #amd.vgpr<2, i32>, at = #amd.flat_address<#relane.member<"amd.Segment", "global">, [#amd.vgpr<0, i64>], [], 0>, policy = #amd.cache_policy<false, false, false>, relane.size = 8} : () -> () loc("0x2b74")
  "amd.s_endpgm"() {k = 0, relane.size = 4} : () -> () loc("0x2b7c")
  return
}
