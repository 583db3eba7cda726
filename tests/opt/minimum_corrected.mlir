// RUN: relane opt --passes lower-wave,lower-spirv --profile portable
// This host may give either zero, so equal operands are merged.
"relane.kernel"() <{version = 1}> ({
  %at = "gpu.constant"() {value = 0 : i32} : () -> i32
  %a = "gpu.load"(%at) {space = "local", t = f32} : (i32) -> f32
  %next = "gpu.constant"() {value = 4 : i32} : () -> i32
  %b = "gpu.load"(%next) {space = "local", t = f32} : (i32) -> f32
  %result = "amd.smaller"(%a, %b) {modes = 0x1c0} : (f32, f32) -> f32
  "gpu.store"(%at, %result) {space = "local"} : (i32, f32) -> ()
}) : () -> ()
