//! Launch files: which kernel runs, on what grid, with which arguments.

mod element;
mod parse;
#[cfg(test)]
mod tests;

use crate::files;
use crate::npy::Array;
use anyhow::{Context, Result, ensure};
use element::{Element, Interval};
use relane_ir::{Kernel, LaunchShape, MAX_THREADS};
use std::path::{Path, PathBuf};

// What NVIDIA's driver lets a launch ask for. Compiled code relies on these bounds.
const MAX_GRID: [u32; 3] = [i32::MAX as u32, 65535, 65535];
const MAX_BLOCK: [u32; 3] = [1024, 1024, 64];

/// The most shared memory that a workgroup can have on a guest.
fn max_shared_bytes(architecture: &str) -> u64 {
    let kibibytes = match architecture {
        "sm_86" | "sm_89" => 99,
        "sm_80" | "sm_87" => 163,
        _ => 228,
    };
    kibibytes << 10
}

#[derive(Debug)]
pub struct Launch {
    path: PathBuf,
    pub kernel: Option<String>,
    pub grid: [u32; 3],
    pub shape: LaunchShape,
    arguments: Vec<Argument>,
}

#[derive(Debug)]
struct Argument {
    name: String,
    value: Value,
}

#[derive(Debug, PartialEq)]
enum Value {
    /// A scalar or a struct.
    Bytes(Vec<u8>),
    /// A buffer from a `.npy` file.
    File(PathBuf),
    /// A buffer of zeros or of random values.
    Fresh { element: Element, count: u64, random: Option<Interval> },
}

/// A buffer argument with its contents.
pub struct Buffer {
    pub name: String,
    pub array: Array,
}

impl Launch {
    /// Reads the launch, but not yet the files that it names.
    pub fn load(path: &Path) -> Result<Self> {
        parse::launch(&files::read_text(path)?, path).with_context(|| path.display().to_string())
    }

    /// Checks that the kernel can be launched in this way, and specialises it.
    pub fn apply(&self, kernel: &mut Kernel) -> Result<()> {
        self.check_sizes(kernel)
            .and_then(|()| self.check_arguments(kernel))
            .with_context(|| format!("{} does not fit the kernel `{}`", self.path.display(), kernel.name))?;
        kernel.shape = Some(self.shape);
        Ok(())
    }

    fn check_sizes(&self, kernel: &Kernel) -> Result<()> {
        let LaunchShape { block, dynamic_shared_bytes } = self.shape;
        for (key, sizes, limits) in [("grid", self.grid, MAX_GRID), ("block", block, MAX_BLOCK)] {
            let within = sizes.iter().zip(&limits).all(|(size, limit)| size <= limit);
            ensure!(within, "`{key}` is {sizes:?}, and can be at most {limits:?}");
        }
        let (threads, most) = (self.shape.threads(), kernel.max_threads.unwrap_or(MAX_THREADS).min(MAX_THREADS));
        ensure!(threads <= most, "`block` has {threads} threads, and the kernel allows at most {most}");
        if let Some(required) = kernel.required_block {
            ensure!(block == required, "`block` is {block:?}, and the kernel was compiled for {required:?}");
        }
        let (declared, limit) = (kernel.shared_bytes, max_shared_bytes(&kernel.architecture));
        ensure!(
            u64::from(declared) + u64::from(dynamic_shared_bytes) <= limit,
            "`shared_bytes` adds {dynamic_shared_bytes} bytes of shared memory to the kernel's {declared}, \
             and {} has at most {limit}",
            kernel.architecture
        );
        Ok(())
    }

    fn check_arguments(&self, kernel: &Kernel) -> Result<()> {
        let sizes: Vec<_> = kernel.parameters.iter().map(|parameter| parameter.size as usize).collect();
        let (given, wanted) = (self.arguments.len(), sizes.len());
        ensure!(given == wanted, "it has {given} arguments, and the kernel takes {wanted}, of {sizes:?} bytes");
        for (Argument { name, value }, wanted) in self.arguments.iter().zip(sizes) {
            let (given, what) = match value {
                Value::Bytes(bytes) => (bytes.len(), "a value"),
                _ => (size_of::<u64>(), "a buffer, so an address"),
            };
            ensure!(given == wanted, "`{name}` is {what} of {given} bytes, and the kernel takes {wanted} bytes there");
        }
        Ok(())
    }

    /// Reads or makes each buffer, in the order of the arguments.
    pub fn buffers(&self) -> Result<Vec<Buffer>> {
        let mut buffers = Vec::new();
        for (position, Argument { name, value }) in self.arguments.iter().enumerate() {
            let array = match value {
                Value::Bytes(_) => continue,
                Value::File(path) => {
                    Array::from_npy(&files::read(path)?).with_context(|| path.display().to_string())?
                }
                Value::Fresh { element, count, random } => {
                    let mut bytes = vec![0; usize::try_from(count * element.size as u64)?];
                    if let Some(interval) = random {
                        element.fill(&mut bytes, interval, position as u64);
                    }
                    Array { dtype: element.dtype(), shape: vec![*count], bytes }
                }
            };
            buffers.push(Buffer { name: name.clone(), array });
        }
        Ok(buffers)
    }

    /// The argument bytes for a kernel that passed `apply`, given where each of the `buffers` lies.
    pub fn argument_bytes(&self, kernel: &Kernel, addresses: &[u64]) -> Vec<u8> {
        let mut bytes = vec![0; kernel.argument_bytes() as usize];
        let mut addresses = addresses.iter();
        for (argument, parameter) in self.arguments.iter().zip(&kernel.parameters) {
            let place = &mut bytes[parameter.offset as usize..][..parameter.size as usize];
            match &argument.value {
                Value::Bytes(value) => place.copy_from_slice(value),
                _ => place.copy_from_slice(&addresses.next().expect("each buffer has an address").to_le_bytes()),
            }
        }
        bytes
    }
}
