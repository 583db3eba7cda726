// RUN: relane opt --passes settle-flags,simplify
// A lane that takes another turn is not done, so the loop carries only its counter.
"relane.kernel"() <{version = 1}> ({
  %zero = "gpu.constant"() {value = 0 : i32} : () -> i32
  %false = "gpu.constant"() {value = false} : () -> i1
  %last, %ended = "gpu.repeat"(%zero, %false) ({
  ^bb0(%at: i32, %was_done: i1):
    %next = "gpu.load"(%at) {space = "local", t = i32} : (i32) -> i32
    %is_end = "gpu.eq"(%next, %at) : (i32, i32) -> i1
    %done = "gpu.or"(%was_done, %is_end) : (i1, i1) -> i1
    %again = "gpu.not"(%done) : (i1) -> i1
    "gpu.yield"(%again, %next, %done) : (i1, i32, i1) -> ()
  }) : (i32, i1) -> (i32, i1)
  "gpu.store"(%zero, %last) {space = "local"} : (i32, i32) -> ()
}) : () -> ()
