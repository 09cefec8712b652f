//! The properties of an ordinary object.

use super::*;

// Bits of a property's details.
const ACCESSOR: usize = 1;
const NOT_ENUMERABLE: usize = 1 << 3;
const IN_DESCRIPTOR: usize = 1 << 5;

/// Where the objects of one hidden class keep their fields: a run of words inside the object, and
/// then a run in its array of properties. Each is a first word and a count.
#[derive(Clone, Copy)]
pub struct Fields([(u8, u8); 2]);

impl Fields {
    pub const NONE: Self = Self([(0, 0); 2]);
}

#[derive(Clone, Copy)]
pub enum Key<'h> {
    Index(u32),
    Name(Text<'h>),
}

/// An ordinary object. Its methods return `None` if it has an enumerable accessor, or is marked as a
/// platform object.
#[derive(Clone, Copy)]
pub struct Object<'h>(pub(super) Heap<'h>, pub(super) Raw<'h>);

impl<'h> Object<'h> {
    #[inline(always)]
    pub fn raw(self) -> Raw<'h> {
        self.1
    }

    /// Whether the hidden class describes all of its properties.
    #[inline(always)]
    pub fn is_described(self) -> bool {
        self.1.described().is_some() && self.1.field(OBJECT_ELEMENTS).read::<u32>(ARRAY_CAPACITY) == 0
    }

    /// # Safety
    /// `fields` must be from an object of the same hidden class.
    #[inline(always)]
    pub unsafe fn values(self, Fields([inside, outside]): Fields) -> [&'h [Raw<'h>]; 2] {
        let run = |holder: Raw<'h>, (first, count): (u8, u8)| holder.slice(usize::from(first) * 8, count.into());
        [run(self.1, inside), if outside.1 == 0 { &[] } else { run(self.1.field(OBJECT_PROPERTIES), outside) }]
    }

    /// `Some(None)` for a property that cloning passes over.
    fn name(self, key: Raw<'h>, details: usize) -> Option<Option<Text<'h>>> {
        if key.instance_type() >= FIRST_NON_STRING {
            let description = self.0.inspect(key.field(SYMBOL_DESCRIPTION));
            let marked = matches!(description, Value::String(text) if text.latin1() == Some(b"weft.platformType"));
            return (!marked).then_some(None);
        }
        if details & NOT_ENUMERABLE != 0 { Some(None) } else { (details & ACCESSOR == 0).then_some(Some(Text(key))) }
    }

    /// Lists the enumerable properties that the hidden class describes: the name, whether the field is
    /// inside the object, and which word it is.
    fn each_field(self, mut add: impl FnMut(Text<'h>, bool, usize) -> Option<()>) -> Option<()> {
        let descriptors = self.1.class().field(MAP_DESCRIPTORS);
        for &[key, details, _] in descriptors.slice::<[Raw; 3]>(DESCRIPTOR_ENTRIES, self.1.described()?) {
            let details = details.count();
            if let Some(name) = self.name(key, details)? {
                (details & IN_DESCRIPTOR == 0).then(|| add(name, details & 1 << 30 != 0, details >> 19 & 0x7ff))??;
            }
        }
        Some(())
    }

    /// The names of the fields, and where they are. Also `None` if a field that cloning passes over
    /// lies between two that it does not.
    pub fn fields(self) -> Option<(Vec<Text<'h>>, Fields)> {
        let (mut names, mut runs) = (Vec::new(), Fields::NONE.0);
        self.each_field(|name, inside, word| {
            let in_order = !inside || runs[1].1 == 0;
            let (first, count) = &mut runs[usize::from(!inside)];
            if *count == 0 {
                *first = word.try_into().ok()?;
            }
            names.push(name);
            *count = count.checked_add(1)?;
            (in_order && word + 1 == usize::from(*first) + usize::from(*count)).then_some(())
        })?;
        Some((names, Fields(runs)))
    }

    /// Appends all enumerable properties, in order but for the indices, which sort themselves.
    pub fn properties(self, list: &mut Vec<(Key<'h>, Raw<'h>)>) -> Option<()> {
        let elements = self.1.field(OBJECT_ELEMENTS);
        match self.1.elements_kind() {
            DICTIONARY_ELEMENTS => {
                for &[key, value, details] in self.dictionary(elements, 4) {
                    let index = match self.0.glance(key) {
                        Glance::Integer(index) => index as u32,
                        Glance::Number(index) => index as u32,
                        _ => return None,
                    };
                    if details.count() & NOT_ENUMERABLE == 0 {
                        (details.count() & ACCESSOR == 0).then(|| list.push((Key::Index(index), value)))?;
                    }
                }
            }
            PACKED_DOUBLES | HOLEY_DOUBLES => return None,
            ..=LAST_FAST_ELEMENTS => {
                let present = (0..).zip(elements.items()).filter(|(_, value)| !self.0.is_hole(**value));
                list.extend(present.map(|(index, &value)| (Key::Index(index), value)));
            }
            _ => return None,
        }
        if self.1.described().is_some() {
            return self.each_field(|name, inside, word| {
                let holder = if inside { self.1 } else { self.1.field(OBJECT_PROPERTIES) };
                list.push((Key::Name(name), holder.field(word * 8)));
                Some(())
            });
        }
        let mut entries: Vec<_> = self.dictionary(self.1.field(OBJECT_PROPERTIES), 6).collect();
        entries.sort_unstable_by_key(|[.., details]| details.count() >> 8);
        for &[key, value, details] in entries {
            list.extend(self.name(key, details.count())?.map(|name| (Key::Name(name), value)));
        }
        Some(())
    }

    /// The key, value and details of each entry of a hash table with a header of this many words.
    fn dictionary(self, table: Raw<'h>, header: usize) -> impl Iterator<Item = &'h [Raw<'h>; 3]> {
        let entries = table.items()[header..].as_chunks::<3>().0.iter();
        entries.filter(move |[key, ..]| !self.0.is(*key, Constant::Undefined) && !self.0.is_hole(*key))
    }
}
