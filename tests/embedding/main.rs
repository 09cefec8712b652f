//! The library, as a host uses it.

mod pool;
mod script;
mod values;

use weft::{Pool, PoolBuilder, Runtime};

fn tasks(runtime: &Runtime) -> PoolBuilder<'_> {
    runtime.pool("tests/fixtures/embedding/tasks.mjs")
}

fn one_worker() -> Pool {
    tasks(&Runtime::new()).size(1).start().unwrap()
}

/// Asserts that `result` is an error of this form, and returns its text.
#[macro_export]
macro_rules! fails {
    ($result:expr, $pattern:pat $(if $guard:expr)?) => {
        match $result {
            Err(error) => {
                assert!(matches!(&error, $pattern $(if $guard)?), "{error:?}");
                error.to_string()
            }
            Ok(value) => panic!("succeeded with {value:?}"),
        }
    };
}
