//! Bytecode shared by all threads, so that only the first to load a source has to parse it.

use std::hash::{BuildHasher, Hash, RandomState};
use std::sync::{Arc, LazyLock, Mutex, PoisonError};

use deno_core::v8::{self, script_compiler::CompileOptions};
use rustc_hash::FxHashMap;

/// Past this many bytes, the cache starts again from empty.
const CAPACITY: usize = 256 << 20;

#[derive(Default)]
struct Cache {
    code: FxHashMap<Key, Arc<[u8]>>,
    bytes: usize,
}

static CACHE: LazyLock<Mutex<Cache>> = LazyLock::new(Mutex::default);

/// Names a source. V8 checks only that cached code is for a source of the same length.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Key(u64);

impl Key {
    /// `identity` must cover everything that the code depends on.
    pub fn of(identity: impl Hash) -> Self {
        static HASHER: LazyLock<RandomState> = LazyLock::new(RandomState::new);
        Self(HASHER.hash_one(identity))
    }
}

/// Calls `compile` on `text`, with the code cached under `key` if there is any. Also says whether
/// there was: if not, consider [`store`].
pub fn compile<T>(
    key: Key,
    text: v8::Local<v8::String>,
    origin: &v8::ScriptOrigin,
    compile: impl FnOnce(&mut v8::script_compiler::Source, CompileOptions) -> Option<T>,
) -> Option<(T, bool)> {
    use v8::script_compiler::{CachedData, Source};
    let code = CACHE.lock().unwrap_or_else(PoisonError::into_inner).code.get(&key).cloned();
    let compiled = match &code {
        Some(code) => compile(
            &mut Source::new_with_cached_data(text, Some(origin), CachedData::new(code)),
            CompileOptions::ConsumeCodeCache,
        ),
        None => compile(&mut Source::new(text, Some(origin)), CompileOptions::NoCompileOptions),
    };
    Some((compiled?, code.is_some()))
}

pub fn store(key: Key, code: &[u8]) {
    let mut cache = CACHE.lock().unwrap_or_else(PoisonError::into_inner);
    cache.bytes += code.len();
    if cache.bytes > CAPACITY {
        *cache = Cache { code: FxHashMap::default(), bytes: code.len() };
    }
    cache.code.insert(key, code.into());
}
