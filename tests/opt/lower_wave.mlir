// RUN: relane opt --passes lower-wave
// A thread's y comes from its flat index, by the launch's own width.
"relane.kernel"() <{version = 1, shape = {block = [16, 4, 1]}}> ({
  %y = "gpu.thread_id"() {axis = 1} : () -> i32
  "gpu.store"(%y, %y) {space = "local"} : (i32, i32) -> ()
}) : () -> ()
