//! Bytecode shared by all threads, so that only the first to load a source has to parse it.
//!
//! V8 compiles a function at its first call, so what is stored at first has little of the code that runs.
//! Once a source proves to be reused, the thread that reuses it stores it again as it ends.

use std::hash::{BuildHasher, Hash, RandomState};
use std::sync::{Arc, LazyLock, Mutex, PoisonError};

use deno_core::v8::{self, script_compiler::CompileOptions};
use rustc_hash::FxHashMap;

/// Past this many bytes, the cache starts again from empty.
const CAPACITY: usize = 256 << 20;

#[derive(Default)]
struct Cache {
    code: FxHashMap<Key, Entry>,
    bytes: usize,
}

struct Entry {
    code: Arc<[u8]>,
    is_reused: bool,
}

/// A compiled source, whose code can be serialized.
pub enum Unit {
    Function(v8::Global<v8::Function>),
    Module(v8::Global<v8::UnboundModuleScript>),
}

/// The sources that this thread was the first to reuse.
#[derive(Default)]
struct Reused(Vec<(Key, Unit)>);

/// Whether a source's code came from the cache.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Lookup {
    Miss,
    FirstHit,
    Hit,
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

/// Calls `compile` on `text`, with the code cached under `key` if there is any. Pass the lookup on to [`keep`].
pub fn compile<T>(
    key: Key,
    text: v8::Local<v8::String>,
    origin: &v8::ScriptOrigin,
    compile: impl FnOnce(&mut v8::script_compiler::Source, CompileOptions) -> Option<T>,
) -> Option<(T, Lookup)> {
    use v8::script_compiler::{CachedData, Source};
    let reuse = |entry: &mut Entry| (entry.code.clone(), std::mem::replace(&mut entry.is_reused, true));
    let found = CACHE.lock().unwrap_or_else(PoisonError::into_inner).code.get_mut(&key).map(reuse);
    let Some((code, was_reused)) = found else {
        return Some((compile(&mut Source::new(text, Some(origin)), CompileOptions::NoCompileOptions)?, Lookup::Miss));
    };
    let source = &mut Source::new_with_cached_data(text, Some(origin), CachedData::new(&code));
    Some((compile(source, CompileOptions::ConsumeCodeCache)?, if was_reused { Lookup::Hit } else { Lookup::FirstHit }))
}

/// Stores the code of what [`compile`] gave, now or as the thread ends, if that is needed.
pub fn keep(scope: &mut v8::PinScope, key: Key, lookup: Lookup, unit: impl FnOnce(&v8::PinScope) -> Unit) {
    match lookup {
        Lookup::Miss => store(scope, key, &unit(scope), false),
        Lookup::FirstHit => {
            let unit = unit(scope);
            let mut reused = scope.remove_slot::<Reused>().unwrap_or_default();
            reused.0.push((key, unit));
            scope.set_slot(reused);
        }
        Lookup::Hit => {}
    }
}

/// For a thread that has run its last JavaScript.
pub fn store_reused(scope: &mut v8::PinScope) {
    let Reused(units) = scope.remove_slot().unwrap_or_default();
    units.iter().for_each(|(key, unit)| store(scope, *key, unit, true));
}

fn store(scope: &v8::PinScope, key: Key, unit: &Unit, is_reused: bool) {
    let code = match unit {
        Unit::Function(function) => v8::Local::new(scope, function).create_code_cache(),
        Unit::Module(module) => v8::Local::new(scope, module).create_code_cache(),
    };
    let Some(code) = code else { return };
    let mut cache = CACHE.lock().unwrap_or_else(PoisonError::into_inner);
    cache.bytes += code.len();
    if cache.bytes > CAPACITY {
        *cache = Cache { code: FxHashMap::default(), bytes: code.len() };
    }
    cache.code.insert(key, Entry { code: code[..].into(), is_reused });
}
