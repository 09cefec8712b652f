//! Lists of keys that recur, which messages name by number.
//!
//! The table belongs to the process and only grows, so any thread can decode any message, whoever sent
//! it. Once it is full, the objects of further shapes carry their keys with them.

use std::sync::{Arc, LazyLock, Mutex, MutexGuard, PoisonError};

use deno_core::{op2, v8};
use rustc_hash::FxHashMap;

use crate::heap::{Chars, Fields, Object};

/// V8 keeps the properties of a larger object literal in a dictionary.
const MAX_KEYS: usize = 127;
const MAX_KEY_LENGTH: usize = 256;
/// The table's limit, in bytes.
const CAPACITY: usize = 8 << 20;
/// How many objects of a hidden class are sent with their keys before it gets a shape.
const RECURRENCES: u32 = 4;
const MAX_CLASSES: usize = 1 << 13;
const RECENT: usize = 128;
const NO_CLASS: (usize, Shape) = (0, Shape { id: 0, fields: Fields::NONE });

pub type Keys = Arc<[Vec<u16>]>;

#[derive(Default)]
struct Table {
    keys: Vec<Keys>,
    // With the standard hasher, as keys are users' text.
    ids: std::collections::HashMap<Keys, u32>,
    bytes: usize,
}

fn table() -> MutexGuard<'static, Table> {
    static TABLE: LazyLock<Mutex<Table>> = LazyLock::new(Mutex::default);
    TABLE.lock().unwrap_or_else(PoisonError::into_inner)
}

pub fn keys_of(id: u32) -> Option<Keys> {
    table().keys.get(id as usize).cloned()
}

/// `None` if the table is full.
pub fn intern(keys: Keys) -> Option<u32> {
    let mut table = table();
    if let Some(&id) = table.ids.get(&keys) {
        return Some(id);
    }
    if table.bytes >= CAPACITY {
        return None;
    }
    let id = table.keys.len() as u32;
    table.bytes += 96 + keys.iter().map(|key| 48 + 2 * key.len()).sum::<usize>();
    table.ids.insert(keys.clone(), id);
    table.keys.push(keys);
    Some(id)
}

/// A shape, and where the objects of one hidden class keep its fields.
#[derive(Clone, Copy)]
pub struct Shape {
    pub id: u32,
    pub fields: Fields,
}

enum Class {
    Seen(u32),
    Shaped(Shape),
    Shapeless,
}

/// What one thread knows of hidden classes, by address. Only a full collection frees or moves those.
pub struct Classes {
    known: FxHashMap<usize, Class>,
    /// The shapes last looked up, by a hash of the address.
    recent: [(usize, Shape); RECENT],
}

impl Classes {
    pub const fn new() -> Self {
        Self { known: FxHashMap::with_hasher(rustc_hash::FxBuildHasher), recent: [NO_CLASS; RECENT] }
    }

    pub fn forget(&mut self) {
        self.known.clear();
        self.recent.fill(NO_CLASS);
    }

    /// The shape of `object`, whose hidden class must describe all its properties.
    #[inline(always)]
    pub fn shape(&mut self, object: Object) -> Option<Shape> {
        let class = object.raw().class().address();
        let slot = (class >> 3) % RECENT;
        if self.recent[slot].0 != class {
            self.recent[slot] = (class, self.learn(class, object)?);
        }
        Some(self.recent[slot].1)
    }

    #[inline(never)]
    fn learn(&mut self, class: usize, object: Object) -> Option<Shape> {
        if self.known.len() > MAX_CLASSES {
            self.known.clear();
        }
        let known = self.known.entry(class).or_insert(Class::Seen(0));
        let times = match known {
            Class::Seen(times) => times,
            Class::Shaped(shape) => return Some(*shape),
            Class::Shapeless => return None,
        };
        *times += 1;
        if *times <= RECURRENCES {
            return None;
        }
        *known = Class::Shapeless;
        let (keys, fields) = describe(object)?;
        let shape = Shape { id: intern(keys)?, fields };
        *known = Class::Shaped(shape);
        Some(shape)
    }
}

fn describe(object: Object) -> Option<(Keys, Fields)> {
    let (names, fields) = object.fields()?;
    if names.len() > MAX_KEYS || names.iter().any(|name| name.length() > MAX_KEY_LENGTH) {
        return None;
    }
    let keys = names.iter().map(|name| {
        let mut key = Vec::with_capacity(name.length());
        name.pieces(&mut Vec::new(), |chars| match chars {
            Chars::Latin1(chars) => key.extend(chars.iter().copied().map(u16::from)),
            Chars::Utf16(chars) => key.extend(chars),
        })?;
        Some(key)
    });
    Some((keys.collect::<Option<_>>()?, fields))
}

#[op2]
pub fn op_shape_keys<'s>(scope: &mut v8::PinScope<'s, '_>, id: u32) -> Option<v8::Local<'s, v8::Array>> {
    let keys = keys_of(id)?;
    let name =
        |key: &Vec<u16>| v8::String::new_from_two_byte(scope, key, v8::NewStringType::Internalized).map(Into::into);
    Some(v8::Array::new_with_elements(scope, &keys.iter().map(name).collect::<Option<Vec<_>>>()?))
}
