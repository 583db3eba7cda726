// RUN: relane opt
// Without passes, only the spelling changes.
"relane.kernel"() <{version = 1}> ({
  %lane = "gpu.lane_id"() : () -> i32
  %unused = "gpu.load"(%lane) {t = i32, space = "shared", coherence = "plain"} : (i32) -> i32
}) : () -> ()
