//! A device's profile: what it states, and what small shaders show it to do.

mod floats;
mod matrices;
mod shader;
mod stated;
mod subgroups;

use crate::{Device, Result};
use relane_specs::Profile;

impl Device {
    /// Measures the device.
    ///
    /// With `wanted`, it is measured as a module for that profile would find it: under that profile's float modes,
    /// and at its subgroup size if the device can be asked for it. Layouts that it has no use for are left out.
    pub fn probe(&self, wanted: Option<&Profile>) -> Result<Profile> {
        let source = format!(
            "From `relane probe` on {}, with the driver {}. Measured: the subgroup size, float behaviour and matrix \
             layouts. The driver states the rest.",
            self.name(),
            self.adapter.driver
        );
        let mut profile = Profile { name: self.name().to_owned(), source, ..Profile::default() };
        stated::features(&self.adapter, &mut profile);
        stated::float_modes(&self.adapter, wanted, &mut profile);
        subgroups::measure(self, wanted, &mut profile)?;
        floats::measure(self, &mut profile)?;
        matrices::measure(self, wanted, &mut profile)?;
        Ok(profile)
    }
}
