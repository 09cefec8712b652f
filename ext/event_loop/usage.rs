//! What a thread has used.

use deno_core::{ToV8, v8};
use nix::sys::resource::{UsageWho, getrusage};
use nix::sys::time::TimeValLike;

#[derive(ToV8)]
pub struct Usage {
    /// Microseconds of CPU time.
    user: f64,
    system: f64,
    /// As `v8.getHeapStatistics()` names them.
    heap: Vec<(&'static str, f64)>,
}

impl Usage {
    /// Call this on the isolate's thread.
    pub fn of(isolate: &mut v8::Isolate) -> Self {
        let cpu = getrusage(UsageWho::RUSAGE_THREAD).map(|usage| [usage.user_time(), usage.system_time()]);
        let [user, system] = cpu.map_or([0.0; 2], |times| times.map(|time| time.num_microseconds() as f64));
        let heap = isolate.get_heap_statistics();
        macro_rules! named {
            ($($name:ident),+) => { vec![$((stringify!($name), heap.$name() as u64 as f64)),+] };
        }
        let heap = named![
            total_heap_size,
            total_heap_size_executable,
            total_physical_size,
            total_available_size,
            used_heap_size,
            heap_size_limit,
            malloced_memory,
            peak_malloced_memory,
            does_zap_garbage,
            number_of_native_contexts,
            number_of_detached_contexts,
            total_global_handles_size,
            used_global_handles_size,
            external_memory,
            total_allocated_bytes
        ];
        Self { user, system, heap }
    }
}
