// Each thread reads its row, and runs the case on it if the row says so. The harness fills in the capitals.
"relane.kernel"() <{version = 1, wave_size = WAVE, parameters = [[0, 8]], shape = {block = [THREADS, 1, 1]}}> ({
  %row = "frame.row"() : () -> i64
  %words = "gpu.load"(%row) {space = "global", t = vector<4xi32>} : (i64) -> vector<4xi32>
  %x = "gpu.extract"(%words) {index = 0} : (vector<4xi32>) -> i32
  %y = "gpu.extract"(%words) {index = 1} : (vector<4xi32>) -> i32
  %flag = "gpu.extract"(%words) {index = 2} : (vector<4xi32>) -> i32
  %uniform = "gpu.extract"(%words) {index = 3} : (vector<4xi32>) -> i32
  %one = "gpu.constant"() {value = 1 : i32} : () -> i32
  %runs = "gpu.eq"(%flag, %one) : (i32, i32) -> i1
  "gpu.branch"(%runs) ({
    "CASE"(%row, %x, %y, %uniform) : (i64, i32, i32, i32) -> ()
    "gpu.yield"() : () -> ()
  }, {
    "gpu.yield"() : () -> ()
  }) : (i1) -> ()
}) : () -> ()
