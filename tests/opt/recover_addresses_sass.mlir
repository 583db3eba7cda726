// RUN: relane opt --passes to-gpu --profile nvidia
// A sum of three words, its shift and the base are 64-bit arithmetic, with no carry or selection left.
func.func @kernel() attributes {relane.kernel = {
  version = 1,
  architecture = "sm_86",
  parameters = [[0, 8], [8, 4], [12, 4]],
  properties = {aligned_arguments = [0], argument_base = 352, banks = [], cooperative = [], data_highs = [], data_lows = [], external_calls = []},
  shape = {block = [32, 1, 1], dynamic_shared_bytes = 0}
}} {
  "sass.imad"() {twin = false, guard = #sass.pred<7, false, false>, d = #sass.reg<1>, a = #sass.reg<255>, b = #sass.reg<255>, c = #sass.summand<#sass.banked<0, 40>, false, false, true>, unsigned = true, extended = false, p = #sass.pred<7, false, true>, alias = ".MOV", relane.size = 16} : () -> () loc("0x0")
  "sass.s2r"() {guard = #sass.pred<7, false, false>, d = #sass.reg<0>, register = #relane.member<"sass.Special", "thread_x">, relane.size = 16} : () -> () loc("0x10")
  "sass.isetp"() {twin = false, guard = #sass.pred<7, false, false>, yes = #sass.pred<0, false, false>, no = #sass.pred<7, false, false>, a = #sass.reg<0>, b = #sass.banked<0, 360>, p = #sass.pred<7, false, false>, ordering = #relane.member<"sass.Ordering", "at_least">, unsigned = true, joining = #relane.member<"sass.Joining", "both">, extended = false, lower = #sass.pred<7, false, false>, relane.size = 16} : () -> () loc("0x20")
  "sass.exit_thread"() {guard = #sass.pred<0, false, false>, p = #sass.pred<7, false, false>, no_handler = false, relane.size = 16} : () -> () loc("0x30")
  "sass.imad"() {twin = false, guard = #sass.pred<7, false, false>, d = #sass.reg<3>, a = #sass.reg<255>, b = #sass.reg<255>, c = #sass.summand<#sass.banked<0, 364>, false, false, true>, unsigned = true, extended = false, p = #sass.pred<7, false, true>, alias = ".MOV", relane.size = 16} : () -> () loc("0x40")
  "sass.uldc"() {guard = #sass.pred<7, true, false>, d = #sass.ureg<4>, size = #relane.member<"sass.ConstantWidth", "long">, place = #sass.bank_place<0, #sass.immediate<0>, false, 280>, relane.size = 16} : () -> () loc("0x50")
  "sass.imad"() {twin = false, guard = #sass.pred<7, false, false>, d = #sass.reg<5>, a = #sass.reg<255>, b = #sass.reg<255>, c = #sass.summand<#sass.banked<0, 360>, false, false, true>, unsigned = true, extended = false, p = #sass.pred<7, false, true>, alias = ".MOV", relane.size = 16} : () -> () loc("0x60")
  "sass.iadd3"() {twin = false, guard = #sass.pred<7, false, false>, d = #sass.reg<0>, once = #sass.pred<0, false, false>, twice = #sass.pred<1, false, false>, a = #sass.summand<#sass.reg<3>, false, false, true>, b = #sass.summand<#sass.banked<0, 360>, false, false, true>, c = #sass.summand<#sass.reg<0>, false, false, true>, extended = false, p = #sass.pred<7, false, true>, q = #sass.pred<7, false, true>, relane.size = 16} : () -> () loc("0x70")
  "sass.iadd3"() {twin = false, guard = #sass.pred<7, false, false>, d = #sass.reg<3>, once = #sass.pred<7, false, false>, twice = #sass.pred<7, false, false>, a = #sass.summand<#sass.reg<255>, false, true, true>, b = #sass.summand<#sass.reg<255>, false, true, true>, c = #sass.summand<#sass.reg<255>, false, true, true>, extended = true, p = #sass.pred<0, false, false>, q = #sass.pred<1, false, false>, relane.size = 16} : () -> () loc("0x80")
  "sass.lea"() {twin = false, guard = #sass.pred<7, false, false>, d = #sass.reg<2>, carry_dest = #sass.pred<0, false, false>, a = #sass.reg<0>, scaled = #sass.summand<#sass.reg<0>, false, false, false>, b = #sass.summand<#sass.banked<0, 352>, false, false, false>, c = #sass.reg<255>, shift = 2, upper = false, sign_extends = false, extended = false, p = #sass.pred<7, false, true>, relane.size = 16} : () -> () loc("0x90")
  "sass.lea"() {twin = false, guard = #sass.pred<7, false, false>, d = #sass.reg<3>, carry_dest = #sass.pred<7, false, false>, a = #sass.reg<0>, scaled = #sass.summand<#sass.reg<0>, false, true, false>, b = #sass.summand<#sass.banked<0, 356>, false, true, false>, c = #sass.reg<3>, shift = 2, upper = true, sign_extends = false, extended = true, p = #sass.pred<0, false, false>, relane.size = 16} : () -> () loc("0xa0")
  "sass.stg"() {guard = #sass.pred<7, false, false>, at = #sass.far_address<#sass.reg<2>, #relane.member<"sass.Width", "wide">, [], true, 0, []>, data = #sass.reg<5>, size = #relane.member<"sass.AccessSize", "word">, order = #relane.member<"sass.MemoryOrder", "weak">, evict = #relane.member<"sass.Eviction", "normal">, relane.size = 16} : () -> () loc("0xb0")
  "sass.exit_thread"() {guard = #sass.pred<7, false, false>, p = #sass.pred<7, false, false>, no_handler = false, relane.size = 16} : () -> () loc("0xc0")
  return
}
