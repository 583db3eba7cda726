// RUN: relane opt --passes lower-wave,lower-spirv --profile nvidia
// This host rounds to the nearest half, so a half that grew takes one step back.
"relane.kernel"() <{version = 1}> ({
  %at = "gpu.constant"() {value = 0 : i32} : () -> i32
  %a = "gpu.load"(%at) {space = "local", t = f32} : (i32) -> f32
  %word = "amd.packed_toward_zero"(%a, %a) {modes = 0x1c0} : (f32, f32) -> i32
  "gpu.store"(%at, %word) {space = "local"} : (i32, i32) -> ()
}) : () -> ()
