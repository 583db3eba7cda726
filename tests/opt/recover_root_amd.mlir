// RUN: relane opt --passes to-gpu --profile nvidia
// Scaling, trying the neighbours and passing on the special cases are one square root.
func.func @kernel() attributes {relane.kernel = {
  version = 1,
  architecture = "gfx1030",
  lockstep = true,
  entry = 0x3000,
  mode = 0x3f0,
  parameters = [[0, 8]],
  max_threads = 1024,
  properties = {aligned_arguments = [0], knows_apertures = true, packet_offset = 64, queue_offset = 128, system_registers = 140, user_registers = 1033},
  shape = {block = [32, 1, 1], dynamic_shared_bytes = 0}
}} {
  "amd.s_load"() {size_code = 1, words = 2, data = #amd.sgpr<2, vector<2xi32>>, at = #amd.scalar_address<false, #amd.sgpr<4, i64>, #amd.scalar_offset<[], 0>>, policy = #amd.cache_policy<false, false, false>, relane.size = 8} : () -> () loc("0x3000")
  "amd.v_lshlrev_b32"() {result = i32, types = [i32, i32], form = #relane.symbol<"e32">, d = #amd.vgpr_result<0, i32, false>, sources = [#amd.immediate<2, i32, 2>, #amd.vgpr<0, i32>], clamp = false, omod = 0, controls = unit, opcode_bits = 0, relane.size = 4} : () -> () loc("0x3008")
  "amd.s_waitcnt"() {k = 49279, relane.size = 4} : () -> () loc("0x300c")
  "amd.flat_load"() {size = #relane.member<"amd.Load", "dword">, d = #amd.vgpr<1, i32>, at = #amd.flat_address<#relane.member<"amd.Segment", "global">, [#amd.vgpr<0, i32>], [#amd.sgpr<2, i64>], 0>, policy = #amd.cache_policy<false, false, false>, relane.size = 8} : () -> () loc("0x3010")
  "amd.s_waitcnt"() {k = 16240, relane.size = 4} : () -> () loc("0x3018")
  "amd.v_mul_f32"() {result = f32, types = [f32, f32], form = #relane.symbol<"e32">, d = #amd.vgpr_result<2, f32, false>, sources = [#amd.immediate<1333788672, f32, #amd.literal_spelling<1333788672, f32>>, #amd.vgpr<1, f32>], clamp = false, omod = 0, controls = unit, opcode_bits = 4, relane.size = 8} : () -> () loc("0x301c")
  "amd.v_cmp_f32"() {types = [f32, f32], code = 4, form = #relane.symbol<"e32">, d = #amd.sgpr<106, i32>, sources = [#amd.immediate<260046848, f32, #amd.literal_spelling<260046848, f32>>, #amd.vgpr<1, f32>], clamp = false, controls = unit, lanes = unit, relane.size = 8} : () -> () loc("0x3024")
  "amd.v_cndmask_b32"() {result = i32, types = [#amd.signable_kind<>, #amd.signable_kind<>, #amd.mask_kind<>], form = #relane.symbol<"e32">, d = #amd.vgpr_result<1, i32, false>, sources = [#amd.vgpr<1, i32>, #amd.vgpr<2, i32>, #amd.lane_mask<#amd.sgpr<106, i32>>], clamp = false, omod = 0, controls = unit, opcode_bits = 514, relane.size = 4} : () -> () loc("0x302c")
  "amd.v_sqrt_f32"() {result = f32, types = [f32], form = #relane.symbol<"e32">, d = #amd.vgpr_result<2, f32, false>, sources = [#amd.vgpr<1, f32>], clamp = false, omod = 0, controls = unit, opcode_bits = 516, relane.size = 4} : () -> () loc("0x3030")
  "amd.v_add_nc_u32"() {result = i32, types = [i32, i32], form = #relane.symbol<"e32">, d = #amd.vgpr_result<3, i32, false>, sources = [#amd.immediate<-1, i32, -1>, #amd.vgpr<2, i32>], clamp = false, omod = 0, controls = unit, opcode_bits = 518, relane.size = 4} : () -> () loc("0x3034")
  "amd.v_add_nc_u32"() {result = i32, types = [i32, i32], form = #relane.symbol<"e32">, d = #amd.vgpr_result<4, i32, false>, sources = [#amd.immediate<1, i32, 1>, #amd.vgpr<2, i32>], clamp = false, omod = 0, controls = unit, opcode_bits = 520, relane.size = 4} : () -> () loc("0x3038")
  "amd.v_fma_f32"() {result = f32, types = [f32, f32, f32], form = #relane.symbol<"modified">, d = #amd.vgpr_result<5, f32, false>, sources = [#amd.modified<#amd.vgpr<3, f32>, true, false, false>, #amd.vgpr<2, f32>, #amd.vgpr<1, f32>], clamp = false, omod = 0, controls = unit, opcode_bits = 331, relane.size = 8} : () -> () loc("0x303c")
  "amd.v_fma_f32"() {result = f32, types = [f32, f32, f32], form = #relane.symbol<"modified">, d = #amd.vgpr_result<6, f32, false>, sources = [#amd.modified<#amd.vgpr<4, f32>, true, false, false>, #amd.vgpr<2, f32>, #amd.vgpr<1, f32>], clamp = false, omod = 0, controls = unit, opcode_bits = 331, relane.size = 8} : () -> () loc("0x3044")
  "amd.v_cmp_f32"() {types = [f32, f32], code = 6, form = #relane.symbol<"plain">, d = #amd.sgpr<0, i32>, sources = [#amd.immediate<0, f32, 0>, #amd.vgpr<5, f32>], clamp = false, controls = unit, lanes = unit, relane.size = 8} : () -> () loc("0x304c")
  "amd.v_cndmask_b32"() {result = i32, types = [#amd.signable_kind<>, #amd.signable_kind<>, #amd.mask_kind<>], form = #relane.symbol<"plain">, d = #amd.vgpr_result<2, i32, false>, sources = [#amd.vgpr<2, i32>, #amd.vgpr<3, i32>, #amd.lane_mask<#amd.sgpr<0, i32>>], clamp = false, omod = 0, controls = unit, opcode_bits = 257, relane.size = 8} : () -> () loc("0x3054")
  "amd.v_cmp_f32"() {types = [f32, f32], code = 1, form = #relane.symbol<"plain">, d = #amd.sgpr<0, i32>, sources = [#amd.immediate<0, f32, 0>, #amd.vgpr<6, f32>], clamp = false, controls = unit, lanes = unit, relane.size = 8} : () -> () loc("0x305c")
  "amd.v_cndmask_b32"() {result = i32, types = [#amd.signable_kind<>, #amd.signable_kind<>, #amd.mask_kind<>], form = #relane.symbol<"plain">, d = #amd.vgpr_result<2, i32, false>, sources = [#amd.vgpr<2, i32>, #amd.vgpr<4, i32>, #amd.lane_mask<#amd.sgpr<0, i32>>], clamp = false, omod = 0, controls = unit, opcode_bits = 257, relane.size = 8} : () -> () loc("0x3064")
  "amd.v_mul_f32"() {result = f32, types = [f32, f32], form = #relane.symbol<"e32">, d = #amd.vgpr_result<3, f32, false>, sources = [#amd.immediate<931135488, f32, #amd.literal_spelling<931135488, f32>>, #amd.vgpr<2, f32>], clamp = false, omod = 0, controls = unit, opcode_bits = 6, relane.size = 8} : () -> () loc("0x306c")
  "amd.v_cndmask_b32"() {result = i32, types = [#amd.signable_kind<>, #amd.signable_kind<>, #amd.mask_kind<>], form = #relane.symbol<"e32">, d = #amd.vgpr_result<2, i32, false>, sources = [#amd.vgpr<2, i32>, #amd.vgpr<3, i32>, #amd.lane_mask<#amd.sgpr<106, i32>>], clamp = false, omod = 0, controls = unit, opcode_bits = 516, relane.size = 4} : () -> () loc("0x3074")
  "amd.v_cmp_class_f32"() {types = [f32, i32], code = 136, form = #relane.symbol<"plain">, d = #amd.sgpr<106, i32>, sources = [#amd.vgpr<1, f32>, #amd.immediate<608, i32, #amd.literal_spelling<608, i32>>], clamp = false, controls = unit, lanes = unit, relane.size = 12} : () -> () loc("0x3078")
  "amd.v_cndmask_b32"() {result = i32, types = [#amd.signable_kind<>, #amd.signable_kind<>, #amd.mask_kind<>], form = #relane.symbol<"e32">, d = #amd.vgpr_result<1, i32, false>, sources = [#amd.vgpr<2, i32>, #amd.vgpr<1, i32>, #amd.lane_mask<#amd.sgpr<106, i32>>], clamp = false, omod = 0, controls = unit, opcode_bits = 514, relane.size = 4} : () -> () loc("0x3084")
  "amd.flat_store"() {size = #relane.member<"amd.Store", "dword">, data = #amd.vgpr<1, i32>, at = #amd.flat_address<#relane.member<"amd.Segment", "global">, [#amd.vgpr<0, i32>], [#amd.sgpr<2, i64>], 0>, policy = #amd.cache_policy<false, false, false>, relane.size = 8} : () -> () loc("0x3088")
  "amd.s_endpgm"() {k = 0, relane.size = 4} : () -> () loc("0x3090")
  return
}
