// RUN: relane opt --passes to-gpu --profile nvidia
// Arithmetic on pairs of halves stays in pairs.
func.func @kernel() attributes {relane.kernel = {
  version = 1,
  architecture = "gfx1030",
  lockstep = true,
  entry = 0x3400,
  mode = 0x3f0,
  parameters = [[0, 8], [8, 4]],
  max_threads = 1024,
  properties = {aligned_arguments = [0], knows_apertures = true, packet_offset = 64, queue_offset = 128, system_registers = 140, user_registers = 1033},
  shape = {block = [32, 1, 1], dynamic_shared_bytes = 0}
}} {
  "amd.s_clause"() {k = 1, relane.size = 4} : () -> () loc("0x3400")
  "amd.s_load"() {size_code = 1, words = 2, data = #amd.sgpr<0, vector<2xi32>>, at = #amd.scalar_address<false, #amd.sgpr<4, i64>, #amd.scalar_offset<[], 0>>, policy = #amd.cache_policy<false, false, false>, relane.size = 8} : () -> () loc("0x3404")
  "amd.s_load"() {size_code = 0, words = 1, data = #amd.sgpr<2, i32>, at = #amd.scalar_address<false, #amd.sgpr<4, i64>, #amd.scalar_offset<[], 8>>, policy = #amd.cache_policy<false, false, false>, relane.size = 8} : () -> () loc("0x340c")
  "amd.v_lshlrev_b32"() {result = i32, types = [i32, i32], form = #relane.symbol<"e32">, d = #amd.vgpr_result<0, i32, false>, sources = [#amd.immediate<2, i32, 2>, #amd.vgpr<0, i32>], clamp = false, omod = 0, controls = unit, opcode_bits = 0, relane.size = 4} : () -> () loc("0x3414")
  "amd.s_waitcnt"() {k = 49279, relane.size = 4} : () -> () loc("0x3418")
  "amd.flat_load"() {size = #relane.member<"amd.Load", "dword">, d = #amd.vgpr<1, i32>, at = #amd.flat_address<#relane.member<"amd.Segment", "global">, [#amd.vgpr<0, i32>], [#amd.sgpr<0, i64>], 0>, policy = #amd.cache_policy<false, false, false>, relane.size = 8} : () -> () loc("0x341c")
  "amd.s_waitcnt"() {k = 16240, relane.size = 4} : () -> () loc("0x3424")
  "amd.v_pk_add_f16"() {t = f16, number = 2, d = #amd.vgpr_result<2, i32, false>, sources = [#amd.vgpr<1, f16>, #amd.sgpr<2, f16>], selected = #amd.selectors<2, 0, 3, 0, 0>, clamp = false, relane.size = 8} : () -> () loc("0x3428")
  "amd.v_pk_mul_f16"() {t = f16, number = 2, d = #amd.vgpr_result<3, i32, false>, sources = [#amd.vgpr<1, f16>, #amd.sgpr<2, f16>], selected = #amd.selectors<2, 0, 3, 0, 0>, clamp = false, relane.size = 8} : () -> () loc("0x3430")
  "amd.v_pk_fma_f16"() {t = f16, number = 3, d = #amd.vgpr_result<1, i32, false>, sources = [#amd.vgpr<2, f16>, #amd.vgpr<1, f16>, #amd.vgpr<3, f16>], selected = #amd.selectors<3, 0, 7, 0, 0>, clamp = false, relane.size = 8} : () -> () loc("0x3438")
  "amd.flat_store"() {size = #relane.member<"amd.Store", "dword">, data = #amd.vgpr<1, i32>, at = #amd.flat_address<#relane.member<"amd.Segment", "global">, [#amd.vgpr<0, i32>], [#amd.sgpr<0, i64>], 0>, policy = #amd.cache_policy<false, false, false>, relane.size = 8} : () -> () loc("0x3440")
  "amd.s_endpgm"() {k = 0, relane.size = 4} : () -> () loc("0x3448")
  return
}
