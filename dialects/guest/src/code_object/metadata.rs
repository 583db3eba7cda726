//! The note that lists the kernels and their arguments, in MessagePack.

use crate::container::{Result, corrupt};
use object::read::elf::ProgramHeader;
use object::{LittleEndian as LE, elf};
use serde::Deserialize;

const OWNER: &[u8] = b"AMDGPU";
const NOTE_TYPE: u32 = 32;
/// Far more than the format needs, and far less than would exhaust the stack.
const MOST_DEPTH: usize = 32;

#[derive(Deserialize)]
pub(super) struct Metadata<'a> {
    #[serde(rename = "amdhsa.target", borrow)]
    pub target: Option<&'a str>,
    #[serde(rename = "amdhsa.kernels", default, borrow)]
    pub kernels: Vec<KernelMetadata<'a>>,
}

#[derive(Debug, Deserialize)]
pub(crate) struct KernelMetadata<'a> {
    #[serde(rename = ".name")]
    pub name: &'a str,
    /// That of the kernel's descriptor.
    #[serde(rename = ".symbol")]
    pub(super) symbol: &'a str,
    #[serde(rename = ".args", default, borrow)]
    pub(super) arguments: Vec<Argument<'a>>,
    #[serde(rename = ".kernarg_segment_size")]
    pub(super) argument_bytes: u32,
    #[serde(rename = ".max_flat_workgroup_size")]
    pub(super) max_threads: Option<u32>,
    #[serde(rename = ".reqd_workgroup_size")]
    pub(super) required_block: Option<[u32; 3]>,
}

#[derive(Debug, Deserialize)]
pub(super) struct Argument<'a> {
    #[serde(rename = ".offset")]
    pub offset: u32,
    #[serde(rename = ".size")]
    pub size: u32,
    #[serde(rename = ".value_kind")]
    pub kind: &'a str,
}

impl<'a> Metadata<'a> {
    /// A file that was linked from several objects has a note from each.
    pub fn read(segments: &[elf::ProgramHeader64<LE>], bytes: &'a [u8]) -> Result<Self> {
        let mut all: Option<Self> = None;
        for segment in segments {
            for note in segment.notes(LE, bytes)?.into_iter().flatten() {
                let note = note?;
                if note.name() != OWNER || note.n_type(LE).0 != NOTE_TYPE {
                    continue;
                }
                let mut reader = rmp_serde::Deserializer::from_read_ref(note.desc());
                reader.set_max_depth(MOST_DEPTH);
                let part = Self::deserialize(&mut reader).map_err(|error| corrupt(format!("its metadata: {error}")))?;
                match &mut all {
                    Some(all) => all.kernels.extend(part.kernels),
                    None => all = Some(part),
                }
            }
        }
        all.ok_or_else(|| corrupt("it has no metadata"))
    }
}
