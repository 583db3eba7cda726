//! NumPy's `.npy` files, which hold a launch's buffers.

use anyhow::{Context, Result, ensure};
use npyz::{DType, Endianness, NpyHeader, Order, WriteOptions, WriterBuilder};

/// A buffer's bytes, and how NumPy should see them.
#[derive(Clone, Debug, PartialEq)]
pub struct Array {
    pub dtype: DType,
    pub shape: Vec<u64>,
    pub bytes: Vec<u8>,
}

impl Array {
    pub fn from_npy(mut file: &[u8]) -> Result<Self> {
        let header = NpyHeader::from_reader(&mut file).context("not a .npy file")?;
        let (dtype, shape) = (header.dtype(), header.shape().to_vec());
        ensure!(!dtype.uses_pickled_array(), "it holds Python objects, not numbers");
        ensure!(!is_big_endian(&dtype), "it is big-endian ({}), and GPUs are little-endian", dtype.descr());
        ensure!(
            header.order() == Order::C || shape.iter().filter(|&&extent| extent > 1).count() <= 1,
            "it is in Fortran order; save `ravel(order=\"C\")` or `ravel(order=\"F\")`, whichever the kernel expects"
        );
        let size = dtype.num_bytes().and_then(|item| header.len().checked_mul(item as u64));
        let size = size.context("its shape is too large")?;
        ensure!(file.len() as u64 == size, "its header promises {size} bytes of data, but it has {}", file.len());
        Ok(Self { dtype, shape, bytes: file.to_vec() })
    }

    pub fn to_npy(&self) -> Result<Vec<u8>> {
        let options = WriteOptions::new_header_only().dtype(self.dtype.clone()).shape(&self.shape);
        let mut file = options.writer(Vec::new()).write_header_only()?;
        file.extend_from_slice(&self.bytes);
        Ok(file)
    }
}

fn is_big_endian(dtype: &DType) -> bool {
    match dtype {
        DType::Plain(scalar) => scalar.endianness() == Endianness::Big,
        DType::Array(_, element) => is_big_endian(element),
        DType::Record(fields) => fields.iter().any(|field| is_big_endian(&field.dtype)),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn array(descr: &str) -> Array {
        Array { dtype: DType::Plain(descr.parse().unwrap()), shape: vec![2, 3], bytes: (0..12).collect() }
    }

    fn refusal(file: &[u8]) -> String {
        Array::from_npy(file).unwrap_err().to_string()
    }

    #[test]
    fn type_shape_and_bytes_survive_a_round_trip() {
        assert_eq!(Array::from_npy(&array("<f2").to_npy().unwrap()).unwrap(), array("<f2"));
    }

    #[test]
    fn data_that_a_kernel_would_misread_is_refused() {
        let file = array("<u2").to_npy().unwrap();
        assert_eq!(refusal(&file[..file.len() - 1]), "its header promises 12 bytes of data, but it has 11");
        assert_eq!(refusal(b"1,2,3\n"), "not a .npy file");
        assert!(refusal(&array(">u2").to_npy().unwrap()).contains("big-endian"));

        let mut fortran = file.clone();
        let flag = file.windows(5).position(|word| word == b"False").unwrap();
        fortran[flag..flag + 5].copy_from_slice(b"True ");
        assert!(refusal(&fortran).contains("Fortran order"));
    }
}
