// RUN: relane opt --passes dce
// An unused load goes, and so does a loop argument that only feeds itself. An unused atomic stays.
"relane.kernel"() <{version = 1}> ({
  %lane = "gpu.lane_id"() : () -> i32
  %unused = "gpu.load"(%lane) {space = "local", t = i32} : (i32) -> i32
  %old = "gpu.atomic"(%lane, %lane) {space = "shared", update = "add"} : (i32, i32) -> i32
  %last, %total = "gpu.repeat"(%lane, %lane) ({
  ^bb0(%x: i32, %sum: i32):
    %next = "gpu.add"(%x, %x) : (i32, i32) -> i32
    %more = "gpu.add"(%sum, %x) : (i32, i32) -> i32
    %again = "gpu.ult"(%x, %next) : (i32, i32) -> i1
    "gpu.yield"(%again, %next, %more) : (i1, i32, i32) -> ()
  }) : (i32, i32) -> (i32, i32)
  "gpu.store"(%lane, %last) {space = "local"} : (i32, i32) -> ()
}) : () -> ()
