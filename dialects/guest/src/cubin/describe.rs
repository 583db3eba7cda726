//! Makes a kernel's `Program`. Its properties are the `kernel.*` settings that `specs/sass` declares.

use super::attributes::{Attribute, Attributes};
use super::link::{Image, link};
use super::{Cubin, Result, architecture_name, corrupt};
use crate::{ContainerError, Program};
use relane_ir::{Data, Kernel, Term};

const WAVE_SIZE: u32 = 32;
const BANK_BYTES: u64 = 1 << 16;
/// The hardware's limits, which no sound file exceeds.
const MOST_SHARED_BYTES: u64 = 256 << 10;
const MOST_LOCAL_BYTES: u32 = 512 << 10;
/// What the driver gives a call tree whose depth the compiler could not bound.
const DEFAULT_STACK_BYTES: u32 = 1024;
const MOST_BANKS: usize = 32;
/// Each call to a function of the driver's is listed with each name that it may be for.
const MOST_EXTERNAL_NAME_BYTES: usize = 1 << 20;
const MOST_ROUTINE_NAME_BYTES: usize = 64;
const UNBOUNDED: u32 = u32::MAX;

impl Cubin<'_> {
    /// The kernel of this symbol.
    pub fn program(&self, entry: usize) -> Result<Program> {
        let symbol = self.symbol(entry)?;
        let own = symbol.section.filter(|&own| self.sections[own].is_code() && symbol.offset == 0);
        let own = own.ok_or_else(|| corrupt(format!("`{}` does not start a section of code", symbol.name)))?;
        let banks = self.banks(own)?;
        let image = link(self, [own].into_iter().chain(banks.iter().map(|&(_, section)| section)))?;

        let attributes = Attributes::of(self, Some(own))?;
        if attributes.words(Attribute::ClusterSize).iter().any(|&size| size > 1) {
            return Err(ContainerError::Unsupported("a kernel that runs in clusters of workgroups".to_owned()));
        }
        let product = |axes: &[u32; 3]| axes.iter().fold(1, |product: u32, &size| product.saturating_mul(size));
        let required_block = attributes.records(Attribute::RequiredThreads)?.pop();
        let functions = self.functions(&image);
        let mut kernel = Kernel {
            name: symbol.name.to_owned(),
            architecture: architecture_name(self.architecture),
            wave_size: WAVE_SIZE,
            parameters: attributes.parameters()?,
            shared_bytes: self.shared_bytes(own)?,
            local_bytes: self.stack_bytes(entry)?,
            max_threads: attributes.records(Attribute::MaxThreads)?.pop().or(required_block).as_ref().map(product),
            required_block,
            address_taken: self.address_taken(&functions, own, &image),
            functions,
            ..Kernel::default()
        };
        if kernel.max_threads == Some(0) {
            return Err(corrupt("the kernel allows no threads"));
        }
        if let Some([_, range]) = attributes.records(Attribute::ArgumentRange)?.pop() {
            kernel.properties.insert("argument_base".to_owned(), (range & 0xffff).into());
        }
        let banks = banks.iter().map(|&(number, section)| self.bank_property(number, section, &image));
        kernel.properties.insert("banks".to_owned(), Term::list(banks));
        let routines = self.routines(&image);
        kernel.properties.extend((!routines.is_empty()).then(|| ("routines".to_owned(), Term::list(routines))));
        self.describe_instructions(&image, &mut kernel)?;
        kernel.data = Data { bytes: image.data.into(), pointers: image.pointers };
        Ok(Program { kernel, code: image.code.into(), own_bytes: self.sections[own].bytes.len() })
    }

    /// The number and section of each constant bank that a kernel sees. Bank 0 is the driver's to fill.
    fn banks(&self, own: usize) -> Result<Vec<(u8, usize)>> {
        let visible = self.sections.iter().enumerate().filter(|(_, section)| section.owner.is_none_or(|o| o == own));
        let banks = visible.filter_map(|(index, section)| Some((section.bank().filter(|&bank| bank != 0)?, index)));
        if banks.clone().count() > MOST_BANKS {
            return Err(corrupt(format!("the kernel has more than {MOST_BANKS} constant banks")));
        }
        let checked = banks.map(|(bank, index)| match self.sections[index].size {
            0..=BANK_BYTES => Ok((bank, index)),
            size => Err(corrupt(format!("constant bank {bank} has {size} bytes"))),
        });
        checked.collect()
    }

    /// `(number, start in the data, size, words)`. A bank that the host can write, or that holds pointers, has no
    /// words.
    fn bank_property(&self, number: u8, index: usize, image: &Image) -> Term {
        let section = &self.sections[index];
        let (start, size) = (image.starts[&index], (section.size as u32).next_multiple_of(16));
        let has_pointers = image.pointers.iter().any(|pointer| (start..start + size).contains(pointer));
        let known = if section.owner.is_none() || has_pointers { 0 } else { size as usize };
        let words = image.data[start as usize..][..known].as_chunks().0.iter();
        let words = Term::list(words.map(|&word| u32::from_le_bytes(word).into()));
        Term::list([u32::from(number).into(), start.into(), size.into(), words])
    }

    /// From sm_90 on this includes the first KiB, which the system reserves.
    fn shared_bytes(&self, own: usize) -> Result<u32> {
        match self.section(".nv.shared.", Some(own)).map_or(0, |section| section.size) {
            size @ 0..=MOST_SHARED_BYTES => Ok(size as u32),
            size => Err(corrupt(format!("the kernel declares {size} bytes of shared memory"))),
        }
    }

    fn stack_bytes(&self, entry: usize) -> Result<u32> {
        let sizes = Attributes::of(self, None)?.records(Attribute::StackSize)?;
        match sizes.iter().find(|[symbol, _]| *symbol as usize == entry).map_or(UNBOUNDED, |[_, size]| *size) {
            UNBOUNDED => Ok(DEFAULT_STACK_BYTES),
            size @ 0..=MOST_LOCAL_BYTES => Ok(size.next_multiple_of(16)),
            size => Err(corrupt(format!("the kernel declares {size} bytes of local memory"))),
        }
    }

    /// Each that is not a kernel, with its name.
    fn function_symbols(&self, image: &Image) -> impl Iterator<Item = (u32, &str)> {
        let symbols = self.symbols.iter().filter(|symbol| symbol.is_function && !symbol.is_kernel);
        symbols.filter_map(|symbol| {
            let section = &self.sections[symbol.section?];
            let start = image.starts.get(&symbol.section?)?;
            (section.is_code() && symbol.offset < section.size).then(|| (start + symbol.offset as u32, symbol.name))
        })
    }

    /// The copy of a routine in a kernel's own section has a prefix that ends in `$`.
    fn routines(&self, image: &Image) -> Vec<Term> {
        let routine = |(start, name): (u32, &str)| {
            let name = name.rsplit('$').next()?.strip_prefix("__").filter(|name| name.starts_with("cuda_"))?;
            (name.len() <= MOST_ROUTINE_NAME_BYTES).then(|| Term::list([start.into(), Term::Text(name.into())]))
        };
        self.function_symbols(image).filter_map(routine).collect()
    }

    fn functions(&self, image: &Image) -> Vec<u32> {
        let mut starts = Vec::from_iter(self.function_symbols(image).map(|(start, _)| start));
        starts.sort_unstable();
        starts.dedup();
        starts
    }

    /// The address of a function in the kernel's own section needs no relocation, so any number in the data or in an
    /// immediate that equals it must count.
    fn address_taken(&self, functions: &[u32], own: usize, image: &Image) -> Vec<u32> {
        let code = self.sections[own].bytes;
        let inner = &functions[..functions.partition_point(|&start| (start as usize) < code.len())];
        let mut taken = image.taken_addresses.clone();
        if !inner.is_empty() {
            let data = image.starts.keys().map(|&index| &self.sections[index]).filter(|section| !section.is_code());
            let stored = data.flat_map(|section| section.bytes.as_chunks().0).map(|&word| u64::from_le_bytes(word));
            let immediates = code.as_chunks().0.iter().map(|&bits| (u128::from_le_bytes(bits) >> 32) as u32);
            let numbers = stored.filter_map(|number| number.try_into().ok()).chain(immediates);
            taken.extend(numbers.filter(|number| inner.binary_search(number).is_ok()));
        }
        functions.iter().copied().filter(|start| taken.contains(start)).collect()
    }

    /// Adds what the file says of single instructions.
    fn describe_instructions(&self, image: &Image, kernel: &mut Kernel) -> Result<()> {
        let mut cooperative = Vec::new();
        let (mut external_calls, mut name_bytes) = (Vec::new(), 0);
        let mut add_call = |call: u32, name: &str| {
            name_bytes += name.len() + 1;
            external_calls.push(Term::list([call.into(), Term::Text(name.into())]));
            if name_bytes > MOST_EXTERNAL_NAME_BYTES { Err(corrupt("it has too many external calls")) } else { Ok(()) }
        };
        image.external_calls.iter().try_for_each(|(&call, name)| add_call(call, name))?;
        for (&index, &start) in image.starts.iter().filter(|(index, _)| self.sections[**index].is_code()) {
            let attributes = Attributes::of(self, Some(index))?;
            let address = |offset: u32| start.wrapping_add(offset);
            cooperative.extend(attributes.words(Attribute::CooperativeOffsets).into_iter().map(address));
            for (branch, targets) in attributes.indirect_targets()? {
                kernel.indirect_targets.insert(address(branch), targets.into_iter().map(address).collect());
            }
            // A call through a register does not say which of the externals it is for.
            let externals = attributes.words(Attribute::Externals);
            let calls = attributes.words(Attribute::ExternalCallOffsets).into_iter().map(address);
            for call in calls.filter(|call| !image.external_calls.contains_key(call)) {
                for &external in &externals {
                    add_call(call, self.symbol(external as usize)?.name)?;
                }
            }
        }
        let addresses = |addresses: &[u32]| Term::list(addresses.iter().map(|&address| address.into()));
        let properties = [
            ("cooperative", addresses(&cooperative)),
            ("data_lows", addresses(&image.data_lows)),
            ("data_highs", addresses(&image.data_highs)),
            ("external_calls", Term::list(external_calls)),
        ];
        kernel.properties.extend(properties.map(|(name, value)| (name.to_owned(), value)));
        Ok(())
    }
}
