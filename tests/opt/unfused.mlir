// RUN: relane opt --passes lower-wave,lower-spirv --profile amd
// A product and a difference stay two instructions although the host could fuse them.
"relane.kernel"() <{version = 1}> ({
  %at = "gpu.constant"() {value = 0 : i32} : () -> i32
  %a = "gpu.load"(%at) {space = "local", t = f32} : (i32) -> f32
  %next = "gpu.constant"() {value = 4 : i32} : () -> i32
  %b = "gpu.load"(%next) {space = "local", t = f32} : (i32) -> f32
  %product = "amd.product"(%a, %b) {modes = 0x1c0} : (f32, f32) -> f32
  %negated = "gpu.fneg"(%b) : (f32) -> f32
  %result = "amd.sum"(%product, %negated) {modes = 0x1c0} : (f32, f32) -> f32
  "gpu.store"(%at, %result) {space = "local"} : (i32, f32) -> ()
}) : () -> ()
