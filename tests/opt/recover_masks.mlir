// RUN: relane opt --passes recover-masks
// A mask that is made by a ballot, combined and carried round a loop needs no word.
"relane.kernel"() <{version = 1, lockstep = true}> ({
  %zero = "gpu.constant"() {value = 0 : i32} : () -> i32
  %done = "gpu.repeat"(%zero) ({
  ^bb0(%before: i32):
    %word = "gpu.load"(%zero) {space = "local", t = i32} : (i32) -> i32
    %test = "gpu.eq"(%word, %zero) : (i32, i32) -> i1
    %mask = "gpu.ballot"(%test) : (i1) -> i32
    %after = "gpu.or"(%before, %mask) : (i32, i32) -> i32
    %left = "gpu.not"(%after) : (i32) -> i32
    %again = "gpu.any_bit"(%left, %left) : (i32, i32) -> i1
    "gpu.yield"(%again, %after) : (i1, i32) -> ()
  }) : (i32) -> i32
  %bit = "gpu.lane_bit"(%done, %done) : (i32, i32) -> i1
  "gpu.store"(%zero, %zero, %bit) {space = "local"} : (i32, i32, i1) -> ()
}) : () -> ()
