// RUN: relane opt --passes retype,simplify
// A sum that a loop carries as bits is carried as a float.
"relane.kernel"() <{version = 1}> ({
  %zero = "gpu.constant"() {value = 0 : i32} : () -> i32
  %last = "gpu.repeat"(%zero) ({
  ^bb0(%word: i32):
    %sum = "gpu.bitcast"(%word) {t = f32} : (i32) -> f32
    %term = "gpu.load"(%zero) {space = "local", t = f32} : (i32) -> f32
    %more = "gpu.fadd"(%sum, %term) : (f32, f32) -> f32
    %next = "gpu.bitcast"(%more) {t = i32} : (f32) -> i32
    %again = "gpu.flt"(%more, %term) : (f32, f32) -> i1
    "gpu.yield"(%again, %next) : (i1, i32) -> ()
  }) : (i32) -> i32
  "gpu.store"(%zero, %last) {space = "local"} : (i32, i32) -> ()
}) : () -> ()
