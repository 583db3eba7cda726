// RUN: relane opt --passes map-lanes,simplify --profile portable
// The wave is one subgroup, and its ballot is the subgroup's.
"relane.kernel"() <{version = 1, shape = {block = [64, 1, 1]}}> ({
  %thread = "gpu.flat_thread_id"() : () -> i32
  %chosen = "gpu.constant"() {value = 35 : i32} : () -> i32
  %is_chosen = "gpu.eq"(%thread, %chosen) : (i32, i32) -> i1
  %mask = "gpu.ballot"(%is_chosen) : (i1) -> i32
  "gpu.store"(%thread, %mask) {space = "shared"} : (i32, i32) -> ()
}) : () -> ()
