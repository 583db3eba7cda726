// RUN: relane opt --passes to-gpu --profile nvidia
// The tables of a parity, a choice and a majority are plain logic.
func.func @kernel() attributes {relane.kernel = {
  version = 1,
  architecture = "sm_86",
  parameters = [[0, 8], [8, 4], [12, 4]],
  properties = {aligned_arguments = [0], argument_base = 352, banks = [], cooperative = [], data_highs = [], data_lows = [], external_calls = []},
  shape = {block = [32, 1, 1], dynamic_shared_bytes = 0}
}} {
  "sass.imad"() {twin = false, guard = #sass.pred<7, false, false>, d = #sass.reg<1>, a = #sass.reg<255>, b = #sass.reg<255>, c = #sass.summand<#sass.banked<0, 40>, false, false, true>, unsigned = true, extended = false, p = #sass.pred<7, false, true>, alias = ".MOV", relane.size = 16} : () -> () loc("0x0")
  "sass.s2r"() {guard = #sass.pred<7, false, false>, d = #sass.reg<2>, register = #relane.member<"sass.Special", "thread_x">, relane.size = 16} : () -> () loc("0x10")
  "sass.imad"() {twin = false, guard = #sass.pred<7, false, false>, d = #sass.reg<3>, a = #sass.reg<255>, b = #sass.reg<255>, c = #sass.summand<#sass.immediate<4>, false, false, true>, unsigned = true, extended = false, p = #sass.pred<7, false, true>, alias = ".MOV", relane.size = 16} : () -> () loc("0x20")
  "sass.uldc"() {guard = #sass.pred<7, true, false>, d = #sass.ureg<4>, size = #relane.member<"sass.ConstantWidth", "long">, place = #sass.bank_place<0, #sass.immediate<0>, false, 280>, relane.size = 16} : () -> () loc("0x30")
  "sass.imad_wide"() {twin = false, guard = #sass.pred<7, false, false>, d = #sass.reg<2>, carry_dest = #sass.pred<7, false, false>, a = #sass.reg<2>, b = #sass.reg<3>, c = #sass.summand<#sass.banked<0, 352>, false, false, true>, unsigned = true, upper = false, extended = false, p = #sass.pred<7, false, true>, relane.size = 16} : () -> () loc("0x40")
  "sass.ldg"() {guard = #sass.pred<7, false, false>, d = #sass.reg<0>, at = #sass.far_address<#sass.reg<2>, #relane.member<"sass.Width", "wide">, [], true, 0, []>, size = #relane.member<"sass.AccessSize", "word">, order = #relane.member<"sass.MemoryOrder", "weak">, evict = #relane.member<"sass.Eviction", "normal">, prefetch = #relane.member<"sass.Prefetch", "none">, wanted = #sass.pred<7, false, false>, fault = #sass.pred<7, false, false>, relane.size = 16} : () -> () loc("0x50")
  "sass.imad"() {twin = false, guard = #sass.pred<7, false, false>, d = #sass.reg<9>, a = #sass.reg<255>, b = #sass.reg<255>, c = #sass.summand<#sass.banked<0, 360>, false, false, true>, unsigned = true, extended = false, p = #sass.pred<7, false, true>, alias = ".MOV", relane.size = 16} : () -> () loc("0x60")
  "sass.lop3"() {twin = false, guard = #sass.pred<7, false, false>, any = #sass.pred<7, false, false>, d = #sass.reg<7>, a = #sass.reg<0>, b = #sass.banked<0, 360>, c = #sass.reg<255>, table = 192, p = #sass.pred<7, false, true>, conjoins = false, relane.size = 16} : () -> () loc("0x70")
  "sass.lop3"() {twin = false, guard = #sass.pred<7, false, false>, any = #sass.pred<7, false, false>, d = #sass.reg<5>, a = #sass.reg<0>, b = #sass.banked<0, 364>, c = #sass.reg<9>, table = 150, p = #sass.pred<7, false, true>, conjoins = false, relane.size = 16} : () -> () loc("0x80")
  "sass.lop3"() {twin = false, guard = #sass.pred<7, false, false>, any = #sass.pred<7, false, false>, d = #sass.reg<9>, a = #sass.reg<9>, b = #sass.banked<0, 364>, c = #sass.reused<#sass.reg<0>>, table = 232, p = #sass.pred<7, false, true>, conjoins = false, relane.size = 16} : () -> () loc("0x90")
  "sass.lop3"() {twin = false, guard = #sass.pred<7, false, false>, any = #sass.pred<7, false, false>, d = #sass.reg<7>, a = #sass.reg<7>, b = #sass.banked<0, 364>, c = #sass.reg<0>, table = 244, p = #sass.pred<7, false, true>, conjoins = false, relane.size = 16} : () -> () loc("0xa0")
  "sass.stg"() {guard = #sass.pred<7, false, false>, at = #sass.far_address<#sass.reg<2>, #relane.member<"sass.Width", "wide">, [], true, 0, []>, data = #sass.reg<5>, size = #relane.member<"sass.AccessSize", "word">, order = #relane.member<"sass.MemoryOrder", "weak">, evict = #relane.member<"sass.Eviction", "normal">, relane.size = 16} : () -> () loc("0xb0")
  "sass.stg"() {guard = #sass.pred<7, false, false>, at = #sass.far_address<#sass.reg<2>, #relane.member<"sass.Width", "wide">, [], true, 256, []>, data = #sass.reg<9>, size = #relane.member<"sass.AccessSize", "word">, order = #relane.member<"sass.MemoryOrder", "weak">, evict = #relane.member<"sass.Eviction", "normal">, relane.size = 16} : () -> () loc("0xc0")
  "sass.stg"() {guard = #sass.pred<7, false, false>, at = #sass.far_address<#sass.reg<2>, #relane.member<"sass.Width", "wide">, [], true, 128, []>, data = #sass.reg<7>, size = #relane.member<"sass.AccessSize", "word">, order = #relane.member<"sass.MemoryOrder", "weak">, evict = #relane.member<"sass.Eviction", "normal">, relane.size = 16} : () -> () loc("0xd0")
  "sass.exit_thread"() {guard = #sass.pred<7, false, false>, p = #sass.pred<7, false, false>, no_handler = false, relane.size = 16} : () -> () loc("0xe0")
  return
}
