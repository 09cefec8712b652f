//! Every access to V8's own memory.
//!
//! # Why this is sound
//!
//! - **Nothing moves or changes.** Only the isolate's thread runs its JavaScript or starts a
//!   collection that moves objects, and it does neither while a [`Heap`] exists: that is the condition
//!   of [`Heap::freeze`]. V8's background threads only mark live objects and sweep dead ones. Every
//!   [`Raw`] borrows the `Heap`, and was reached from a live handle.
//! - **Each object is read as what it is.** Its instance type is checked first. Types that are not
//!   listed are [`Value::Other`], and are not read at all. Holes may be unmapped, so they are
//!   recognised by address before anything is loaded from them.
//! - **The offsets are this V8's**, from `src/objects/*.h`, without pointer compression or the sandbox.
//!   Instance types differ between builds, so [`calibrate`] takes them from sample objects. It refuses
//!   any other version of V8, which sends every message to V8's serializer and fails
//!   `tests/programs/clone/heap-layout.mjs`.

mod object;
mod text;

use std::cell::OnceCell;
use std::marker::PhantomData;
use std::slice;

use deno_core::v8;

pub use object::{Fields, Key, Object};
pub use text::{Chars, Text};

use crate::format::Constant;

const CHECKED_VERSION: &str = "15.8.";

// Byte offsets.
const MAP_TYPE: usize = 12;
const MAP_BITS_2: usize = 15;
const MAP_BITS_3: usize = 16;
const MAP_DESCRIPTORS: usize = 40;
const DESCRIPTOR_ENTRIES: usize = 24;
const ARRAY_CAPACITY: usize = 8;
const ARRAY_ITEMS: usize = 16;
const OBJECT_PROPERTIES: usize = 8;
const OBJECT_ELEMENTS: usize = 16;
/// An array's length, a date's time or a collection's table.
const OBJECT_STATE: usize = 24;
const NUMBER_VALUE: usize = 8;
const BIGINT_BITS: usize = 8;
const BIGINT_DIGITS: usize = 16;
const SYMBOL_DESCRIPTION: usize = 16;
const STRING_LENGTH: usize = 12;
/// The characters, or else the first half, the parent or the target.
const STRING_FIRST: usize = 16;
/// The second half, the offset in the parent, or the address of external characters.
const STRING_SECOND: usize = 24;
const BUFFER_LENGTH: usize = 40;
const BUFFER_DATA: usize = 56;
const BUFFER_BITS: usize = 72;
const VIEW_BUFFER: usize = 32;
const VIEW_BITS: usize = 40;
const VIEW_OFFSET: usize = 48;
const VIEW_LENGTH: usize = 56;
const TYPED_ARRAY_EXTERNAL: usize = 72;
const TYPED_ARRAY_BASE: usize = 80;

// Instance types of strings.
const FIRST_NON_STRING: u16 = 1 << 7;
const ONE_BYTE: u16 = 1 << 3;
const UNCACHED_EXTERNAL: u16 = 1 << 4;
const SEQUENTIAL: u16 = 0;
const CONS: u16 = 1;
const EXTERNAL: u16 = 2;
const SLICED: u16 = 3;
const THIN: u16 = 5;

// Elements kinds.
const PACKED_DOUBLES: u8 = 4;
const HOLEY_DOUBLES: u8 = 5;
const LAST_FAST_ELEMENTS: u8 = 11;
const DICTIONARY_ELEMENTS: u8 = 13;
const FIRST_TYPED_ARRAY: u8 = 18;
/// The kind of view after those of the typed arrays.
const DATA_VIEW: u8 = 12;

/// The samples of `layout_samples.ts`, in order.
#[derive(Clone, Copy)]
enum Kind {
    Array,
    Set,
    Object,
    Number,
    BigInt,
    Date,
    Map,
    Buffer,
    TypedArray,
    DataView,
    RegExp,
    Constant,
}

const KINDS: usize = Kind::Constant as usize + 1;

pub struct Layout {
    /// The instance type of each [`Kind`].
    types: [u16; KINDS],
    /// By [`Constant`]. They are in the read-only heap, which V8 makes anew once the last isolate has gone.
    constants: [usize; 5],
    deleted_entry: usize,
    of_one_thread: PhantomData<*const ()>,
}

thread_local! {
    static LAYOUT: OnceCell<Layout> = const { OnceCell::new() };
}

/// `None` on a V8 that this module was not checked against.
#[inline]
pub fn layout() -> Option<&'static Layout> {
    // SAFETY: the cell has no destructor and is never reset, and a reference to a layout cannot leave its thread.
    LAYOUT.with(|layout| layout.get().map(|layout| unsafe { &*std::ptr::from_ref(layout) }))
}

/// `samples` are those of `layout_samples.ts`, made before any program could have replaced their classes.
pub fn calibrate(samples: [v8::Local<v8::Value>; KINDS + 3]) {
    if !v8::VERSION_STRING.starts_with(CHECKED_VERSION) {
        return;
    }
    // No call into V8 follows, so the addresses hold.
    let samples = samples.map(Raw::of);
    let [holey, set, .., undefined, null, no, yes] = samples;
    let layout = Layout {
        types: std::array::from_fn(|kind| samples[kind].instance_type()),
        constants: [undefined, null, no, yes, holey.field(OBJECT_ELEMENTS).items()[0]].map(Raw::address),
        deleted_entry: set.table(2).1[0].0,
        of_one_thread: PhantomData,
    };
    LAYOUT.with(|own| _ = own.set(layout));
}

/// Whether two handles hold one object. For strings, `==` would compare the contents.
pub fn is_same(one: v8::Local<v8::Value>, other: v8::Local<v8::Value>) -> bool {
    Raw::of(one) == Raw::of(other)
}

/// A tagged word: a small integer, or a pointer to an object in the frozen heap.
#[derive(Clone, Copy, PartialEq, Eq)]
#[repr(transparent)]
pub struct Raw<'h>(usize, PhantomData<&'h ()>);

impl<'h> Raw<'h> {
    #[inline(always)]
    fn of(value: v8::Local<v8::Value>) -> Self {
        // SAFETY: a handle points to a slot that holds the tagged word.
        Self(unsafe { *(&raw const *value).cast::<usize>() }, PhantomData)
    }

    /// A handle to the value, which stays valid after the heap thaws.
    pub fn to_local<'s>(self, scope: &v8::PinScope<'s, '_>) -> v8::Local<'s, v8::Value> {
        // SAFETY: `self.0` is a slot that holds a live value, which is all that a handle points to.
        // Copying it into the scope allocates nothing on the JavaScript heap.
        v8::Local::new(scope, unsafe { std::mem::transmute::<&usize, v8::Local<v8::Value>>(&self.0) })
    }

    #[inline(always)]
    pub fn address(self) -> usize {
        self.0
    }

    #[inline(always)]
    pub fn as_integer(self) -> Option<i32> {
        (self.0 & 1 == 0).then_some((self.0 >> 32) as i32)
    }

    /// The word as a small integer that is known not to be negative.
    #[inline(always)]
    fn count(self) -> usize {
        self.0 >> 32
    }

    #[inline(always)]
    fn pointer<T>(self, offset: usize) -> *const T {
        std::ptr::with_exposed_provenance(self.0 - 1 + offset)
    }

    #[inline(always)]
    fn read<T: Copy>(self, offset: usize) -> T {
        // SAFETY: see the top of this file. Callers pass an offset that the object's type has.
        unsafe { self.pointer::<T>(offset).read() }
    }

    #[inline(always)]
    fn slice<T>(self, offset: usize, length: usize) -> &'h [T] {
        // SAFETY: as for `read`, with the length that the object itself records.
        unsafe { slice::from_raw_parts(self.pointer(offset), length) }
    }

    #[inline(always)]
    fn field(self, offset: usize) -> Self {
        self.read(offset)
    }

    /// The hidden class.
    #[inline(always)]
    pub fn class(self) -> Self {
        self.field(0)
    }

    #[inline(always)]
    fn instance_type(self) -> u16 {
        self.class().read(MAP_TYPE)
    }

    #[inline(always)]
    fn elements_kind(self) -> u8 {
        self.class().read::<u8>(MAP_BITS_2) >> 2
    }

    /// How many properties the hidden class describes. `None` if they are in a dictionary instead.
    #[inline(always)]
    fn described(self) -> Option<usize> {
        let bits = self.class().read::<u32>(MAP_BITS_3);
        (bits & 1 << 21 == 0).then_some((bits >> 10 & 0x3ff) as usize)
    }

    /// Of a `FixedArray`.
    #[inline(always)]
    fn items(self) -> &'h [Self] {
        self.slice(ARRAY_ITEMS, self.read::<u32>(ARRAY_CAPACITY) as usize)
    }

    /// A collection's size, and its entries of `width` words, the deleted ones among them.
    #[inline]
    fn table(self, width: usize) -> (usize, &'h [Self]) {
        let items = self.field(OBJECT_STATE).items();
        let (live, deleted, buckets) = (items[0].count(), items[1].count(), items[2].count());
        (live, &items[3 + buckets..][..(live + deleted) * width])
    }
}

/// # Safety
/// `data` must be `length` bytes that stay allocated and unwritten for `'h`, unless there are none.
unsafe fn bytes<'h>(data: usize, length: usize) -> &'h [u8] {
    // SAFETY: the caller's promise.
    if length == 0 { &[] } else { unsafe { slice::from_raw_parts(std::ptr::with_exposed_provenance(data), length) } }
}

pub enum Glance<'h> {
    Integer(i32),
    Number(f64),
    Constant(Constant),
    /// The length, and the characters with up to seven bytes of padding.
    Latin1(usize, &'h [u64]),
    Object(Object<'h>),
    Array(Array<'h>),
    Other(Other<'h>),
}

pub enum Value<'h> {
    String(Text<'h>),
    BigInt {
        negative: bool,
        digits: &'h [u64],
    },
    Date(f64),
    Map(Entries<'h, 3>),
    Set(Entries<'h, 2>),
    /// An `ArrayBuffer` that is not shared, resizable, immutable or detached.
    Buffer(&'h [u8]),
    View(View<'h>),
    /// V8's serializer can write this alone, and runs no JavaScript to do so.
    Leaf,
    Other,
}

/// The proof that the heap stands still.
#[derive(Clone, Copy)]
pub struct Heap<'h>(&'static Layout, PhantomData<&'h ()>);

impl<'h> Heap<'h> {
    /// # Safety
    /// While the result or anything got from it is in use, this thread must run no JavaScript, and
    /// call nothing in V8 that can allocate on the heap.
    #[inline]
    pub unsafe fn freeze(layout: &'static Layout) -> Self {
        Self(layout, PhantomData)
    }

    #[inline]
    pub fn raw(self, value: v8::Local<v8::Value>) -> Raw<'h> {
        Raw::of(value)
    }

    #[inline(always)]
    fn is(self, raw: Raw, constant: Constant) -> bool {
        raw.0 == self.0.constants[constant as usize]
    }

    #[inline(always)]
    pub fn is_hole(self, raw: Raw) -> bool {
        self.is(raw, Constant::Hole)
    }

    /// Sorts out the commonest values, and leaves the rest for a closer look.
    #[inline(always)]
    pub fn glance(self, raw: Raw<'h>) -> Glance<'h> {
        if let Some(integer) = raw.as_integer() {
            return Glance::Integer(integer);
        }
        if self.is_hole(raw) {
            return Glance::Constant(Constant::Hole);
        }
        // A chain of comparisons: a table would add a load and an indirect jump to every value.
        let instance_type = raw.instance_type();
        if instance_type & !0x70 == ONE_BYTE | SEQUENTIAL {
            let length = Text(raw).length();
            // Objects are padded to whole words.
            Glance::Latin1(length, raw.slice(STRING_FIRST, length.div_ceil(8)))
        } else if instance_type == self.0.types[Kind::Object as usize] {
            Glance::Object(Object(self, raw))
        } else if instance_type == self.0.types[Kind::Number as usize] {
            Glance::Number(raw.read(NUMBER_VALUE))
        } else if instance_type == self.0.types[Kind::Array as usize] {
            Glance::Array(Array(raw))
        } else if instance_type == self.0.types[Kind::Constant as usize] {
            let listed = [Constant::True, Constant::False, Constant::Null];
            Glance::Constant(listed.into_iter().find(|&constant| self.is(raw, constant)).unwrap_or(Constant::Undefined))
        } else {
            Glance::Other(Other(self, raw))
        }
    }

    /// What `raw` is, if it is not one of those that [`glance`](Self::glance) sorts out.
    pub fn inspect(self, raw: Raw<'h>) -> Value<'h> {
        match self.glance(raw) {
            Glance::Other(other) => other.inspect(),
            Glance::Latin1(..) => Value::String(Text(raw)),
            _ => Value::Other,
        }
    }

    fn buffer(raw: Raw<'h>) -> Value<'h> {
        const DETACHED: u32 = 1 << 2;
        const SHARED_RESIZABLE_OR_IMMUTABLE: u32 = 0b111 << 3;
        match (raw.read::<u32>(BUFFER_BITS), raw.read(BUFFER_DATA), raw.read(BUFFER_LENGTH)) {
            (bits, ..) if bits & DETACHED != 0 => Value::Other,
            (bits, ..) if bits & SHARED_RESIZABLE_OR_IMMUTABLE != 0 => Value::Leaf,
            // Its bytes are inside its one typed array, through which alone it can be reached.
            (_, 0, 1..) => Value::Other,
            // SAFETY: the memory is not shared, so only this thread could write or free it.
            (_, data, length) => Value::Buffer(unsafe { bytes(data, length) }),
        }
    }

    fn view(raw: Raw<'h>, typed: bool) -> Value<'h> {
        // Such a view follows the length of its buffer.
        if raw.read::<u32>(VIEW_BITS) & 0b11 != 0 {
            return Value::Other;
        }
        let kind = if typed { raw.elements_kind().wrapping_sub(FIRST_TYPED_ARRAY) } else { DATA_VIEW };
        if typed && kind >= DATA_VIEW {
            return Value::Other;
        }
        let (buffer, offset, length) = (raw.field(VIEW_BUFFER), raw.read(VIEW_OFFSET), raw.read(VIEW_LENGTH));
        let whole = typed
            && buffer.read::<u32>(BUFFER_BITS) >> 2 & 0b1111 == 0
            && length == buffer.read::<usize>(BUFFER_LENGTH);
        // SAFETY: the buffer is attached and not shared, so only this thread could write or free it.
        let whole = whole.then(|| unsafe { bytes(Self::typed_array_data(raw), length) });
        Value::View(View { kind, buffer, offset, length, whole })
    }

    fn typed_array_data(raw: Raw) -> usize {
        raw.read::<usize>(TYPED_ARRAY_EXTERNAL).wrapping_add(raw.read(TYPED_ARRAY_BASE))
    }

    /// Overwrites a typed array that is all of its buffer with the start of `source`.
    pub fn fill(self, target: Raw<'h>, source: &[u8]) {
        if let Value::View(View { whole: Some(_), length, .. }) = self.inspect(target)
            && let Some(source) = source.get(..length)
        {
            let data = std::ptr::with_exposed_provenance_mut::<u8>(Self::typed_array_data(target));
            // SAFETY: `view` found `length` unshared bytes there, which hold no pointers.
            unsafe { data.copy_from(source.as_ptr(), length) };
        }
    }
}

/// A heap object that is not a hole.
#[derive(Clone, Copy)]
pub struct Other<'h>(Heap<'h>, Raw<'h>);

impl<'h> Other<'h> {
    #[inline(always)]
    pub fn inspect(self) -> Value<'h> {
        let Self(heap, raw) = self;
        let is = |kind: Kind| raw.instance_type() == heap.0.types[kind as usize];
        if raw.instance_type() < FIRST_NON_STRING {
            Value::String(Text(raw))
        } else if is(Kind::BigInt) {
            let bits = raw.read::<u32>(BIGINT_BITS);
            Value::BigInt { negative: bits & 1 != 0, digits: raw.slice(BIGINT_DIGITS, bits as usize >> 8) }
        } else if is(Kind::Date) {
            Value::Date(raw.read(OBJECT_STATE))
        } else if is(Kind::Map) {
            Value::Map(Entries(heap, raw.table(3)))
        } else if is(Kind::Set) {
            Value::Set(Entries(heap, raw.table(2)))
        } else if is(Kind::TypedArray) || is(Kind::DataView) {
            Heap::view(raw, is(Kind::TypedArray))
        } else if is(Kind::Buffer) {
            Heap::buffer(raw)
        } else if is(Kind::RegExp) {
            Value::Leaf
        } else {
            Value::Other
        }
    }
}

#[derive(Clone, Copy)]
pub struct Array<'h>(Raw<'h>);

pub enum Elements<'h> {
    /// Only if `holey` can any be a hole.
    Values {
        values: &'h [Raw<'h>],
        holey: bool,
    },
    Doubles(&'h [f64]),
}

impl<'h> Array<'h> {
    #[inline(always)]
    pub fn raw(self) -> Raw<'h> {
        self.0
    }

    /// `None` if the array is sparse, or has a property other than `length`.
    #[inline(always)]
    pub fn elements(self) -> Option<Elements<'h>> {
        let raw = self.0;
        let (length, elements) = (raw.field(OBJECT_STATE).count(), raw.field(OBJECT_ELEMENTS));
        if raw.described() != Some(1) || length > elements.read::<u32>(ARRAY_CAPACITY) as usize {
            return None;
        }
        match raw.elements_kind() {
            // Holes and `undefined` are stored as NaNs.
            HOLEY_DOUBLES if elements.slice::<f64>(ARRAY_ITEMS, length).iter().any(|x| x.is_nan()) => None,
            PACKED_DOUBLES | HOLEY_DOUBLES => Some(Elements::Doubles(elements.slice(ARRAY_ITEMS, length))),
            kind @ ..=LAST_FAST_ELEMENTS => {
                Some(Elements::Values { values: elements.slice(ARRAY_ITEMS, length), holey: kind & 1 == 1 })
            }
            _ => None,
        }
    }
}

pub struct View<'h> {
    /// An index into the list of classes in `decode.ts`.
    pub kind: u8,
    pub buffer: Raw<'h>,
    pub offset: usize,
    pub length: usize,
    /// The bytes, if this is a typed array over all of a [`Value::Buffer`].
    pub whole: Option<&'h [u8]>,
}

/// The entries of a `Map` (key, value, link) or a `Set` (key, link).
#[derive(Clone, Copy)]
pub struct Entries<'h, const WIDTH: usize>(Heap<'h>, (usize, &'h [Raw<'h>]));

impl<'h, const WIDTH: usize> Entries<'h, WIDTH> {
    pub fn size(self) -> usize {
        self.1.0
    }

    /// Each key, with its value in a `Map`, in order of insertion.
    pub fn iter(self) -> impl Iterator<Item = &'h [Raw<'h>]> {
        let live = self.1.1.chunks_exact(WIDTH).filter(move |entry| entry[0].0 != self.0.0.deleted_entry);
        live.map(|entry| &entry[..WIDTH - 1])
    }
}
