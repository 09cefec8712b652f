//! How much memory one isolate may use.

const MIB: usize = 1 << 20;

/// In bytes. `None` leaves the choice to V8.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Limits {
    pub young_generation: Option<usize>,
    pub old_generation: Option<usize>,
    pub code_range: Option<usize>,
    pub stack: usize,
}

impl Default for Limits {
    fn default() -> Self {
        Self { young_generation: None, old_generation: Some(4096 * MIB), code_range: None, stack: 4 * MIB }
    }
}

impl Limits {
    /// Replaces the limits, in the order of the fields, for which there is a positive number of MiB.
    /// Each is brought into the range in which an isolate can boot, as V8 would abort the process.
    #[must_use]
    pub fn with_mebibytes(self, [young, old, code, stack]: [Option<f64>; 4]) -> Self {
        let bytes = |mib: Option<f64>, least: f64, most: f64| {
            mib.filter(|&mib| mib > 0.0).map(|mib| (mib.clamp(least, most) * MIB as f64) as usize & !0xfff)
        };
        Self {
            young_generation: bytes(young, 1.0, 4096.0).or(self.young_generation),
            old_generation: bytes(old, 4.0, 1_048_576.0).or(self.old_generation),
            code_range: bytes(code, 16.0, 512.0).or(self.code_range),
            stack: bytes(stack, 0.25, 1024.0).unwrap_or(self.stack),
        }
    }
}
