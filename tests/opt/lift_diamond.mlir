// RUN: relane opt --spec ../random/toy.rl --passes lift,ssa,simplify
// Two arms that meet again become a branch that yields the register.
"relane.kernel"() <{version = 1, architecture = "toy"}> ({
  "toy.lane"() {guard = #toy.test<0, 0, false>, d = 0, relane.size = 16} : () -> () loc("0x0")
  "toy.goto"() {guard = #toy.test<0, 1, false>, target = 0x40, relane.size = 16} : () -> () loc("0x10")
  "toy.set"() {guard = #toy.test<0, 0, false>, d = 1, value = 7, relane.size = 16} : () -> () loc("0x20")
  "toy.goto"() {guard = #toy.test<0, 0, false>, target = 0x50, relane.size = 16} : () -> () loc("0x30")
  "toy.show"() {guard = #toy.test<0, 0, false>, a = 0, relane.size = 16} : () -> () loc("0x40")
  "toy.show"() {guard = #toy.test<0, 0, false>, a = 1, relane.size = 16} : () -> () loc("0x50")
  "toy.stop"() {guard = #toy.test<0, 0, false>, relane.size = 16} : () -> () loc("0x60")
}) : () -> ()
