// RUN: relane opt --passes ssa
// A register that a loop changes becomes its argument. One that it only reads does not.
"relane.kernel"() <{version = 1}> ({
  %lane = "gpu.lane_id"() : () -> i32
  "gpu.write_register"(%lane) {index = 0} : (i32) -> ()
  "gpu.write_register"(%lane) {index = 1} : (i32) -> ()
  "gpu.repeat"() ({
    %x = "gpu.read_register"() {index = 0, t = i32} : () -> i32
    %step = "gpu.read_register"() {index = 1, t = i32} : () -> i32
    %next = "gpu.add"(%x, %step) : (i32, i32) -> i32
    "gpu.write_register"(%next) {index = 0} : (i32) -> ()
    %again = "gpu.ult"(%x, %next) : (i32, i32) -> i1
    "gpu.yield"(%again) : (i1) -> ()
  }) : () -> ()
  %last = "gpu.read_register"() {index = 0, t = i32} : () -> i32
  "gpu.store"(%lane, %last) {space = "local"} : (i32, i32) -> ()
}) : () -> ()
