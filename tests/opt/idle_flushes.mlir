// RUN: relane opt --passes lower-wave --accuracy exact
// Neither a converted integer nor a rounded number can be denormal, so only the quotient is flushed.
"relane.kernel"() <{version = 1}> ({
  %at = "gpu.constant"() {value = 0 : i32} : () -> i32
  %n = "gpu.load"(%at) {space = "local", t = i32} : (i32) -> i32
  %a = "gpu.from_int"(%n) {t = f32, signed = false, round = "nearest"} : (i32) -> f32
  %source = "gpu.flush"(%a) : (f32) -> f32
  %inverse = "gpu.reciprocal"(%source) : (f32) -> f32
  %quotient = "gpu.flush"(%inverse) : (f32) -> f32
  %whole = "gpu.round_to_integer"(%quotient) {round = "up"} : (f32) -> f32
  %result = "gpu.flush"(%whole) : (f32) -> f32
  "gpu.store"(%at, %result) {space = "local"} : (i32, f32) -> ()
}) : () -> ()
