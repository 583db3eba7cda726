//! How many lanes a subgroup really has.

use super::shader::Shader;
use crate::{Device, Result};
use ash::vk::{self, SubgroupFeatureFlags as Operations};
use relane_ir::Type;
use relane_specs::Profile;
use rspirv::spirv::BuiltIn;

/// Every device allows this many invocations, and every subgroup size divides it.
const INVOCATIONS: u32 = 128;
/// A guest's wave is most often this wide, and equal widths map best.
const PREFERRED_SIZE: u32 = 32;

pub fn measure(device: &Device, wanted: Option<&Profile>, profile: &mut Profile) -> Result<()> {
    let (adapter, control) = (&device.adapter, &device.adapter.size_control);
    let stated = if adapter.chooses_subgroup_size() {
        let preferred = wanted.map_or(PREFERRED_SIZE, Profile::subgroup_size);
        preferred.clamp(control.min_subgroup_size, control.max_subgroup_size)
    } else {
        adapter.subgroups.subgroup_size
    };
    // A device that runs another width than it states may run a third for the next shader.
    let usable = adapter.subgroups.supported_stages.contains(vk::ShaderStageFlags::COMPUTE) && runs_at(device, stated)?;
    if !usable {
        profile.source += &format!(" Subgroups are not used, since they do not have the stated {stated} lanes.");
    }
    profile.set("subgroup_size", if usable { stated } else { 1 });
    profile.set("workgroup_invocations", device.most_invocations(usable.then_some(stated)));
    let operations = [
        ("subgroup_ballot", Operations::BALLOT | Operations::VOTE),
        ("subgroup_shuffle", Operations::SHUFFLE),
        ("subgroup_arithmetic", Operations::ARITHMETIC),
    ];
    for (key, needed) in operations {
        profile.set(key, usable && adapter.subgroups.supported_operations.contains(needed));
    }
    Ok(())
}

/// Whether a workgroup divides into full subgroups of `size` lanes: each lane's index then occurs equally often.
fn runs_at(device: &Device, size: u32) -> Result<bool> {
    let mut shader = Shader::new(INVOCATIONS, Some(size));
    let (invocation, lane) = (shader.invocation(), shader.builtin(BuiltIn::SubgroupLocalInvocationId, Type::U32));
    let address = shader.address(0, invocation, 4);
    shader.store(address, Type::U32, lane);
    let mut lanes = shader.run(device, 1, &[0; INVOCATIONS as usize])?;
    lanes.sort_unstable();
    Ok(lanes.into_iter().eq((0..INVOCATIONS).map(|index| index * size / INVOCATIONS)))
}
