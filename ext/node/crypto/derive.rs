//! The computations that turn whole inputs into bytes, on any thread. `derive.ts` lists their arguments.

use weft_base::Exception;
use weft_event_loop::blocking::Effort;

use super::algorithms::ALGORITHMS;
use crate::call::{Args, Outcome, Reply};

/// Hashing this many bytes takes some tens of microseconds, and this many some milliseconds.
const SLIGHT_INPUT: usize = 16 << 10;
const BRIEF_INPUT: usize = 8 << 20;

pub struct Derivation {
    recipe: Recipe,
    length: usize,
    /// The key or the password.
    secret: Option<Vec<u8>>,
    /// The message or the salt.
    data: Vec<u8>,
}

enum Recipe {
    Digest { algorithm: usize },
    Pbkdf2 { algorithm: usize, rounds: u32 },
    Hkdf { algorithm: usize, info: Vec<u8> },
    Scrypt { log_n: u8, r: u32, p: u32 },
}

/// An empty vector with room for `size` bytes, where `vec!` would abort the process for want of them.
fn reserve(size: usize) -> Result<Vec<u8>, Exception> {
    let mut bytes = Vec::new();
    let message = || format!("Failed to allocate {size} bytes to derive a key");
    bytes.try_reserve_exact(size).map_err(|_| Exception::coded("Error", "ERR_MEMORY_ALLOCATION_FAILED", message()))?;
    Ok(bytes)
}

impl Derivation {
    /// Copies the inputs, as the program may change them while this waits its turn.
    pub fn new(name: &str, args: &Args) -> Self {
        let algorithm = args.integer(3) as usize;
        let recipe = match name {
            "pbkdf2" => Recipe::Pbkdf2 { algorithm, rounds: args.integer(4) as u32 },
            "hkdf" => Recipe::Hkdf { algorithm, info: args.bytes(4) },
            "scrypt" => {
                Recipe::Scrypt { log_n: args.integer(3) as u8, r: args.integer(4) as u32, p: args.integer(5) as u32 }
            }
            _ => Recipe::Digest { algorithm },
        };
        let secret = (!args.values[1].is_undefined()).then(|| args.bytes(1));
        Self { recipe, length: args.integer(0) as usize, secret, data: args.bytes(2) }
    }

    pub fn effort(&self) -> Effort {
        let size = self.secret.as_ref().map_or(0, Vec::len) + self.data.len() + self.length;
        match (&self.recipe, size) {
            (Recipe::Pbkdf2 { .. } | Recipe::Scrypt { .. }, _) | (_, BRIEF_INPUT..) => Effort::Lengthy,
            (_, SLIGHT_INPUT..) => Effort::Brief,
            _ => Effort::Slight,
        }
    }

    pub fn run(self) -> Outcome {
        if let Recipe::Scrypt { log_n, r, p } = self.recipe {
            // The crate allocates this much with `vec!`, so see first that it is there to be had.
            let blocks = (1_usize << log_n).saturating_add(p as usize + 1);
            std::hint::black_box(reserve(blocks.saturating_mul(128 * r as usize).saturating_add(self.length))?);
        }
        let mut output = reserve(self.length)?;
        output.resize(self.length, 0);
        if self.length > 0 && self.fill(&mut output).is_none() {
            return Err(Exception::coded("Error", "ERR_CRYPTO_OPERATION_FAILED", "Deriving bits failed"));
        }
        Ok(Reply::Bytes(output))
    }

    fn fill(&self, output: &mut [u8]) -> Option<()> {
        let (secret, data) = (self.secret.as_deref(), &self.data);
        let keyed = |algorithm: usize| ALGORITHMS.get(algorithm)?.keyed.as_ref();
        match self.recipe {
            Recipe::Digest { algorithm } => ALGORITHMS.get(algorithm)?.start(secret).map(|mut hasher| {
                hasher.update(data);
                hasher.finish(output);
            }),
            Recipe::Pbkdf2 { algorithm, rounds } => (keyed(algorithm)?.pbkdf2)(secret?, data, rounds, output),
            Recipe::Hkdf { algorithm, ref info } => (keyed(algorithm)?.hkdf)(secret?, data, info, output),
            Recipe::Scrypt { log_n, r, p } => {
                scrypt::scrypt(secret?, data, &scrypt::Params::new(log_n, r, p).ok()?, output).ok()
            }
        }
    }
}
