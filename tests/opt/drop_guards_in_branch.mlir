// RUN: relane opt --passes drop-guards
// A move and a jump under one predicate: the side that is taken gets what was moved, and the other the old value.
"relane.kernel"() <{version = 1}> ({
  %lane = "gpu.lane_id"() : () -> i32
  %old = "gpu.load"(%lane) {space = "local", t = i32} : (i32) -> i32
  %guard = "gpu.ult"(%old, %lane) : (i32, i32) -> i1
  %moved = "gpu.select"(%guard, %lane, %old) : (i1, i32, i32) -> i32
  %stays = "gpu.not"(%guard) : (i1) -> i1
  %result = "scf.if"(%stays) ({
    %product = "gpu.mul"(%moved, %moved) : (i32, i32) -> i32
    "scf.yield"(%product) : (i32) -> ()
  }, {
    "scf.yield"(%moved) : (i32) -> ()
  }) : (i1) -> i32
  "gpu.store"(%moved, %result) {space = "local"} : (i32, i32) -> ()
}) : () -> ()
