// RUN: relane opt --passes map-lanes,simplify --profile minimal
// No lane sees another, so each thread is an invocation and no subgroup is needed.
"relane.kernel"() <{version = 1, shape = {block = [64, 1, 1]}}> ({
  %lane = "gpu.lane_id"() : () -> i32
  "gpu.store"(%lane, %lane) {space = "local"} : (i32, i32) -> ()
}) : () -> ()
