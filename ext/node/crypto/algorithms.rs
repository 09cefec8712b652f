//! The hash functions, and what is built on each.

use hmac::Hmac;
use hmac::digest::{ExtendableOutput, FixedOutput, KeyInit, Update};

/// A hash or a MAC, part of the way through its input.
pub trait Hasher: Send {
    fn update(&mut self, data: &[u8]);
    fn fork(&self) -> Box<dyn Hasher>;
    /// Fills as much of `output` as the function can.
    fn finish(self: Box<Self>, output: &mut [u8]);
}

#[derive(Clone)]
struct State<D> {
    digest: D,
    finish: fn(D, &mut [u8]),
}

impl<D: Update + Clone + Send + 'static> Hasher for State<D> {
    fn update(&mut self, data: &[u8]) {
        self.digest.update(data);
    }

    fn fork(&self) -> Box<dyn Hasher> {
        Box::new(self.clone())
    }

    fn finish(self: Box<Self>, output: &mut [u8]) {
        (self.finish)(self.digest, output);
    }
}

fn fixed<D: FixedOutput + Clone + Send + 'static>(digest: D) -> Box<dyn Hasher> {
    let finish = |digest: D, output: &mut [u8]| {
        let size = output.len().min(D::output_size());
        output[..size].copy_from_slice(&digest.finalize_fixed()[..size]);
    };
    Box::new(State { digest, finish })
}

fn extendable<D: ExtendableOutput + Default + Clone + Send + 'static>() -> Box<dyn Hasher> {
    Box::new(State { digest: D::default(), finish: D::finalize_xof_into })
}

type Pbkdf2 = fn(password: &[u8], salt: &[u8], rounds: u32, output: &mut [u8]) -> Option<()>;
type Hkdf = fn(key: &[u8], salt: &[u8], info: &[u8], output: &mut [u8]) -> Option<()>;

/// The keyed constructions. Each gives `None` for what its standard rules out.
pub struct Keyed {
    pub hmac: fn(key: &[u8]) -> Option<Box<dyn Hasher>>,
    pub pbkdf2: Pbkdf2,
    pub hkdf: Hkdf,
}

pub struct Algorithm {
    pub hash: fn() -> Box<dyn Hasher>,
    pub keyed: Option<Keyed>,
}

impl Algorithm {
    /// A hash, or with a key, an HMAC.
    pub fn start(&self, key: Option<&[u8]>) -> Option<Box<dyn Hasher>> {
        key.map_or_else(|| Some((self.hash)()), |key| (self.keyed.as_ref()?.hmac)(key))
    }
}

macro_rules! algorithm {
    ($digest:ty) => {
        Algorithm {
            hash: || fixed(<$digest>::default()),
            keyed: Some(Keyed {
                hmac: |key| Hmac::<$digest>::new_from_slice(key).ok().map(fixed),
                pbkdf2: |password, salt, rounds, output| {
                    pbkdf2::pbkdf2::<Hmac<$digest>>(password, salt, rounds, output).ok()
                },
                hkdf: |key, salt, info, output| hkdf::Hkdf::<$digest>::new(Some(salt), key).expand(info, output).ok(),
            }),
        }
    };
}

/// In the order of `algorithms.ts`.
pub static ALGORITHMS: &[Algorithm] = &[
    algorithm!(md5::Md5),
    algorithm!(ripemd::Ripemd160),
    algorithm!(sha1::Sha1),
    algorithm!(sha2::Sha224),
    algorithm!(sha2::Sha256),
    algorithm!(sha2::Sha384),
    algorithm!(sha2::Sha512),
    algorithm!(sha2::Sha512_224),
    algorithm!(sha2::Sha512_256),
    algorithm!(sha3::Sha3_224),
    algorithm!(sha3::Sha3_256),
    algorithm!(sha3::Sha3_384),
    algorithm!(sha3::Sha3_512),
    Algorithm { hash: extendable::<sha3::Shake128>, keyed: None },
    Algorithm { hash: extendable::<sha3::Shake256>, keyed: None },
];
