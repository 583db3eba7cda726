// RUN: relane opt --passes map-lanes,simplify --profile width16.toml
// Each invocation carries two lanes, and the ballot is joined from two halves.
"relane.kernel"() <{version = 1, shape = {block = [64, 1, 1]}}> ({
  %thread = "gpu.flat_thread_id"() : () -> i32
  %chosen = "gpu.constant"() {value = 35 : i32} : () -> i32
  %is_chosen = "gpu.eq"(%thread, %chosen) : (i32, i32) -> i1
  %mask = "gpu.ballot"(%is_chosen) : (i1) -> i32
  "gpu.store"(%thread, %mask) {space = "shared"} : (i32, i32) -> ()
}) : () -> ()
