//! `relane probe`.

use super::Report;
use super::cli::ProbeOptions;
use anyhow::Result;
use relane_vulkan::Device;
use std::time::Instant;

pub fn execute(options: &ProbeOptions) -> Result<Report> {
    let device = Device::open(options.device.device.as_deref())?;
    let start = Instant::now();
    let profile = device.probe(None)?;
    let mut report = Report::default();
    report.stat("probe_ms", start.elapsed().as_secs_f64() * 1e3);
    report.stat("device", device.name());
    report.outputs.add(&options.out, profile.to_toml());
    Ok(report)
}
