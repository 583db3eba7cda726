// RUN: relane opt --passes drop-guards
// The sum and the predicated store see only the product. The shuffle reads other lanes, so it keeps the selection.
"relane.kernel"() <{version = 1}> ({
  %lane = "gpu.lane_id"() : () -> i32
  %old = "gpu.load"(%lane) {space = "local", t = i32} : (i32) -> i32
  %guard = "gpu.ult"(%old, %lane) : (i32, i32) -> i1
  %product = "gpu.mul"(%old, %old) : (i32, i32) -> i32
  %first = "gpu.select"(%guard, %product, %old) : (i1, i32, i32) -> i32
  %sum = "gpu.add"(%first, %lane) : (i32, i32) -> i32
  %second = "gpu.select"(%guard, %sum, %first) : (i1, i32, i32) -> i32
  %other = "gpu.shuffle"(%first, %old) : (i32, i32) -> i32
  "gpu.store"(%second, %other, %guard) {space = "local"} : (i32, i32, i1) -> ()
}) : () -> ()
