// RUN: relane opt --passes simplify
// A lane is below 32, so the mask is idle and the branch always takes its first side.
"relane.kernel"() <{version = 1}> ({
  %lane = "gpu.lane_id"() : () -> i32
  %limit = "gpu.constant"() {value = 63 : i32} : () -> i32
  %masked = "gpu.and"(%lane, %limit) : (i32, i32) -> i32
  %inside = "gpu.ult"(%masked, %limit) : (i32, i32) -> i1
  "gpu.branch"(%inside) ({
    "gpu.store"(%masked, %lane) {space = "local"} : (i32, i32) -> ()
    "gpu.yield"() : () -> ()
  }, {
    "gpu.store"(%masked, %limit) {space = "local"} : (i32, i32) -> ()
    "gpu.yield"() : () -> ()
  }) : (i1) -> ()
}) : () -> ()
