// RUN: relane opt --passes order-shared
// A load may see another lane's store, so a wave barrier parts them. After the workgroup's barrier none is needed.
"relane.kernel"() <{version = 1}> ({
  %lane = "gpu.lane_id"() : () -> i32
  "gpu.store"(%lane, %lane) {space = "shared"} : (i32, i32) -> ()
  %x = "gpu.load"(%lane) {space = "shared", t = i32} : (i32) -> i32
  %y = "gpu.load"(%x) {space = "shared", t = i32} : (i32) -> i32
  "gpu.barrier"() : () -> ()
  "gpu.store"(%x, %y) {space = "shared"} : (i32, i32) -> ()
}) : () -> ()
