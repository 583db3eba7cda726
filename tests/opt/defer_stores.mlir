// RUN: relane opt --passes defer-stores,simplify
// The copy loads at the end of one turn, and stores where the next turn waits.
"relane.kernel"() <{version = 1}> ({
  %lane = "gpu.lane_id"() : () -> i32
  %last = "gpu.repeat"(%lane) ({
  ^bb0(%at: i32):
    "gpu.await_stores"() : () -> ()
    %next = "gpu.load"(%lane) {space = "shared", t = i32} : (i32) -> i32
    %word = "gpu.load"(%at) {space = "local", t = i32} : (i32) -> i32
    "gpu.store_later"(%lane, %word) : (i32, i32) -> ()
    %again = "gpu.ult"(%at, %next) : (i32, i32) -> i1
    "gpu.yield"(%again, %next) : (i1, i32) -> ()
  }) : (i32) -> i32
}) : () -> ()
