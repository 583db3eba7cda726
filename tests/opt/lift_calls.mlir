// RUN: relane opt --spec ../random/toy.rl --passes lift,ssa,simplify
// A function is inlined at each of its calls, and its return address disappears.
"relane.kernel"() <{version = 1, architecture = "toy", functions = [0x40]}> ({
  "toy.enter"() {guard = #toy.test<0, 0, false>, link = 8, target = 0x40, relane.size = 16} : () -> () loc("0x0")
  "toy.set"() {guard = #toy.test<0, 0, false>, d = 1, value = 7, relane.size = 16} : () -> () loc("0x10")
  "toy.enter"() {guard = #toy.test<0, 0, false>, link = 8, target = 0x40, relane.size = 16} : () -> () loc("0x20")
  "toy.stop"() {guard = #toy.test<0, 0, false>, relane.size = 16} : () -> () loc("0x30")
  "toy.show"() {guard = #toy.test<0, 0, false>, a = 1, relane.size = 16} : () -> () loc("0x40")
  "toy.leave"() {guard = #toy.test<0, 0, false>, link = 8, relane.size = 16} : () -> () loc("0x50")
}) : () -> ()
