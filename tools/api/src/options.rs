//! What a translator translates for.

use crate::{Error, Result};
use relane_ir::suggestion;
use relane_lang::{Relaxations, Spec};
use relane_specs::Profile;
use serde::{Deserialize, Serialize};
use std::path::PathBuf;

/// The language of a module.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
#[repr(u32)]
pub enum Target {
    /// For Vulkan 1.2 or later.
    #[default]
    Spirv = 0,
    /// For Metal 3.1 or later.
    Msl = 1,
}

/// What translation may give up.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
#[repr(u32)]
pub enum Accuracy {
    /// NaN payloads and signs, `f32` denormals, and the order and rounding of a matrix multiply's sums.
    #[default]
    Default = 0,
    /// Nothing.
    Exact = 1,
    /// Also signed zeros, contraction, and results for infinities and NaNs.
    Fast = 2,
}

/// The defaults give portable SPIR-V, with no cache.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Options {
    pub(crate) host: Host,
    pub(crate) cache: Option<PathBuf>,
    pub(crate) most_ops: Option<u32>,
}

/// The options that a module depends on. Bundles store it.
#[doc(hidden)]
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Host {
    pub target: Target,
    /// A built-in one's name, or TOML.
    pub profile: Option<String>,
    pub accuracy: Accuracy,
    pub allowed: Vec<String>,
    /// Of a compute or vertex module, and of a pixel module.
    pub sets: [u32; 2],
    pub first_binding: u16,
}

impl Options {
    /// The language of the modules.
    pub fn target(mut self, target: Target) -> Self {
        self.host.target = target;
        self
    }

    /// The host: a built-in profile's name, or the text of a profile such as `relane probe` writes. The default is
    /// `portable`, and `apple` for MSL.
    pub fn profile(mut self, name_or_text: impl Into<String>) -> Self {
        self.host.profile = Some(name_or_text.into());
        self
    }

    /// A preset of what translation may give up.
    pub fn accuracy(mut self, accuracy: Accuracy) -> Self {
        self.host.accuracy = accuracy;
        self
    }

    /// One more relaxation, such as `nan_payloads`.
    pub fn allow(mut self, relaxation: impl Into<String>) -> Self {
        self.host.allowed.push(relaxation.into());
        self
    }

    /// Where SPIR-V has its images and samplers: in `set`, or in a pixel module in `pixel_set`, from `first_binding` on.
    /// All are 0 by default.
    pub fn bindings(mut self, set: u32, pixel_set: u32, first_binding: u16) -> Self {
        (self.host.sets, self.host.first_binding) = ([set, pixel_set], first_binding);
        self
    }

    /// Refuses a shader that grows to more ops than this, at up to 550 bytes for each. The default is 1,048,576.
    pub fn most_ops(mut self, ops: u32) -> Self {
        self.most_ops = Some(ops);
        self
    }

    /// Keeps plans and modules in a folder, which any number of processes and releases may share.
    pub fn cache(mut self, folder: impl Into<PathBuf>) -> Self {
        self.cache = Some(folder.into());
        self
    }
}

impl Host {
    /// As it is given, before the target's language limits it.
    pub fn profile(&self, spec: &Spec) -> Result<Profile> {
        let given = self.profile.as_deref().unwrap_or(if self.target == Target::Msl { "apple" } else { "portable" });
        if given.contains('=') {
            let parsed = Profile::parse(given.trim_start_matches('\u{feff}'), spec);
            return parsed.map_err(|error| Error::argument(format!("the profile: {error}")));
        }
        Profile::builtin(given).ok_or_else(|| unknown(given, "built-in profile", Profile::builtin_names().collect()))
    }

    pub fn relaxations(&self, spec: &Spec) -> Result<Relaxations> {
        let preset = match self.accuracy {
            Accuracy::Exact => relane_specs::Accuracy::Exact,
            Accuracy::Default => relane_specs::Accuracy::Default,
            Accuracy::Fast => relane_specs::Accuracy::Fast,
        };
        self.allowed.iter().try_fold(preset.relaxations(spec), |allowed, name| {
            let named = Relaxations::named(spec, name);
            Ok(allowed | named.ok_or_else(|| unknown(name, "relaxation", Relaxations::known(spec).collect()))?)
        })
    }
}

pub(crate) fn unknown(name: &str, what: &str, known: Vec<&str>) -> Error {
    Error::argument(format!("`{name}` is not a {what} ({}){}", known.join(", "), suggestion(name, known.clone())))
}
