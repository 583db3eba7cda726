// RUN: relane opt --spec ../random/toy.rl --passes lift,ssa,simplify
// Lanes enter the loop at 0x20 or at 0x30. It gets one header, and neither store is copied.
"relane.kernel"() <{version = 1, architecture = "toy"}> ({
  "toy.lane"() {guard = #toy.test<0, 0, false>, d = 0, relane.size = 16} : () -> () loc("0x0")
  "toy.goto"() {guard = #toy.test<0, 1, false>, target = 0x30, relane.size = 16} : () -> () loc("0x10")
  "toy.show"() {guard = #toy.test<0, 0, false>, a = 1, relane.size = 16} : () -> () loc("0x20")
  "toy.show"() {guard = #toy.test<0, 0, false>, a = 0, relane.size = 16} : () -> () loc("0x30")
  "toy.again"() {guard = #toy.test<0, 0, false>, fuel = 0, target = 0x20, relane.size = 16} : () -> () loc("0x40")
  "toy.stop"() {guard = #toy.test<0, 0, false>, relane.size = 16} : () -> () loc("0x50")
}) : () -> ()
