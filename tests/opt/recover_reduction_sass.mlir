// RUN: relane opt --passes to-gpu --profile nvidia
// Five shuffles and five sums are one reduction.
func.func @kernel() attributes {relane.kernel = {
  version = 1,
  architecture = "sm_86",
  parameters = [[0, 8]],
  properties = {aligned_arguments = [0], argument_base = 352, banks = [], cooperative = [96, 128, 160, 192, 224], data_highs = [], data_lows = [], external_calls = []},
  shape = {block = [32, 1, 1], dynamic_shared_bytes = 0}
}} {
  "sass.mov"() {guard = #sass.pred<7, false, false>, d = #sass.reg<1>, b = #sass.banked<0, 40>, quad = 15, relane.size = 16} : () -> () loc("0x0")
  "sass.s2r"() {guard = #sass.pred<7, false, false>, d = #sass.reg<2>, register = #relane.member<"sass.Special", "thread_x">, relane.size = 16} : () -> () loc("0x10")
  "sass.mov"() {guard = #sass.pred<7, false, false>, d = #sass.reg<3>, b = #sass.immediate<4>, quad = 15, relane.size = 16} : () -> () loc("0x20")
  "sass.uldc"() {guard = #sass.pred<7, true, false>, d = #sass.ureg<4>, size = #relane.member<"sass.ConstantWidth", "long">, place = #sass.bank_place<0, #sass.immediate<0>, false, 280>, relane.size = 16} : () -> () loc("0x30")
  "sass.imad_wide"() {twin = false, guard = #sass.pred<7, false, false>, d = #sass.reg<2>, carry_dest = #sass.pred<7, false, false>, a = #sass.reg<2>, b = #sass.reg<3>, c = #sass.summand<#sass.banked<0, 352>, false, false, true>, unsigned = true, upper = false, extended = false, p = #sass.pred<7, false, true>, relane.size = 16} : () -> () loc("0x40")
  "sass.ldg"() {guard = #sass.pred<7, false, false>, d = #sass.reg<0>, at = #sass.far_address<#sass.reg<2>, #relane.member<"sass.Width", "wide">, [], true, 0, []>, size = #relane.member<"sass.AccessSize", "word">, order = #relane.member<"sass.MemoryOrder", "weak">, evict = #relane.member<"sass.Eviction", "normal">, prefetch = #relane.member<"sass.Prefetch", "none">, wanted = #sass.pred<7, false, false>, fault = #sass.pred<7, false, false>, relane.size = 16} : () -> () loc("0x50")
  "sass.shfl"() {guard = #sass.pred<7, false, false>, valid = #sass.pred<7, false, false>, d = #sass.reg<5>, value = #sass.reg<0>, mode = #relane.member<"sass.ShuffleMode", "butterfly">, selector = #sass.immediate<16>, bounds = #sass.immediate<31>, relane.size = 16} : () -> () loc("0x60")
  "sass.imad"() {twin = false, guard = #sass.pred<7, false, false>, d = #sass.reg<5>, a = #sass.reg<0>, b = #sass.immediate<1>, c = #sass.summand<#sass.reg<5>, false, false, true>, unsigned = false, extended = false, p = #sass.pred<7, false, true>, alias = ".IADD", relane.size = 16} : () -> () loc("0x70")
  "sass.shfl"() {guard = #sass.pred<7, false, false>, valid = #sass.pred<7, false, false>, d = #sass.reg<4>, value = #sass.reg<5>, mode = #relane.member<"sass.ShuffleMode", "butterfly">, selector = #sass.immediate<8>, bounds = #sass.immediate<31>, relane.size = 16} : () -> () loc("0x80")
  "sass.iadd3"() {twin = false, guard = #sass.pred<7, false, false>, d = #sass.reg<4>, once = #sass.pred<7, false, false>, twice = #sass.pred<7, false, false>, a = #sass.summand<#sass.reg<5>, false, false, true>, b = #sass.summand<#sass.reg<4>, false, false, true>, c = #sass.summand<#sass.reg<255>, false, false, true>, extended = false, p = #sass.pred<7, false, true>, q = #sass.pred<7, false, true>, relane.size = 16} : () -> () loc("0x90")
  "sass.shfl"() {guard = #sass.pred<7, false, false>, valid = #sass.pred<7, false, false>, d = #sass.reg<7>, value = #sass.reg<4>, mode = #relane.member<"sass.ShuffleMode", "butterfly">, selector = #sass.immediate<4>, bounds = #sass.immediate<31>, relane.size = 16} : () -> () loc("0xa0")
  "sass.imad"() {twin = false, guard = #sass.pred<7, false, false>, d = #sass.reg<7>, a = #sass.reg<4>, b = #sass.immediate<1>, c = #sass.summand<#sass.reg<7>, false, false, true>, unsigned = false, extended = false, p = #sass.pred<7, false, true>, alias = ".IADD", relane.size = 16} : () -> () loc("0xb0")
  "sass.shfl"() {guard = #sass.pred<7, false, false>, valid = #sass.pred<7, false, false>, d = #sass.reg<6>, value = #sass.reg<7>, mode = #relane.member<"sass.ShuffleMode", "butterfly">, selector = #sass.immediate<2>, bounds = #sass.immediate<31>, relane.size = 16} : () -> () loc("0xc0")
  "sass.iadd3"() {twin = false, guard = #sass.pred<7, false, false>, d = #sass.reg<6>, once = #sass.pred<7, false, false>, twice = #sass.pred<7, false, false>, a = #sass.summand<#sass.reg<7>, false, false, true>, b = #sass.summand<#sass.reg<6>, false, false, true>, c = #sass.summand<#sass.reg<255>, false, false, true>, extended = false, p = #sass.pred<7, false, true>, q = #sass.pred<7, false, true>, relane.size = 16} : () -> () loc("0xd0")
  "sass.shfl"() {guard = #sass.pred<7, false, false>, valid = #sass.pred<7, false, false>, d = #sass.reg<9>, value = #sass.reg<6>, mode = #relane.member<"sass.ShuffleMode", "butterfly">, selector = #sass.immediate<1>, bounds = #sass.immediate<31>, relane.size = 16} : () -> () loc("0xe0")
  "sass.imad"() {twin = false, guard = #sass.pred<7, false, false>, d = #sass.reg<9>, a = #sass.reg<6>, b = #sass.immediate<1>, c = #sass.summand<#sass.reg<9>, false, false, true>, unsigned = false, extended = false, p = #sass.pred<7, false, true>, alias = ".IADD", relane.size = 16} : () -> () loc("0xf0")
  "sass.stg"() {guard = #sass.pred<7, false, false>, at = #sass.far_address<#sass.reg<2>, #relane.member<"sass.Width", "wide">, [], true, 0, []>, data = #sass.reg<9>, size = #relane.member<"sass.AccessSize", "word">, order = #relane.member<"sass.MemoryOrder", "weak">, evict = #relane.member<"sass.Eviction", "normal">, relane.size = 16} : () -> () loc("0x100")
  "sass.exit_thread"() {guard = #sass.pred<7, false, false>, p = #sass.pred<7, false, false>, no_handler = false, relane.size = 16} : () -> () loc("0x110")
  return
}
