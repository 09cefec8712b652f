//! Gathering the ops of a crate's modules.

use deno_core::OpDecl;

/// Declares an extension whose ops are the `OPS` of the listed modules.
#[macro_export]
macro_rules! extension_of {
    ($name:ident: $($module:ident),+) => {
        deno_core::extension!(
            $name,
            customizer = |extension: &mut deno_core::Extension| {
                const LISTS: &[&[deno_core::OpDecl]] = &[$($module::OPS),+];
                // Joined at compile time, so that no isolate needs a copy.
                const OPS: &[deno_core::OpDecl] = &$crate::ops::join::<{ $crate::ops::count(LISTS) }>(LISTS);
                extension.ops = OPS.into();
            },
        );
    };
}

#[doc(hidden)]
pub const fn count(lists: &[&[OpDecl]]) -> usize {
    match lists {
        [] => 0,
        [first, rest @ ..] => first.len() + count(rest),
    }
}

#[doc(hidden)]
pub const fn join<const N: usize>(mut lists: &[&[OpDecl]]) -> [OpDecl; N] {
    let mut joined = [deno_core::op_void_sync(); N];
    let mut filled = 0;
    while let [first, rest @ ..] = lists {
        joined.split_at_mut(filled).1.split_at_mut(first.len()).0.copy_from_slice(first);
        filled += first.len();
        lists = rest;
    }
    joined
}
