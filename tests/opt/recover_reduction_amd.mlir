// RUN: relane opt --passes to-gpu --profile nvidia
// Five shuffles and five sums are one reduction.
func.func @kernel() attributes {relane.kernel = {
  version = 1,
  architecture = "gfx1030",
  lockstep = true,
  entry = 0x3200,
  mode = 0x3f0,
  parameters = [[0, 8]],
  max_threads = 1024,
  properties = {aligned_arguments = [0], knows_apertures = true, packet_offset = 64, queue_offset = 128, system_registers = 140, user_registers = 1033},
  shape = {block = [32, 1, 1], dynamic_shared_bytes = 0}
}} {
  "amd.s_load"() {size_code = 1, words = 2, data = #amd.sgpr<0, vector<2xi32>>, at = #amd.scalar_address<false, #amd.sgpr<4, i64>, #amd.scalar_offset<[], 0>>, policy = #amd.cache_policy<false, false, false>, relane.size = 8} : () -> () loc("0x3200")
  "amd.v_lshlrev_b32"() {result = i32, types = [i32, i32], form = #relane.symbol<"e32">, d = #amd.vgpr_result<0, i32, false>, sources = [#amd.immediate<2, i32, 2>, #amd.vgpr<0, i32>], clamp = false, omod = 0, controls = unit, opcode_bits = 0, relane.size = 4} : () -> () loc("0x3208")
  "amd.s_waitcnt"() {k = 49279, relane.size = 4} : () -> () loc("0x320c")
  "amd.flat_load"() {size = #relane.member<"amd.Load", "dword">, d = #amd.vgpr<1, i32>, at = #amd.flat_address<#relane.member<"amd.Segment", "global">, [#amd.vgpr<0, i32>], [#amd.sgpr<0, i64>], 0>, policy = #amd.cache_policy<false, false, false>, relane.size = 8} : () -> () loc("0x3210")
  "amd.s_waitcnt"() {k = 16240, relane.size = 4} : () -> () loc("0x3218")
  "amd.ds_swizzle_b32"() {d = #amd.vgpr<2, i32>, a = #amd.vgpr<1, i32>, pattern = #amd.swizzle<16415>, gds = false, relane.size = 8} : () -> () loc("0x321c")
  "amd.s_waitcnt"() {k = 49279, relane.size = 4} : () -> () loc("0x3224")
  "amd.v_add_nc_u32"() {result = i32, types = [i32, i32], form = #relane.symbol<"e32">, d = #amd.vgpr_result<1, i32, false>, sources = [#amd.vgpr<2, i32>, #amd.vgpr<1, i32>], clamp = false, omod = 0, controls = unit, opcode_bits = 514, relane.size = 4} : () -> () loc("0x3228")
  "amd.ds_swizzle_b32"() {d = #amd.vgpr<2, i32>, a = #amd.vgpr<1, i32>, pattern = #amd.swizzle<8223>, gds = false, relane.size = 8} : () -> () loc("0x322c")
  "amd.s_waitcnt"() {k = 49279, relane.size = 4} : () -> () loc("0x3234")
  "amd.v_add_nc_u32"() {result = i32, types = [i32, i32], form = #relane.symbol<"e32">, d = #amd.vgpr_result<1, i32, false>, sources = [#amd.vgpr<1, i32>, #amd.vgpr<2, i32>], clamp = false, omod = 0, controls = unit, opcode_bits = 514, relane.size = 4} : () -> () loc("0x3238")
  "amd.ds_swizzle_b32"() {d = #amd.vgpr<2, i32>, a = #amd.vgpr<1, i32>, pattern = #amd.swizzle<4127>, gds = false, relane.size = 8} : () -> () loc("0x323c")
  "amd.s_waitcnt"() {k = 49279, relane.size = 4} : () -> () loc("0x3244")
  "amd.v_add_nc_u32"() {result = i32, types = [i32, i32], form = #relane.symbol<"e32">, d = #amd.vgpr_result<1, i32, false>, sources = [#amd.vgpr<1, i32>, #amd.vgpr<2, i32>], clamp = false, omod = 0, controls = unit, opcode_bits = 514, relane.size = 4} : () -> () loc("0x3248")
  "amd.ds_swizzle_b32"() {d = #amd.vgpr<2, i32>, a = #amd.vgpr<1, i32>, pattern = #amd.swizzle<2079>, gds = false, relane.size = 8} : () -> () loc("0x324c")
  "amd.s_waitcnt"() {k = 49279, relane.size = 4} : () -> () loc("0x3254")
  "amd.v_add_nc_u32"() {result = i32, types = [i32, i32], form = #relane.symbol<"e32">, d = #amd.vgpr_result<1, i32, false>, sources = [#amd.vgpr<1, i32>, #amd.vgpr<2, i32>], clamp = false, omod = 0, controls = unit, opcode_bits = 514, relane.size = 4} : () -> () loc("0x3258")
  "amd.ds_swizzle_b32"() {d = #amd.vgpr<2, i32>, a = #amd.vgpr<1, i32>, pattern = #amd.swizzle<1055>, gds = false, relane.size = 8} : () -> () loc("0x325c")
  "amd.s_waitcnt"() {k = 49279, relane.size = 4} : () -> () loc("0x3264")
  "amd.v_add_nc_u32"() {result = i32, types = [i32, i32], form = #relane.symbol<"e32">, d = #amd.vgpr_result<1, i32, false>, sources = [#amd.vgpr<1, i32>, #amd.vgpr<2, i32>], clamp = false, omod = 0, controls = unit, opcode_bits = 514, relane.size = 4} : () -> () loc("0x3268")
  "amd.flat_store"() {size = #relane.member<"amd.Store", "dword">, data = #amd.vgpr<1, i32>, at = #amd.flat_address<#relane.member<"amd.Segment", "global">, [#amd.vgpr<0, i32>], [#amd.sgpr<0, i64>], 0>, policy = #amd.cache_policy<false, false, false>, relane.size = 8} : () -> () loc("0x326c")
  "amd.s_endpgm"() {k = 0, relane.size = 4} : () -> () loc("0x3274")
  return
}
