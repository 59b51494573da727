//! Keeps a shim small. It is one program with the gate and the commands, and the kernel maps in
//! the neighbours of every page that it touches, so starting up leaves megabytes resident that
//! relaying never uses. `shim.ld` is the other half: it puts what relaying does use in one place.
#![allow(unsafe_code)]

use std::ffi::{c_int, c_void};

/// Unmaps the code and constants of the program and its libraries. What is needed again comes back
/// from the page cache.
pub fn shed() {
    // SAFETY: the callback ignores its data pointer, and cannot unwind.
    unsafe { libc::dl_iterate_phdr(Some(shed_object), std::ptr::null_mut()) };
}

unsafe extern "C" fn shed_object(
    object: *mut libc::dl_phdr_info,
    _: usize,
    _: *mut c_void,
) -> c_int {
    // SAFETY: the loader passes a description that is valid during this call.
    let object = unsafe { &*object };
    // SAFETY: it names that many headers, in an object that stays loaded during this call.
    let segments =
        unsafe { std::slice::from_raw_parts(object.dlpi_phdr, object.dlpi_phnum.into()) };
    // SAFETY: it takes and returns plain numbers.
    let page = unsafe { libc::sysconf(libc::_SC_PAGESIZE) } as usize;
    for segment in segments {
        if segment.p_type != libc::PT_LOAD || segment.p_flags & libc::PF_W != 0 {
            continue;
        }
        // Whole pages only, as the first and the last may be shared with a segment that is written.
        let start = object.dlpi_addr.wrapping_add(segment.p_vaddr) as usize;
        let end = (start + segment.p_filesz as usize) / page * page;
        let start = start.next_multiple_of(page);
        // SAFETY: nothing writes to this segment, so its pages read the same when they come back.
        unsafe { libc::madvise(start as _, end.saturating_sub(start), libc::MADV_DONTNEED) };
    }
    0
}
