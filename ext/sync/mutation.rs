//! Deliberate faults, which show that the loom models can fail.

/// Whether the step named `name` runs. It always does, except in a loom build whose
/// `WEFT_MUTATION` variable names it. `make mutations` tries each name in turn.
#[cfg(loom)]
pub(crate) fn step(name: &str) -> bool {
    std::env::var("WEFT_MUTATION").map_or(true, |dropped| dropped != name)
}

#[cfg(not(loom))]
#[inline(always)]
pub(crate) const fn step(_name: &str) -> bool {
    true
}
