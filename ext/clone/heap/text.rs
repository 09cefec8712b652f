//! The characters of a string.

use super::*;

#[derive(Clone, Copy)]
pub enum Chars<'h> {
    Latin1(&'h [u8]),
    Utf16(&'h [u16]),
}

/// A string, in any of V8's representations.
#[derive(Clone, Copy)]
pub struct Text<'h>(pub(super) Raw<'h>);

impl<'h> Text<'h> {
    #[inline(always)]
    pub fn raw(self) -> Raw<'h> {
        self.0
    }

    #[inline(always)]
    pub fn length(self) -> usize {
        self.0.read::<u32>(STRING_LENGTH) as usize
    }

    #[inline(always)]
    pub fn is_latin1(self) -> bool {
        self.0.instance_type() & ONE_BYTE != 0
    }

    /// The characters of the commonest kind of string.
    #[inline(always)]
    pub fn latin1(self) -> Option<&'h [u8]> {
        (self.0.instance_type() & 0xf == ONE_BYTE | SEQUENTIAL).then(|| self.0.slice(STRING_FIRST, self.length()))
    }

    /// Lists the runs of characters that make up the string. `rope` is scratch space.
    pub fn pieces(self, rope: &mut Vec<Self>, mut add: impl FnMut(Chars<'h>)) -> Option<()> {
        rope.clear();
        let mut next = Some(self);
        while let Some(text) = next {
            if text.0.instance_type() & 7 == CONS {
                rope.push(Self(text.0.field(STRING_SECOND)));
                next = Some(Self(text.0.field(STRING_FIRST)));
            } else {
                add(text.flat(0, text.length())?);
                next = rope.pop();
            }
        }
        Some(())
    }

    fn flat(self, start: usize, length: usize) -> Option<Chars<'h>> {
        let raw = self.0;
        let instance_type = raw.instance_type();
        let data = match instance_type & 7 {
            SEQUENTIAL => raw.pointer::<u8>(STRING_FIRST),
            EXTERNAL if instance_type & UNCACHED_EXTERNAL == 0 && length > 0 => raw.read(STRING_SECOND),
            SLICED => return Self(raw.field(STRING_FIRST)).flat(start + raw.field(STRING_SECOND).count(), length),
            THIN => return Self(raw.field(STRING_FIRST)).flat(start, length),
            _ => return None,
        };
        // SAFETY: these are the string's own characters, and a slice lies within its parent.
        Some(unsafe {
            if self.is_latin1() {
                Chars::Latin1(slice::from_raw_parts(data.add(start), length))
            } else {
                Chars::Utf16(slice::from_raw_parts(data.cast::<u16>().add(start), length))
            }
        })
    }
}
