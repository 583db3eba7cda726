// RUN: relane opt --passes simplify
// Two words and a carry are one 64-bit sum.
"relane.kernel"() <{version = 1}> ({
  %zero = "gpu.constant"() {value = 0 : i32} : () -> i32
  %one = "gpu.constant"() {value = 1 : i32} : () -> i32
  %eight = "gpu.constant"() {value = 8 : i32} : () -> i32
  %false = "gpu.constant"() {value = false} : () -> i1
  %x = "gpu.load"(%zero) {space = "local", t = i64} : (i32) -> i64
  %y = "gpu.load"(%eight) {space = "local", t = i64} : (i32) -> i64
  %a = "gpu.trunc"(%x) {t = i32} : (i64) -> i32
  %b = "gpu.trunc"(%y) {t = i32} : (i64) -> i32
  %c = "gpu.high"(%x) : (i64) -> i32
  %d = "gpu.high"(%y) : (i64) -> i32
  %low = "gpu.add"(%a, %b) : (i32, i32) -> i32
  %carry = "gpu.carry"(%a, %b, %false) : (i32, i32, i1) -> i1
  %bit = "gpu.select"(%carry, %one, %zero) : (i1, i32, i32) -> i32
  %sum = "gpu.add"(%c, %d) : (i32, i32) -> i32
  %high = "gpu.add"(%sum, %bit) : (i32, i32) -> i32
  %wide = "gpu.join"(%low, %high) : (i32, i32) -> i64
  "gpu.store"(%zero, %wide) {space = "local"} : (i32, i64) -> ()
}) : () -> ()
