//! The parts that rustls asks about certificates during a handshake.

use std::sync::Arc;

use rustls::client::ResolvesClientCert;
use rustls::client::danger::{HandshakeSignatureValid, ServerCertVerified, ServerCertVerifier};
use rustls::pki_types::pem::PemObject;
use rustls::pki_types::{CertificateDer, PrivateKeyDer, ServerName, UnixTime};
use rustls::server::danger::{ClientCertVerified, ClientCertVerifier};
use rustls::sign::CertifiedKey;
use rustls::{CertificateError, DigitallySignedStruct, DistinguishedName, Error, SignatureScheme};
use weft_base::Exception;

use super::certificate::Certificate;
use super::trust::ALGORITHMS;

/// This side's certificate chains, each with its key.
#[derive(Debug, Default, Clone)]
pub struct Identity(Vec<Arc<CertifiedKey>>);

impl Identity {
    /// A chain of one certificate is continued from `issuers`.
    pub fn load(chains: &[Vec<u8>], keys: &[Vec<u8>], issuers: &[Certificate]) -> Result<Self, Exception> {
        let refuse = |code, message: &str| Exception::coded("Error", code, message);
        let load_key = |pem: &Vec<u8>| {
            let der = PrivateKeyDer::from_pem_slice(pem)
                .map_err(|_| refuse("ERR_OSSL_UNSUPPORTED", "The key is not a private key in PEM format"))?;
            rustls::crypto::ring::sign::any_supported_type(&der).map_err(|_| {
                refuse("ERR_OSSL_UNSUPPORTED", "The key must be RSA of 2048 to 4096 bits, P-256, P-384 or Ed25519")
            })
        };
        let keys = keys.iter().map(load_key).collect::<Result<Vec<_>, _>>()?;
        let mut identity = Self::default();
        for pem in chains {
            let chain = Certificate::all_in(pem).collect::<Option<Vec<_>>>().filter(|chain| !chain.is_empty());
            let chain = chain
                .ok_or_else(|| refuse("ERR_OSSL_PEM_NO_START_LINE", "The cert is not a certificate in PEM format"))?;
            if keys.is_empty() {
                continue;
            }
            let key = keys.iter().find(|key| key.public_key() == Some(chain[0].public_key())).ok_or_else(|| {
                refuse("ERR_OSSL_X509_KEY_VALUES_MISMATCH", "The key is not the certificate's: key values mismatch")
            })?;
            let sent = if let [leaf] = &chain[..] { leaf.ancestry(issuers.iter()) } else { chain.iter().collect() };
            identity.0.push(Arc::new(CertifiedKey::new(sent.iter().map(|one| one.der.clone()).collect(), key.clone())));
        }
        Ok(identity)
    }

    pub fn leaf(&self) -> Option<Certificate> {
        Certificate::parse(self.0.first()?.cert.first()?)
    }

    fn choose(&self, schemes: &[SignatureScheme]) -> Option<Arc<CertifiedKey>> {
        self.0.iter().find(|chain| chain.key.choose_scheme(schemes).is_some()).cloned()
    }
}

impl ResolvesClientCert for Identity {
    fn resolve(&self, _issuers: &[&[u8]], schemes: &[SignatureScheme]) -> Option<Arc<CertifiedKey>> {
        self.choose(schemes)
    }

    fn has_certs(&self) -> bool {
        !self.0.is_empty()
    }
}

impl rustls::server::ResolvesServerCert for Identity {
    fn resolve(&self, hello: rustls::server::ClientHello) -> Option<Arc<CertifiedKey>> {
        self.choose(hello.signature_schemes())
    }
}

/// Has the peer prove that it holds the key of its certificate, and no more. Node's API lets a program
/// see, and even accept, an untrusted peer, so `trust.rs` is asked when the handshake has ended, and
/// before any of the program's data goes either way.
#[derive(Debug)]
pub struct ProofOfKey {
    pub is_required: bool,
}

type Proof = Result<HandshakeSignatureValid, Error>;

fn prove(message: &[u8], der: &CertificateDer, signed: &DigitallySignedStruct, is_tls13: bool) -> Proof {
    let public_key = Certificate::parse(der).ok_or(CertificateError::BadEncoding)?.public_key();
    if is_tls13 {
        return rustls::crypto::verify_tls13_signature_with_raw_key(message, &public_key, signed, &ALGORITHMS);
    }
    let key = webpki::RawPublicKeyEntity::try_from(&public_key).map_err(|_| CertificateError::BadEncoding)?;
    let algorithms = ALGORITHMS.mapping.iter().filter(|(scheme, _)| *scheme == signed.scheme).flat_map(|row| row.1);
    match algorithms.into_iter().any(|algorithm| key.verify_signature(*algorithm, message, signed.signature()).is_ok())
    {
        true => Ok(HandshakeSignatureValid::assertion()),
        false => Err(CertificateError::BadSignature.into()),
    }
}

/// The methods that the verifiers of both sides have.
macro_rules! signature_methods {
    () => {
        fn verify_tls12_signature(&self, message: &[u8], der: &CertificateDer, by: &DigitallySignedStruct) -> Proof {
            prove(message, der, by, false)
        }

        fn verify_tls13_signature(&self, message: &[u8], der: &CertificateDer, by: &DigitallySignedStruct) -> Proof {
            prove(message, der, by, true)
        }

        fn supported_verify_schemes(&self) -> Vec<SignatureScheme> {
            ALGORITHMS.supported_schemes()
        }
    };
}

impl ServerCertVerifier for ProofOfKey {
    signature_methods!();

    fn verify_server_cert(
        &self,
        _leaf: &CertificateDer,
        _others: &[CertificateDer],
        _name: &ServerName,
        _ocsp: &[u8],
        _now: UnixTime,
    ) -> Result<ServerCertVerified, Error> {
        Ok(ServerCertVerified::assertion())
    }
}

impl ClientCertVerifier for ProofOfKey {
    signature_methods!();

    fn client_auth_mandatory(&self) -> bool {
        self.is_required
    }

    fn root_hint_subjects(&self) -> &[DistinguishedName] {
        &[]
    }

    fn verify_client_cert(
        &self,
        _leaf: &CertificateDer,
        _others: &[CertificateDer],
        _now: UnixTime,
    ) -> Result<ClientCertVerified, Error> {
        Ok(ClientCertVerified::assertion())
    }
}
