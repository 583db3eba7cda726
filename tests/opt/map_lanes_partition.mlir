// RUN: relane opt --passes map-lanes,simplify --profile width64.toml
// Two waves share a subgroup. Each sees its own half of the ballot, so thread 35 is bit 3 of the second.
"relane.kernel"() <{version = 1, shape = {block = [64, 1, 1]}}> ({
  %thread = "gpu.flat_thread_id"() : () -> i32
  %chosen = "gpu.constant"() {value = 35 : i32} : () -> i32
  %is_chosen = "gpu.eq"(%thread, %chosen) : (i32, i32) -> i1
  %mask = "gpu.ballot"(%is_chosen) : (i1) -> i32
  "gpu.store"(%thread, %mask) {space = "shared"} : (i32, i32) -> ()
}) : () -> ()
