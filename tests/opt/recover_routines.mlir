// RUN: relane opt --passes recover-routines
// The routine at 0x100 stands for the compiler's. Its first call becomes an op. The second is chosen by a value that is
// no operand of the short path, so that path is another division's and the call stays.
func.func @kernel() attributes {relane.kernel = {
  version = 1,
  architecture = "sm_86",
  functions = [0x100],
  properties = {routines = [[256, "cuda_sm3x_div_rn_noftz_f32_slowpath"]]}
}} {
  %lane = "gpu.lane_id"() : () -> i32
  %a = "gpu.load"(%lane) {space = "local", t = f32} : (i32) -> f32
  %b = "gpu.load"(%lane) {space = "shared", t = f32} : (i32) -> f32
  %other = "gpu.load"(%lane) {space = "shared", t = f32} : (i32) -> f32
  %inverse = "gpu.reciprocal"(%b) : (f32) -> f32
  %estimate = "gpu.fmul"(%a, %inverse) : (f32, f32) -> f32
  %factor = "gpu.fneg"(%b) : (f32) -> f32
  %residual = "gpu.fma"(%factor, %estimate, %a) : (f32, f32, f32) -> f32
  %short = "gpu.fma"(%inverse, %residual, %estimate) : (f32, f32, f32) -> f32
  %is_hard = "gpu.flt"(%a, %b) : (f32, f32) -> i1
  %first = "scf.if"(%is_hard) ({
    %long = "gpu.fadd"(%a, %b) : (f32, f32) -> f32 loc("0x110")
    "scf.yield"(%long) : (f32) -> ()
  }, {
    "scf.yield"(%short) : (f32) -> ()
  }) : (i1) -> f32 loc("0x10")
  "gpu.store"(%lane, %first) {space = "local"} : (i32, f32) -> ()
  %is_other_hard = "gpu.flt"(%a, %other) : (f32, f32) -> i1
  %second = "scf.if"(%is_other_hard) ({
    %other_long = "gpu.fadd"(%a, %other) : (f32, f32) -> f32 loc("0x110")
    "scf.yield"(%other_long) : (f32) -> ()
  }, {
    "scf.yield"(%short) : (f32) -> ()
  }) : (i1) -> f32 loc("0x20")
  "gpu.store"(%lane, %second) {space = "shared"} : (i32, f32) -> ()
  return
}
