// RUN: relane opt --passes find-blocks,simplify --profile nvidia
// Rows 80 bytes apart make a block of two by two tiles. Rows that are swizzled make none.
"relane.kernel"() <{version = 1, mapping = {threads = 32, invocations = 32, uses_subgroups = true}}> ({
  %zero = "gpu.constant"() {value = 0 : i32} : () -> i32
  %rows = "gpu.constant"() {value = 15 : i32} : () -> i32
  %half = "gpu.constant"() {value = 16 : i32} : () -> i32
  %stride = "gpu.constant"() {value = 80 : i32} : () -> i32
  %offset = "gpu.argument"(%zero) : (i32) -> i32
  %lane = "gpu.lane_id"() : () -> i32
  %line = "gpu.and"(%lane, %rows) : (i32, i32) -> i32
  %down = "gpu.mul"(%line, %stride) : (i32, i32) -> i32
  %along = "gpu.and"(%lane, %half) : (i32, i32) -> i32
  %even = "gpu.add"(%down, %along) : (i32, i32) -> i32
  %x = "gpu.load_rows"(%even, %offset) {space = "shared", transposed = false, t = vector<4xi32>} : (i32, i32) -> vector<4xi32>
  %swizzled = "gpu.xor"(%even, %half) : (i32, i32) -> i32
  %y = "gpu.load_rows"(%swizzled, %zero) {space = "shared", transposed = true, t = i32} : (i32, i32) -> i32
  "gpu.store"(%y, %x) {space = "local"} : (i32, vector<4xi32>) -> ()
}) : () -> ()
