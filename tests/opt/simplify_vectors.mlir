// RUN: relane opt --passes simplify
// A vector that is taken apart and put together again is itself.
"relane.kernel"() <{version = 1}> ({
  %lane = "gpu.lane_id"() : () -> i32
  %pair = "gpu.load"(%lane) {space = "local", t = vector<2xi32>} : (i32) -> vector<2xi32>
  %first = "gpu.extract"(%pair) {index = 0} : (vector<2xi32>) -> i32
  %second = "gpu.extract"(%pair) {index = 1} : (vector<2xi32>) -> i32
  %real = "gpu.bitcast"(%second) {t = f32} : (i32) -> f32
  %word = "gpu.bitcast"(%real) {t = i32} : (f32) -> i32
  %again = "gpu.pack"(%first, %word) : (i32, i32) -> vector<2xi32>
  "gpu.store"(%lane, %again) {space = "shared"} : (i32, vector<2xi32>) -> ()
}) : () -> ()
