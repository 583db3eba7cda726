//! The translator, and the steps that need it.

use crate::boundary::{Out, given, list, made, numbered, sized, text};
use crate::bytes::Bytes;
use crate::error::Error;
use crate::memory::CMemory;
use crate::module::Module;
use relane_api::unstable::wrong_argument;
use relane_api::{Accuracy, Bundle, Key, Options, Plan, Shader, Target, Translator};
use std::ffi::c_char;

/// Zeros give portable SPIR-V, with no cache.
#[repr(C)]
pub struct COptions {
    pub size: usize,
    /// A `RelaneTarget`.
    pub target: u32,
    /// A `RelaneAccuracy`.
    pub accuracy: u32,
    /// A built-in profile's name, or the text of a profile such as `relane probe` writes.
    pub profile: *const c_char,
    /// More relaxations, with commas between them.
    pub allow: *const c_char,
    /// A folder for plans and modules, which any number of processes and releases may share.
    pub cache: *const c_char,
    /// Where SPIR-V has its images and samplers: in `set`, or in a pixel module in `pixel_set`.
    pub set: u32,
    pub pixel_set: u32,
    pub first_binding: u32,
    /// Refuses a shader that grows to more ops than this, at up to 550 bytes for each. 0 stands for 1,048,576.
    pub most_ops: u32,
}

/// "0.1.0", for instance.
#[unsafe(no_mangle)]
pub extern "C" fn relane_version() -> *const c_char {
    concat!(env!("CARGO_PKG_VERSION"), "\0").as_ptr().cast()
}

/// `options` may be NULL.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn relane_translator_new(
    options: *const COptions,
    translator: Out<Option<Box<Translator>>>,
) -> Option<Box<Error>> {
    made(translator, || {
        // SAFETY: the pointer is as the header asks.
        let asked = unsafe { sized(options, "the options") }?;
        // SAFETY: so are those in the struct.
        let [profile, allow, cache] = unsafe {
            [text(asked.profile, "`profile`")?, text(asked.allow, "`allow`")?, text(asked.cache, "`cache`")?]
        };
        let accuracies = [Accuracy::Default, Accuracy::Exact, Accuracy::Fast];
        let first_binding =
            asked.first_binding.try_into().map_err(|_| wrong_argument("`first_binding` is over 65535"))?;
        let options = Options::default()
            .target(numbered(asked.target, &[Target::Spirv, Target::Msl], |target| target as u32, "target")?)
            .accuracy(numbered(asked.accuracy, &accuracies, |accuracy| accuracy as u32, "accuracy")?)
            .bindings(asked.set, asked.pixel_set, first_binding);
        let options = cache.into_iter().fold(profile.into_iter().fold(options, Options::profile), Options::cache);
        let options = if asked.most_ops == 0 { options } else { options.most_ops(asked.most_ops) };
        let relaxations = allow.unwrap_or_default().split(',').map(str::trim).filter(|name| !name.is_empty());
        Translator::new(relaxations.fold(options, Options::allow))
    })
}

#[unsafe(no_mangle)]
pub extern "C" fn relane_translator_free(translator: Option<Box<Translator>>) {
    drop(translator);
}

/// Once for a shader: finds where its descriptors come from. `user_data` and `memory` are read only for the fetch
/// shader that a vertex shader may call.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn relane_analyse(
    translator: Option<&Translator>,
    shader: Option<&Shader>,
    user_data: *const u8,
    size: usize,
    memory: *const CMemory,
    plan: Out<Option<Box<Plan>>>,
) -> Option<Box<Error>> {
    made(plan, || {
        // SAFETY: the pointers are as the header asks.
        let (user_data, mut memory) = unsafe { (list(user_data, size, "`user_data`")?, sized(memory, "the memory")?) };
        given(translator, "`translator`")?.analyse(given(shader, "`shader`")?, user_data, &mut memory)
    })
}

/// Opens what `relane_plan_save` gave. If other rules or options made it, its shader is analysed again.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn relane_plan_load(
    translator: Option<&Translator>,
    bytes: *const u8,
    size: usize,
    plan: Out<Option<Box<Plan>>>,
) -> Option<Box<Error>> {
    // SAFETY: the pointer is as the header asks.
    made(plan, || given(translator, "`translator`")?.load_plan(unsafe { list(bytes, size, "`bytes`") }?))
}

/// Once for a key: makes its module.
#[unsafe(no_mangle)]
pub extern "C" fn relane_emit(
    translator: Option<&Translator>,
    plan: Option<&Plan>,
    key: Option<&Key>,
    module: Out<Option<Box<Module>>>,
) -> Option<Box<Error>> {
    made(module, || {
        given(translator, "`translator`")?.emit(given(plan, "`plan`")?, given(key, "`key`")?).map(Module::new)
    })
}

/// One file with the shader, the options, and what is read for it, which `relane translate` replays. It is made even
/// if the shader cannot be translated, so it is what a bug report attaches.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn relane_bundle(
    translator: Option<&Translator>,
    shader: Option<&Shader>,
    user_data: *const u8,
    size: usize,
    memory: *const CMemory,
    file: Out<Option<Box<Bytes>>>,
) -> Option<Box<Error>> {
    made(file, || {
        // SAFETY: the pointers are as the header asks.
        let (user_data, mut memory) = unsafe { (list(user_data, size, "`user_data`")?, sized(memory, "the memory")?) };
        let bundle =
            Bundle::record(given(translator, "`translator`")?, given(shader, "`shader`")?, user_data, &mut memory);
        Ok(Bytes(bundle.to_bytes()))
    })
}
