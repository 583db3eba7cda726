//! Stands in for the stages that are not written yet. Each refuses its input.
#![allow(dead_code)]

pub mod relane_passes {
    use relane_lang::{Relaxations, Settings, Spec};
    pub struct Context<'a> {
        pub spec: &'a Spec,
        pub host: &'a Settings,
        pub costs: &'a [u32],
        pub allowed: Relaxations,
    }
    pub struct Pass {
        pub name: &'static str,
        pub summary: &'static str,
        pub run: fn(&Context, &mut relane_ir::Module) -> anyhow::Result<Relaxations>,
    }
    pub const PASSES: &[Pass] = &[];
    pub fn to_gpu(_: &Context, _: &mut relane_ir::Module) -> anyhow::Result<Relaxations> {
        anyhow::bail!("the passes are not implemented")
    }
}

pub mod relane_spirv {
    use super::relane_passes::Context;
    pub struct Translation {
        pub words: Vec<u32>,
        pub reflection: ::relane_spirv::Reflection,
    }
    pub fn lower(_: &Context, _: &mut relane_ir::Module) -> anyhow::Result<relane_lang::Relaxations> {
        anyhow::bail!("the SPIR-V target is not implemented")
    }
    pub fn translate(_: &Context, _: relane_ir::Module) -> anyhow::Result<Translation> {
        anyhow::bail!("the SPIR-V target is not implemented")
    }
}
