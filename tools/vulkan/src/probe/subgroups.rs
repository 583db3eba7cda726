//! How many lanes a subgroup really has, and its instructions.

use super::shader::Shader;
use crate::instance::Adapter;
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
    profile.set("subgroup_size_varies", false);
    profile.set("workgroup_invocations", device.most_invocations(usable.then_some(stated)));
    let has_ballots = adapter.subgroups.supported_operations.contains(Operations::BASIC | Operations::BALLOT);
    for (key, is_offered) in instructions(adapter) {
        profile.set(key, usable && has_ballots && is_offered);
    }
    Ok(())
}

/// The instructions that the device states it has.
fn instructions(adapter: &Adapter) -> [(&'static str, bool); 12] {
    let has = |operations| adapter.subgroups.supported_operations.contains(operations);
    let (vulkan12, rotate) = (&adapter.features.vulkan12, &adapter.features.rotate);
    [
        ("subgroup_ballot", has(Operations::BALLOT)),
        ("subgroup_lane_sets", has(Operations::BALLOT)),
        ("subgroup_dynamic_broadcast", vulkan12.subgroup_broadcast_dynamic_id == vk::TRUE),
        ("subgroup_vote", has(Operations::VOTE)),
        ("subgroup_shuffle", has(Operations::SHUFFLE)),
        ("subgroup_shuffle_relative", has(Operations::SHUFFLE_RELATIVE)),
        ("subgroup_rotate", [rotate.shader_subgroup_rotate, rotate.shader_subgroup_rotate_clustered] == [vk::TRUE; 2]),
        ("subgroup_quad", has(Operations::QUAD)),
        ("subgroup_arithmetic", has(Operations::ARITHMETIC)),
        ("subgroup_clustered", has(Operations::CLUSTERED)),
        ("subgroup_extended_types", vulkan12.shader_subgroup_extended_types == vk::TRUE),
        ("subgroup_partition", adapter.extensions.contains(&ash::nv::shader_subgroup_partitioned::NAME)),
    ]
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
