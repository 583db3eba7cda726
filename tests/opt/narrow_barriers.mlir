// RUN: relane opt --passes narrow-barriers --split-input-file
// Only a barrier that may follow a global access orders global memory: in the loop, the first one, after a turn.
"relane.kernel"() <{version = 1, mapping = {threads = 1, invocations = 1, uses_subgroups = false}}> ({
  %zero = "gpu.constant"() {value = 0 : i32} : () -> i32
  %far = "gpu.constant"() {value = 0 : i64} : () -> i64
  %x = "gpu.load"(%far) {space = "global", t = i32} : (i64) -> i32
  "gpu.barrier"() : () -> ()
  "gpu.store"(%zero, %x) {space = "shared"} : (i32, i32) -> ()
  "gpu.barrier"() : () -> ()
  "gpu.fence"() {scope = "workgroup"} : () -> ()
  "gpu.repeat"() ({
    "gpu.barrier"() : () -> ()
    %y = "gpu.load"(%zero) {space = "shared", t = i32} : (i32) -> i32
    "gpu.barrier"() : () -> ()
    "gpu.store"(%far, %y) {space = "global"} : (i64, i32) -> ()
    %again = "gpu.ult"(%x, %y) : (i32, i32) -> i1
    "gpu.yield"(%again) : (i1) -> ()
  }) : () -> ()
}) : () -> ()

// -----
// Threads may meet at different barriers, so the one with no access before it must still order the other's store.
"relane.kernel"() <{version = 1, mapping = {threads = 1, invocations = 1, uses_subgroups = false}}> ({
  %size = "gpu.constant"() {value = 32 : i32} : () -> i32
  %far = "gpu.constant"() {value = 0 : i64} : () -> i64
  %thread = "gpu.flat_thread_id"() : () -> i32
  %writes = "gpu.ult"(%thread, %size) : (i32, i32) -> i1
  "gpu.branch"(%writes) ({
    "gpu.store"(%far, %size) {space = "global"} : (i64, i32) -> ()
    "gpu.barrier"() : () -> ()
    "gpu.yield"() : () -> ()
  }, {
    "gpu.barrier"() : () -> ()
    %x = "gpu.load"(%far) {space = "global", t = i32} : (i64) -> i32
    "gpu.yield"() : () -> ()
  }) : (i1) -> ()
}) : () -> ()
