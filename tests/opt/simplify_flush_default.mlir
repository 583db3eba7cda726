// RUN: relane opt --passes simplify --accuracy default
// The default preset gives up f32 denormals, so the flush goes.
"relane.kernel"() <{version = 1}> ({
  %lane = "gpu.lane_id"() : () -> i32
  %x = "gpu.load"(%lane) {space = "local", t = f32} : (i32) -> f32
  %flushed = "gpu.flush"(%x) : (f32) -> f32
  "gpu.store"(%lane, %flushed) {space = "local"} : (i32, f32) -> ()
}) : () -> ()
