// RUN: relane opt --passes simplify
// ((x + 3) + 5 - 8) * 4 is a shift, and the two loads stay in their order.
"relane.kernel"() <{version = 1}> ({
  %zero = "gpu.constant"() {value = 0 : i32} : () -> i32
  %three = "gpu.constant"() {value = 3 : i32} : () -> i32
  %four = "gpu.constant"() {value = 4 : i32} : () -> i32
  %five = "gpu.constant"() {value = 5 : i32} : () -> i32
  %x = "gpu.load"(%zero) {space = "local", t = i32} : (i32) -> i32
  %y = "gpu.load"(%four) {space = "local", t = i32} : (i32) -> i32
  %a = "gpu.add"(%x, %three) : (i32, i32) -> i32
  %b = "gpu.add"(%five, %a) : (i32, i32) -> i32
  %eight = "gpu.add"(%three, %five) : (i32, i32) -> i32
  %c = "gpu.sub"(%b, %eight) : (i32, i32) -> i32
  %d = "gpu.mul"(%c, %four) : (i32, i32) -> i32
  "gpu.store"(%d, %y) {space = "local"} : (i32, i32) -> ()
}) : () -> ()
