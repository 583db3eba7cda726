//! Tunes the allocator for a process that only translates.

/// glibc grows a thread's heap by a system call for each page, and gives memory back between one kernel and the next.
/// Room that is never touched costs nothing.
#[cfg(all(target_os = "linux", target_env = "gnu"))]
pub fn keep_room() {
    const ROOM: libc::c_int = 32 << 20;
    for parameter in [libc::M_TOP_PAD, libc::M_MMAP_THRESHOLD] {
        // SAFETY: it takes only integers, and refuses any that it does not accept.
        unsafe { libc::mallopt(parameter, ROOM) };
    }
}

#[cfg(not(all(target_os = "linux", target_env = "gnu")))]
pub fn keep_room() {}
