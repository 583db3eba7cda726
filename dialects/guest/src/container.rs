//! Files that hold machine code. Their content says which kind they are.

use crate::Program;
use crate::cubin::Cubin;
use object::elf;

/// A parsed file of kernels.
#[derive(Debug)]
pub struct Container<'a> {
    cubin: Cubin<'a>,
}

/// Why a file, or one kernel in it, cannot be loaded.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum ContainerError {
    #[error("not a cubin: {0}")]
    Foreign(String),
    #[error("the file is truncated or corrupt: {0}")]
    Corrupt(String),
    #[error("the architecture {found} is not supported; these are: {}", supported.join(", "))]
    Architecture { found: String, supported: Vec<String> },
    #[error("{0} is not supported")]
    Unsupported(String),
    #[error("the file uses the variable `{0}` and does not define it")]
    Undefined(String),
    #[error("the file has no kernel `{name}`{suggestion}")]
    NoSuchKernel { name: String, suggestion: String },
}

const FAT_BINARY_MAGIC: [u8; 4] = 0xba55_ed50_u32.to_le_bytes();

impl<'a> Container<'a> {
    pub fn parse(bytes: &'a [u8]) -> Result<Self, ContainerError> {
        let foreign = |why: &str| Err(ContainerError::Foreign(why.to_owned()));
        match bytes.first_chunk() {
            Some(&elf::ELFMAG) => Ok(Self { cubin: Cubin::parse(bytes)? }),
            Some(&FAT_BINARY_MAGIC) => foreign("it is a fat binary; `cuobjdump -xelf all` takes the cubins out"),
            _ if bytes.is_empty() => foreign("it is empty"),
            _ => foreign("it does not start as an ELF file does"),
        }
    }

    /// The kernels, in the file's order.
    pub fn kernel_names(&self) -> Vec<&'a str> {
        self.cubin.kernels().map(|(_, symbol)| symbol.name).collect()
    }

    /// A kernel, linked with the functions and data that it refers to.
    pub fn program(&self, name: &str) -> Result<Program, ContainerError> {
        match self.cubin.kernels().find(|(_, symbol)| symbol.name == name) {
            Some((index, _)) => self.cubin.program(index),
            None => Err(ContainerError::NoSuchKernel {
                name: name.to_owned(),
                suggestion: relane_ir::suggestion(name, self.kernel_names()),
            }),
        }
    }
}

impl From<object::Error> for ContainerError {
    fn from(error: object::Error) -> Self {
        Self::Corrupt(error.to_string())
    }
}
