//! A job such as hosts keep their servers in: none may leave it, and all end when it is closed.
#![allow(unsafe_code)]

use std::os::windows::io::{AsRawHandle as _, FromRawHandle as _, OwnedHandle};
use std::process::Child;
use std::ptr::null;

use windows_sys::Win32::System::JobObjects::{
    AssignProcessToJobObject, CreateJobObjectW, JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE,
    JOBOBJECT_EXTENDED_LIMIT_INFORMATION, JobObjectExtendedLimitInformation,
    SetInformationJobObject,
};

pub fn killing_on_close(process: &Child) -> OwnedHandle {
    let mut limits = JOBOBJECT_EXTENDED_LIMIT_INFORMATION::default();
    limits.BasicLimitInformation.LimitFlags = JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE;
    let (kind, size) = (JobObjectExtendedLimitInformation, size_of_val(&limits) as u32);
    // SAFETY: `limits` outlives its call, and the job's handle is checked before it is owned.
    unsafe {
        let job = CreateJobObjectW(null(), null());
        assert_ne!(SetInformationJobObject(job, kind, (&raw const limits).cast(), size), 0);
        assert_ne!(AssignProcessToJobObject(job, process.as_raw_handle()), 0);
        OwnedHandle::from_raw_handle(job)
    }
}
