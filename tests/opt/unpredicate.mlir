// RUN: relane opt --passes unpredicate
// Effects under one predicate share a branch, until one needs the result of another.
"relane.kernel"() <{version = 1}> ({
  %lane = "gpu.lane_id"() : () -> i32
  %four = "gpu.constant"() {value = 4 : i32} : () -> i32
  %first = "gpu.ult"(%lane, %four) : (i32, i32) -> i1
  %x = "gpu.load"(%lane, %first) {space = "local", t = i32} : (i32, i1) -> i32
  "gpu.store"(%four, %lane, %first) {space = "local"} : (i32, i32, i1) -> ()
  "gpu.store"(%lane, %x, %first) {space = "shared"} : (i32, i32, i1) -> ()
}) : () -> ()
