// RUN: relane opt --passes simplify
// A scalar that was written to a lane is read back without a shuffle, past later writes to other lanes.
"relane.kernel"() <{version = 1}> ({
  %zero = "gpu.constant"() {value = 0 : i32} : () -> i32
  %one = "gpu.constant"() {value = 1 : i32} : () -> i32
  %two = "gpu.constant"() {value = 2 : i32} : () -> i32
  %old = "gpu.load"(%zero) {space = "local", t = i32} : (i32) -> i32
  %x = "gpu.group_id"() {axis = 0} : () -> i32
  %y = "gpu.group_id"() {axis = 1} : () -> i32
  %first = "gpu.with_lane"(%old, %x, %zero) : (i32, i32, i32) -> i32
  %second = "gpu.with_lane"(%first, %y, %one) : (i32, i32, i32) -> i32
  %third = "gpu.with_lane"(%second, %one, %two) : (i32, i32, i32) -> i32
  %a = "gpu.shuffle"(%third, %zero) : (i32, i32) -> i32
  %b = "gpu.shuffle"(%third, %one) : (i32, i32) -> i32
  %difference = "gpu.sub"(%a, %b) : (i32, i32) -> i32
  "gpu.store"(%zero, %difference) {space = "local"} : (i32, i32) -> ()
}) : () -> ()
