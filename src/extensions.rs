//! The parts of the runtime. The build script uses this file too, as the snapshot must match.

use deno_core::Extension;

pub fn all() -> Vec<Extension> {
    vec![
        weft_base::weft_base::init(),
        weft_event_loop::weft_event_loop::init(),
        weft_clone::weft_clone::init(),
        weft_workers::weft_workers::init(),
        weft_parallel::weft_parallel::init(),
        weft_loader::weft_loader::init(),
        weft_web::weft_web::init(),
        weft_node::weft_node::init(),
        weft_host::weft_host::init(),
    ]
}
