// RUN: relane opt --passes to-gpu --profile nvidia
// Four registers are one load and one store.
func.func @kernel() attributes {relane.kernel = {
  version = 1,
  architecture = "gfx1030",
  lockstep = true,
  entry = 0x2c00,
  mode = 0x3f0,
  parameters = [[0, 8]],
  max_threads = 1024,
  properties = {aligned_arguments = [0], knows_apertures = true, packet_offset = 64, queue_offset = 128, system_registers = 140, user_registers = 1033},
  shape = {block = [32, 1, 1], dynamic_shared_bytes = 0}
}} {
  "amd.s_load"() {size_code = 1, words = 2, data = #amd.sgpr<0, vector<2xi32>>, at = #amd.scalar_address<false, #amd.sgpr<4, i64>, #amd.scalar_offset<[], 0>>, policy = #amd.cache_policy<false, false, false>, relane.size = 8} : () -> () loc("0x2c00")
  "amd.v_lshlrev_b32"() {result = i32, types = [i32, i32], form = #relane.symbol<"e32">, d = #amd.vgpr_result<4, i32, false>, sources = [#amd.immediate<4, i32, 4>, #amd.vgpr<0, i32>], clamp = false, omod = 0, controls = unit, opcode_bits = 8, relane.size = 4} : () -> () loc("0x2c08")
  "amd.s_waitcnt"() {k = 49279, relane.size = 4} : () -> () loc("0x2c0c")
  "amd.flat_load"() {size = #relane.member<"amd.Load", "dwordx4">, d = #amd.vgpr<0, vector<4xi32>>, at = #amd.flat_address<#relane.member<"amd.Segment", "global">, [#amd.vgpr<4, i32>], [#amd.sgpr<0, i64>], 0>, policy = #amd.cache_policy<false, false, false>, relane.size = 8} : () -> () loc("0x2c10")
  "amd.s_waitcnt"() {k = 16240, relane.size = 4} : () -> () loc("0x2c18")
  "amd.v_add_nc_u32"() {result = i32, types = [i32, i32], form = #relane.symbol<"e32">, d = #amd.vgpr_result<1, i32, false>, sources = [#amd.immediate<1, i32, 1>, #amd.vgpr<1, i32>], clamp = false, omod = 0, controls = unit, opcode_bits = 514, relane.size = 4} : () -> () loc("0x2c1c")
  "amd.flat_store"() {size = #relane.member<"amd.Store", "dwordx4">, data = #amd.vgpr<0, vector<4xi32>>, at = #amd.flat_address<#relane.member<"amd.Segment", "global">, [#amd.vgpr<4, i32>], [#amd.sgpr<0, i64>], 512>, policy = #amd.cache_policy<false, false, false>, relane.size = 8} : () -> () loc("0x2c20")
  "amd.s_endpgm"() {k = 0, relane.size = 4} : () -> () loc("0x2c28")
  return
}
