// RUN: relane opt --passes lower-spirv --profile nvidia --accuracy exact
// NVIDIA's driver must see neither the flip of a float's sign by a constant, nor `a ^ (a & b)`.
"relane.kernel"() <{version = 1}> ({
  %lane = "gpu.lane_id"() : () -> i32
  %x = "gpu.load"(%lane) {space = "local", t = i32} : (i32) -> i32
  %a = "gpu.ult"(%x, %lane) : (i32, i32) -> i1
  %b = "gpu.slt"(%x, %lane) : (i32, i32) -> i1
  %both = "gpu.and"(%a, %b) : (i1, i1) -> i1
  %only = "gpu.xor"(%a, %both) : (i1, i1) -> i1
  %infinity = "gpu.constant"() {value = 0x7f800000 : f32} : () -> f32
  %zero = "gpu.constant"() {value = 0.0 : f32} : () -> f32
  %chosen = "gpu.select"(%only, %zero, %infinity) : (i1, f32, f32) -> f32
  %negated = "gpu.fneg"(%chosen) : (f32) -> f32
  %word = "gpu.bitcast"(%negated) {t = i32} : (f32) -> i32
  "gpu.store"(%lane, %word) {space = "local"} : (i32, i32) -> ()
}) : () -> ()
