// RUN: relane opt --passes map-lanes --profile minimal
// Threads that would end before the barrier go on to it, masked.
"relane.kernel"() <{version = 1, shared_bytes = 4, shape = {block = [64, 1, 1]}}> ({
  %zero = "gpu.constant"() {value = 0 : i32} : () -> i32
  %thread = "gpu.flat_thread_id"() : () -> i32
  %stays = "gpu.eq"(%thread, %zero) : (i32, i32) -> i1
  "gpu.branch"(%stays) ({
    "gpu.store"(%zero, %thread) {space = "shared"} : (i32, i32) -> ()
    "gpu.barrier"() : () -> ()
    "gpu.yield"() : () -> ()
  }, {
    "gpu.yield"() : () -> ()
  }) : (i1) -> ()
}) : () -> ()
