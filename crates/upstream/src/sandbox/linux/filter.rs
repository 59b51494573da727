//! The seccomp filter, which refuses to make Unix sockets.
//!
//! Mounts cannot keep a server from the session bus or the gate: a socket in a read-only folder
//! still takes connections, and an abstract one has no file at all.

/// `AUDIT_ARCH_*`, for the processors whose system calls this was written for.
const ARCHITECTURE: Option<u32> = if cfg!(target_arch = "x86_64") {
    Some(0xc000_003e)
} else if cfg!(target_arch = "aarch64") {
    Some(0xc000_00b7)
} else {
    None
};
/// The x32 calls, which are the same calls under other numbers.
const OTHER_NUMBERS: u32 = 0x4000_0000;
/// Offsets in `struct seccomp_data`.
const NUMBER: u32 = 0;
const ARCH: u32 = 4;
const FIRST_ARGUMENT: u32 = 16;

/// As an array of `struct sock_filter`.
pub fn program() -> Option<Vec<u8>> {
    use libc::{BPF_ABS, BPF_JEQ, BPF_JGE, BPF_JMP, BPF_LD, BPF_RET, BPF_W};
    let load = |offset| (BPF_LD | BPF_W | BPF_ABS, 0, 0, offset);
    // `yes` and `no` count the steps to skip.
    let jump = |test, value, yes, no| (BPF_JMP | test, yes, no, value);
    let steps: [(u32, u8, u8, u32); 10] = [
        load(ARCH),
        jump(BPF_JEQ, ARCHITECTURE?, 0, 7),
        load(NUMBER),
        jump(BPF_JGE, OTHER_NUMBERS, 5, 0),
        // A ring can make sockets without the system call.
        jump(BPF_JEQ, libc::SYS_io_uring_setup as u32, 4, 0),
        jump(BPF_JEQ, libc::SYS_socket as u32, 0, 2),
        load(FIRST_ARGUMENT),
        jump(BPF_JEQ, libc::AF_UNIX as u32, 1, 0),
        (BPF_RET, 0, 0, libc::SECCOMP_RET_ALLOW),
        (BPF_RET, 0, 0, libc::SECCOMP_RET_ERRNO | libc::EACCES as u32),
    ];
    let encode = |(code, yes, no, value): (u32, u8, u8, u32)| {
        [&(code as u16).to_ne_bytes()[..], &[yes, no], &value.to_ne_bytes()].concat()
    };
    Some(steps.into_iter().flat_map(encode).collect())
}
