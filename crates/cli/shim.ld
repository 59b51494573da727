/* Puts the code that a shim runs while it relays in one place. The kernel maps in 64 KiB around
   every page that is touched, so a function that lies elsewhere costs each shim that much.
   A pattern that no longer matches costs only memory: `scripts/bench --only memory` shows it. */
SECTIONS {
  .text.shim : {
    *(.text.*8askfirst4shim* .text.*askfirst..shim* .text.*13askfirst_gate4pipe*)
    *(.text.*13askfirst_wire*)
    *(.text.*5bytes5bytes* .text.*5bytes9bytes_mut* .text._ZN*_$LT$bytes..*)
    *(.text.*6memchr*3One* .text.*6memchr10memchr_raw*)
    *(.text.*3mio4poll* .text.*5tokio2io12poll_evented* .text.*5tokio3net4unix*)
    *(.text._ZN*_$LT$tokio..net..unix* .text._ZN*_$LT$tokio..io..util..read_buf*)
    *(.text.*5tokio7runtime2io* .text.*5tokio7runtime4time* .text.*5tokio7runtime6driver*)
    *(.text.*5tokio7runtime6signal* .text.*5tokio7runtime7context* .text.*5tokio7runtime7metrics*)
    *(.text.*9scheduler14current_thread* .text.*9scheduler5defer* .text.*9scheduler6inject*)
    *(.text.*5tokio4util* .text.*5tokio7process3imp*)
    *(.text._R*7___rustc* .text.*4core3str8converts*)
    *(.text.*4core4hash* .text._ZN*_$LT$core..hash..sip* .text.*3std4sync6poison*)
    *(.text._R*3std3sys3pal4unix4time* .text._R*3std4time* .text._R*3std3sys2fs4unix*File*)
    *(.text._R*3std2fs*4File* .text._R*3std2os4unix3net6stream* .text._R*3std2io5error*)
    *(.text.*drop_in_place*askfirst_gate..pipe..* .text.*drop_in_place*core..task..wake..*)
    *(.text.*drop_in_place*std..sync..poison* .text.*drop_in_place*std..io..error*)
    *(.text.*drop_in_place*current_thread* .text.*drop_in_place*askfirst_wire..*)
    *(.text.*9hashbrown3raw* .text.*3std6thread5local* .text.*5alloc7raw_vec* .text.*5alloc4sync*)
    *(.text._ZN*_$LT$alloc..vec..*Drop* .text.*5alloc3vec*into_boxed_slice*)
  }
}
INSERT BEFORE .text;
