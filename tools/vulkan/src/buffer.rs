//! Buffers in the device's own memory, which the host reaches through copies.

use crate::owned::Owned;
use crate::{Device, Error, Result, failed};
use ash::vk::{self, BufferUsageFlags as Usage, MemoryPropertyFlags as Memory};
use std::slice;

/// Guest code counts on the alignment that its own allocator gives.
const ALIGNMENT: u64 = 256;
/// Zeros after the contents, for a host that reads the whole word around a narrow access.
const PADDING: u64 = 256;

/// Memory that a kernel reaches by address.
pub struct Buffer<'d> {
    allocation: Allocation<'d>,
    /// Where the contents start within the allocation.
    offset: u64,
    address: u64,
    size: u64,
}

struct Allocation<'d> {
    buffer: Owned<'d, vk::Buffer>,
    memory: Owned<'d, vk::DeviceMemory>,
}

impl Device {
    pub fn upload(&self, bytes: &[u8]) -> Result<Buffer<'_>> {
        let buffer = self.zeroed(bytes.len() as u64)?;
        buffer.write(bytes)?;
        Ok(buffer)
    }

    pub(crate) fn zeroed(&self, size: u64) -> Result<Buffer<'_>> {
        let usage = Usage::SHADER_DEVICE_ADDRESS | Usage::STORAGE_BUFFER;
        let whole = size.saturating_add(ALIGNMENT + PADDING);
        let allocation = self.allocate(whole, usage, Memory::empty(), Memory::DEVICE_LOCAL)?;
        let handle = allocation.buffer.handle;
        // SAFETY: the buffer is bound, and it and its memory were made to have an address.
        let start =
            unsafe { self.raw.get_buffer_device_address(&vk::BufferDeviceAddressInfo::default().buffer(handle)) };
        // SAFETY: the commands are recording, and the buffer can be a transfer's destination.
        self.submit(|commands| unsafe { self.raw.cmd_fill_buffer(commands, handle, 0, vk::WHOLE_SIZE, 0) })?;
        let address = start.next_multiple_of(ALIGNMENT);
        Ok(Buffer { allocation, offset: address - start, address, size })
    }

    fn allocate(&self, size: u64, usage: Usage, needed: Memory, preferred: Memory) -> Result<Allocation<'_>> {
        let heaps = self.adapter.memory.memory_heaps_as_slice();
        self.check_limit("a buffer's size", size, heaps.iter().map(|heap| heap.size).max().unwrap_or(0))?;
        let info = vk::BufferCreateInfo::default().size(size).usage(usage | Usage::TRANSFER_SRC | Usage::TRANSFER_DST);
        // SAFETY: no caller asks for a size of zero.
        let buffer = self.own(unsafe { self.raw.create_buffer(&info, None) }.map_err(failed("vkCreateBuffer"))?);
        // SAFETY: the buffer was just made on this device.
        let requirements = unsafe { self.raw.get_buffer_memory_requirements(buffer.handle) };

        let types = self.adapter.memory.memory_types_as_slice();
        let find = |flags| {
            let fits = |&index: &usize| requirements.memory_type_bits >> index & 1 != 0;
            (0..types.len()).filter(fits).find(|&index| types[index].property_flags.contains(flags))
        };
        let index = find(needed | preferred).or_else(|| find(needed));
        let index =
            index.ok_or(Error::Call { call: "vkAllocateMemory", code: vk::Result::ERROR_FEATURE_NOT_PRESENT })?;
        let mut flags = vk::MemoryAllocateFlagsInfo::default().flags(vk::MemoryAllocateFlags::DEVICE_ADDRESS);
        let info = vk::MemoryAllocateInfo::default()
            .allocation_size(requirements.size)
            .memory_type_index(index as u32)
            .push_next(&mut flags);
        // SAFETY: the device has this memory type, and buffer addresses are enabled.
        let memory = self.own(unsafe { self.raw.allocate_memory(&info, None) }.map_err(failed("vkAllocateMemory"))?);
        // SAFETY: the memory meets the buffer's requirements, and neither is bound yet.
        unsafe { self.raw.bind_buffer_memory(buffer.handle, memory.handle, 0) }
            .map_err(failed("vkBindBufferMemory"))?;
        Ok(Allocation { buffer, memory })
    }
}

impl Buffer<'_> {
    pub fn address(&self) -> u64 {
        self.address
    }

    pub fn download(&self) -> Result<Vec<u8>> {
        if self.size == 0 {
            return Ok(Vec::new());
        }
        let (staging, mapped) = self.staging()?;
        self.copy(&self.allocation, self.offset, &staging, 0)?;
        // SAFETY: the copy has filled `size` bytes of the mapping, which lasts as long as `staging`.
        Ok(unsafe { slice::from_raw_parts(mapped, self.size as usize) }.to_vec())
    }

    /// Replaces the contents by as many bytes.
    pub(crate) fn write(&self, bytes: &[u8]) -> Result<()> {
        assert_eq!(bytes.len() as u64, self.size);
        if self.size == 0 {
            return Ok(());
        }
        let (staging, mapped) = self.staging()?;
        // SAFETY: the mapping is new, has `size` bytes, and lasts as long as `staging`.
        unsafe { mapped.copy_from_nonoverlapping(bytes.as_ptr(), bytes.len()) };
        self.copy(&staging, 0, &self.allocation, self.offset)
    }

    /// Memory of the contents' size, and where the host sees it.
    fn staging(&self) -> Result<(Allocation<'_>, *mut u8)> {
        let device = self.allocation.buffer.device;
        let visible = Memory::HOST_VISIBLE | Memory::HOST_COHERENT;
        let staging = device.allocate(self.size, Usage::empty(), visible, Memory::HOST_CACHED)?;
        // SAFETY: the memory is visible to the host and not mapped yet. Freeing it unmaps it.
        let mapped = unsafe { device.raw.map_memory(staging.memory.handle, 0, self.size, vk::MemoryMapFlags::empty()) };
        Ok((staging, mapped.map_err(failed("vkMapMemory"))?.cast()))
    }

    fn copy(&self, from: &Allocation, src_offset: u64, to: &Allocation, dst_offset: u64) -> Result<()> {
        let (device, region) = (from.buffer.device, vk::BufferCopy { src_offset, dst_offset, size: self.size });
        // SAFETY: the commands are recording, and both buffers have `size` bytes from their offsets.
        device.submit(|commands| unsafe {
            device.raw.cmd_copy_buffer(commands, from.buffer.handle, to.buffer.handle, &[region]);
        })
    }
}
