// RUN: relane opt --passes lower-spirv --profile dear_upper_product.toml
// Where the extended multiply is dear, the high word comes from a 64-bit product.
"relane.kernel"() <{version = 1}> ({
  %a = "gpu.lane_id"() : () -> i32
  %b = "gpu.load"(%a) {space = "local", t = i32} : (i32) -> i32
  %high = "gpu.high_product"(%b, %b) {signed = true} : (i32, i32) -> i32
  "gpu.store"(%a, %high) {space = "local"} : (i32, i32) -> ()
}) : () -> ()
