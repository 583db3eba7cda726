// RUN: relane opt --passes recover-branches
// The first region is each lane's own. The second keeps its vote, since the other lanes see what it computes.
"relane.kernel"() <{version = 1, lockstep = true}> ({
  %zero = "gpu.constant"() {value = 0 : i32} : () -> i32
  %old = "gpu.lane_id"() : () -> i32
  %mask = "gpu.eq"(%old, %zero) : (i32, i32) -> i1
  %any = "gpu.any_lane"(%mask) : (i1) -> i1
  %first = "gpu.branch"(%any) ({
    %new = "gpu.load"(%zero, %mask) {space = "local", t = i32} : (i32, i1) -> i32
    %masked = "gpu.select"(%mask, %new, %old) : (i1, i32, i32) -> i32
    "gpu.yield"(%masked) : (i32) -> ()
  }, {
    "gpu.yield"(%old) : (i32) -> ()
  }) : (i1) -> i32
  %second = "gpu.branch"(%any) ({
    "gpu.yield"(%zero) : (i32) -> ()
  }, {
    "gpu.yield"(%first) : (i32) -> ()
  }) : (i1) -> i32
  "gpu.store"(%first, %second) {space = "local"} : (i32, i32) -> ()
}) : () -> ()
