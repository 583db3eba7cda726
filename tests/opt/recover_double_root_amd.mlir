// RUN: relane opt --passes to-gpu --profile nvidia
// Scaling and refining an inverse root are one square root.
func.func @kernel() attributes {relane.kernel = {
  version = 1,
  architecture = "gfx1030",
  lockstep = true,
  entry = 0x3100,
  mode = 0x3f0,
  parameters = [[0, 8]],
  max_threads = 1024,
  properties = {aligned_arguments = [0], knows_apertures = true, packet_offset = 64, queue_offset = 128, system_registers = 140, user_registers = 1033},
  shape = {block = [32, 1, 1], dynamic_shared_bytes = 0}
}} {
  "amd.s_load"() {size_code = 1, words = 2, data = #amd.sgpr<0, vector<2xi32>>, at = #amd.scalar_address<false, #amd.sgpr<4, i64>, #amd.scalar_offset<[], 0>>, policy = #amd.cache_policy<false, false, false>, relane.size = 8} : () -> () loc("0x3100")
  "amd.v_lshlrev_b32"() {result = i32, types = [i32, i32], form = #relane.symbol<"e32">, d = #amd.vgpr_result<8, i32, false>, sources = [#amd.immediate<3, i32, 3>, #amd.vgpr<0, i32>], clamp = false, omod = 0, controls = unit, opcode_bits = 16, relane.size = 4} : () -> () loc("0x3108")
  "amd.s_waitcnt"() {k = 49279, relane.size = 4} : () -> () loc("0x310c")
  "amd.flat_load"() {size = #relane.member<"amd.Load", "dwordx2">, d = #amd.vgpr<0, vector<2xi32>>, at = #amd.flat_address<#relane.member<"amd.Segment", "global">, [#amd.vgpr<8, i32>], [#amd.sgpr<0, i64>], 0>, policy = #amd.cache_policy<false, false, false>, relane.size = 8} : () -> () loc("0x3110")
  "amd.s_waitcnt"() {k = 16240, relane.size = 4} : () -> () loc("0x3118")
  "amd.v_cmp_f64"() {types = [f64, f64], code = 36, form = #relane.symbol<"e32">, d = #amd.sgpr<106, i32>, sources = [#amd.immediate<1152921504606846976, f64, #amd.literal_spelling<268435456, f64>>, #amd.vgpr<0, f64>], clamp = false, controls = unit, lanes = unit, relane.size = 8} : () -> () loc("0x311c")
  "amd.v_cndmask_b32"() {result = i32, types = [#amd.signable_kind<>, #amd.signable_kind<>, #amd.mask_kind<>], form = #relane.symbol<"plain">, d = #amd.vgpr_result<2, i32, false>, sources = [#amd.immediate<0, i32, 0>, #amd.immediate<256, i32, #amd.literal_spelling<256, i32>>, #amd.lane_mask<#amd.sgpr<106, i32>>], clamp = false, omod = 0, controls = unit, opcode_bits = 257, relane.size = 12} : () -> () loc("0x3124")
  "amd.v_ldexp_f64"() {result = f64, types = [f64, i32], form = #relane.symbol<"plain">, d = #amd.vgpr_result<0, f64, false>, sources = [#amd.vgpr<0, f64>, #amd.vgpr<2, i32>], clamp = false, omod = 0, controls = unit, opcode_bits = 360, relane.size = 8} : () -> () loc("0x3130")
  "amd.v_rsq_f64"() {result = f64, types = [f64], form = #relane.symbol<"e32">, d = #amd.vgpr_result<2, f64, false>, sources = [#amd.vgpr<0, f64>], clamp = false, omod = 0, controls = unit, opcode_bits = 516, relane.size = 4} : () -> () loc("0x3138")
  "amd.v_mul_f64"() {result = f64, types = [f64, f64], form = #relane.symbol<"plain">, d = #amd.vgpr_result<4, f64, false>, sources = [#amd.vgpr<0, f64>, #amd.vgpr<2, f64>], clamp = false, omod = 0, controls = unit, opcode_bits = 357, relane.size = 8} : () -> () loc("0x313c")
  "amd.v_mul_f64"() {result = f64, types = [f64, f64], form = #relane.symbol<"plain">, d = #amd.vgpr_result<2, f64, false>, sources = [#amd.vgpr<2, f64>, #amd.immediate<4602678819172646912, f64, "0.5">], clamp = false, omod = 0, controls = unit, opcode_bits = 357, relane.size = 8} : () -> () loc("0x3144")
  "amd.v_fma_f64"() {result = f64, types = [f64, f64, f64], form = #relane.symbol<"modified">, d = #amd.vgpr_result<6, f64, false>, sources = [#amd.modified<#amd.vgpr<2, f64>, true, false, false>, #amd.vgpr<4, f64>, #amd.immediate<4602678819172646912, f64, "0.5">], clamp = false, omod = 0, controls = unit, opcode_bits = 332, relane.size = 8} : () -> () loc("0x314c")
  "amd.v_fma_f64"() {result = f64, types = [f64, f64, f64], form = #relane.symbol<"plain">, d = #amd.vgpr_result<4, f64, false>, sources = [#amd.vgpr<4, f64>, #amd.vgpr<6, f64>, #amd.vgpr<4, f64>], clamp = false, omod = 0, controls = unit, opcode_bits = 332, relane.size = 8} : () -> () loc("0x3154")
  "amd.v_fma_f64"() {result = f64, types = [f64, f64, f64], form = #relane.symbol<"plain">, d = #amd.vgpr_result<2, f64, false>, sources = [#amd.vgpr<2, f64>, #amd.vgpr<6, f64>, #amd.vgpr<2, f64>], clamp = false, omod = 0, controls = unit, opcode_bits = 332, relane.size = 8} : () -> () loc("0x315c")
  "amd.v_fma_f64"() {result = f64, types = [f64, f64, f64], form = #relane.symbol<"modified">, d = #amd.vgpr_result<6, f64, false>, sources = [#amd.modified<#amd.vgpr<4, f64>, true, false, false>, #amd.vgpr<4, f64>, #amd.vgpr<0, f64>], clamp = false, omod = 0, controls = unit, opcode_bits = 332, relane.size = 8} : () -> () loc("0x3164")
  "amd.v_fma_f64"() {result = f64, types = [f64, f64, f64], form = #relane.symbol<"plain">, d = #amd.vgpr_result<4, f64, false>, sources = [#amd.vgpr<6, f64>, #amd.vgpr<2, f64>, #amd.vgpr<4, f64>], clamp = false, omod = 0, controls = unit, opcode_bits = 332, relane.size = 8} : () -> () loc("0x316c")
  "amd.v_fma_f64"() {result = f64, types = [f64, f64, f64], form = #relane.symbol<"modified">, d = #amd.vgpr_result<6, f64, false>, sources = [#amd.modified<#amd.vgpr<4, f64>, true, false, false>, #amd.vgpr<4, f64>, #amd.vgpr<0, f64>], clamp = false, omod = 0, controls = unit, opcode_bits = 332, relane.size = 8} : () -> () loc("0x3174")
  "amd.v_fma_f64"() {result = f64, types = [f64, f64, f64], form = #relane.symbol<"plain">, d = #amd.vgpr_result<2, f64, false>, sources = [#amd.vgpr<6, f64>, #amd.vgpr<2, f64>, #amd.vgpr<4, f64>], clamp = false, omod = 0, controls = unit, opcode_bits = 332, relane.size = 8} : () -> () loc("0x317c")
  "amd.v_cndmask_b32"() {result = i32, types = [#amd.signable_kind<>, #amd.signable_kind<>, #amd.mask_kind<>], form = #relane.symbol<"plain">, d = #amd.vgpr_result<4, i32, false>, sources = [#amd.immediate<0, i32, 0>, #amd.immediate<4294967168, i32, #amd.literal_spelling<4294967168, i32>>, #amd.lane_mask<#amd.sgpr<106, i32>>], clamp = false, omod = 0, controls = unit, opcode_bits = 257, relane.size = 12} : () -> () loc("0x3184")
  "amd.v_cmp_class_f64"() {types = [f64, i32], code = 168, form = #relane.symbol<"plain">, d = #amd.sgpr<106, i32>, sources = [#amd.vgpr<0, f64>, #amd.immediate<608, i32, #amd.literal_spelling<608, i32>>], clamp = false, controls = unit, lanes = unit, relane.size = 12} : () -> () loc("0x3190")
  "amd.v_ldexp_f64"() {result = f64, types = [f64, i32], form = #relane.symbol<"plain">, d = #amd.vgpr_result<2, f64, false>, sources = [#amd.vgpr<2, f64>, #amd.vgpr<4, i32>], clamp = false, omod = 0, controls = unit, opcode_bits = 360, relane.size = 8} : () -> () loc("0x319c")
  "amd.v_cndmask_b32"() {result = i32, types = [#amd.signable_kind<>, #amd.signable_kind<>, #amd.mask_kind<>], form = #relane.symbol<"e32">, d = #amd.vgpr_result<1, i32, false>, sources = [#amd.vgpr<3, i32>, #amd.vgpr<1, i32>, #amd.lane_mask<#amd.sgpr<106, i32>>], clamp = false, omod = 0, controls = unit, opcode_bits = 514, relane.size = 4} : () -> () loc("0x31a4")
  "amd.v_cndmask_b32"() {result = i32, types = [#amd.signable_kind<>, #amd.signable_kind<>, #amd.mask_kind<>], form = #relane.symbol<"e32">, d = #amd.vgpr_result<0, i32, false>, sources = [#amd.vgpr<2, i32>, #amd.vgpr<0, i32>, #amd.lane_mask<#amd.sgpr<106, i32>>], clamp = false, omod = 0, controls = unit, opcode_bits = 512, relane.size = 4} : () -> () loc("0x31a8")
  "amd.flat_store"() {size = #relane.member<"amd.Store", "dwordx2">, data = #amd.vgpr<0, vector<2xi32>>, at = #amd.flat_address<#relane.member<"amd.Segment", "global">, [#amd.vgpr<8, i32>], [#amd.sgpr<0, i64>], 0>, policy = #amd.cache_policy<false, false, false>, relane.size = 8} : () -> () loc("0x31ac")
  "amd.s_endpgm"() {k = 0, relane.size = 4} : () -> () loc("0x31b4")
  return
}
