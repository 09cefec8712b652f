//! Whether a peer's certificate is to be believed. Whether it names the right host is for `identity.ts`.
//!
//! webpki builds and checks chains. Around it are the rules by which OpenSSL, and so Node, differs: a
//! root must itself be a current authority, and two kinds of certificate that webpki cannot take are
//! accepted: one that is itself trusted, and one of version 1 that a root signed.

use std::sync::LazyLock;
use std::time::Duration;

use rustls::crypto::{CryptoProvider, WebPkiSupportedAlgorithms};
use rustls::pki_types::UnixTime;
use webpki::{EndEntityCert, RawPublicKeyEntity, VerifiedPath};
use x509_cert::certificate::Version;
use x509_cert::der::oid::AssociatedOid;
use x509_cert::der::oid::db::rfc5280::{ID_KP_CLIENT_AUTH, ID_KP_SERVER_AUTH};
use x509_cert::der::{Any, Decode, Encode};
use x509_cert::ext::pkix::name::GeneralName;
use x509_cert::ext::pkix::{BasicConstraints, ExtendedKeyUsage, KeyUsage, NameConstraints, SubjectAltName};

use super::certificate::Certificate;

#[allow(deprecated, reason = "ring lacks post-quantum key exchange, which only the much larger aws-lc has")]
pub static RING: LazyLock<CryptoProvider> = LazyLock::new(rustls::crypto::ring::default_provider);
pub static ALGORITHMS: LazyLock<WebPkiSupportedAlgorithms> = LazyLock::new(|| RING.signature_verification_algorithms);

pub static SYSTEM: LazyLock<Vec<Certificate>> =
    LazyLock::new(|| rustls_native_certs::load_native_certs().certs.iter().filter_map(Certificate::parse).collect());

pub static EXTRA: LazyLock<Vec<Certificate>> = LazyLock::new(|| {
    let Some(path) = std::env::var_os("NODE_EXTRA_CA_CERTS").filter(|path| !path.is_empty()) else { return vec![] };
    let pem = std::fs::read(&path).unwrap_or_else(|error| {
        let warning = format!("Warning: Ignoring extra certs from `{}`, load failed: {error}\n", path.display());
        let _ = std::io::Write::write_all(&mut std::io::stderr(), warning.as_bytes());
        vec![]
    });
    Certificate::all_in(pem.strip_prefix("\u{feff}".as_bytes()).unwrap_or(&pem)).flatten().collect()
});

/// OpenSSL's code and message.
pub type Refusal = (&'static str, &'static str);

const EXPIRED: Refusal = ("CERT_HAS_EXPIRED", "certificate has expired");
const NOT_YET_VALID: Refusal = ("CERT_NOT_YET_VALID", "certificate is not yet valid");
const WRONG_PURPOSE: Refusal = ("INVALID_PURPOSE", "unsuitable certificate purpose");
const NOT_AUTHORITY: Refusal = ("INVALID_PURPOSE", "an issuer is not a certificate authority");
const BAD_SIGNATURE: Refusal = ("CERT_SIGNATURE_FAILURE", "certificate signature failure");
const OLD_VERSION: Refusal = ("CERT_REJECTED", "a version 1 certificate must be signed by an unconstrained root");
pub const ABSENT: Refusal = ("UNABLE_TO_GET_ISSUER_CERT", "unable to get issuer certificate");

/// The verification of one peer.
pub struct Inquiry<'a> {
    pub leaf: &'a Certificate,
    /// The other certificates that the peer sent.
    pub sent: &'a [Certificate],
    pub trusted: Vec<&'a Certificate>,
    /// Whether a trusted certificate is a root even if another issued it.
    pub partial_chains: bool,
    pub peer_is_server: bool,
    pub now: Duration,
}

impl<'a> Inquiry<'a> {
    pub fn ancestry(&self) -> Vec<&'a Certificate> {
        self.leaf.ancestry(self.trusted.iter().copied().chain(self.sent))
    }

    pub fn verdict(&self) -> Result<(), Refusal> {
        self.check_fitness(self.leaf)?;
        if !allows(self.leaf, |usage: KeyUsage| usage.digital_signature() || usage.key_encipherment()) {
            return Err(WRONG_PURPOSE);
        }
        let outcome = match self.leaf.fields().version() {
            Version::V1 => self.check_version_1(),
            _ => self.check_chain().map_err(explain),
        };
        outcome.map_err(|refusal| self.diagnose().err().unwrap_or(refusal))
    }

    fn is_root(&self, certificate: &Certificate) -> bool {
        (self.partial_chains || certificate.is_self_issued()) && self.trusted.contains(&certificate)
    }

    /// Whether it is current, and meant for this side of a connection.
    fn check_fitness(&self, certificate: &Certificate) -> Result<(), Refusal> {
        let purpose = if self.peer_is_server { ID_KP_SERVER_AUTH } else { ID_KP_CLIENT_AUTH };
        match certificate.period() {
            [first, _] if self.now < first => Err(NOT_YET_VALID),
            [_, last] if self.now > last => Err(EXPIRED),
            _ if !allows(certificate, |usages: ExtendedKeyUsage| usages.0.contains(&purpose)) => Err(WRONG_PURPOSE),
            _ => Ok(()),
        }
    }

    fn check_authority(&self, certificate: &Certificate) -> Result<(), Refusal> {
        let is_authority = match certificate.extension::<BasicConstraints>() {
            Some(constraints) => constraints.ca,
            None => certificate.fields().version() == Version::V1 && certificate.is_self_issued(),
        };
        if !is_authority || !allows(certificate, |usage: KeyUsage| usage.key_cert_sign()) {
            return Err(NOT_AUTHORITY);
        }
        self.check_fitness(certificate)
    }

    /// The fit roots that one of `children` names as its issuer.
    fn roots_of(&self, children: &[&Certificate]) -> Vec<&'a Certificate> {
        let is_named = |root: &&Certificate| children.iter().any(|child| child.names_as_issuer(root));
        let named = self.trusted.iter().copied().filter(is_named);
        named.filter(|root| self.is_root(root) && self.check_authority(root).is_ok()).collect()
    }

    /// Such a certificate has no extensions, so only its signature is left to check.
    fn check_version_1(&self) -> Result<(), Refusal> {
        if self.leaf.fields().extensions().is_some() {
            return Err(OLD_VERSION);
        }
        if self.is_root(self.leaf) {
            return Ok(());
        }
        let mut roots = self.roots_of(&[self.leaf]);
        roots.retain(|root| !root.has_extension::<NameConstraints>());
        match roots.iter().any(|root| has_signed(root, self.leaf)) {
            true => Ok(()),
            false => Err(if roots.is_empty() { OLD_VERSION } else { BAD_SIGNATURE }),
        }
    }

    fn check_chain(&self) -> Result<(), webpki::Error> {
        let leaf = EndEntityCert::try_from(&self.leaf.der)?;
        if self.is_root(self.leaf) {
            return Ok(());
        }
        let mut links: Vec<_> = self.trusted.iter().copied().chain(self.sent).collect();
        links.retain(|link| !link.is_self_issued() && self.check_authority(link).is_ok());
        let roots = self.roots_of(&[&links[..], &[self.leaf]].concat());
        let (roots, anchors): (Vec<_>, Vec<_>) = roots
            .into_iter()
            .filter_map(|root| Some((root, webpki::anchor_from_trusted_cert(&root.der).ok()?)))
            .unzip();

        let check_path = |path: &VerifiedPath| {
            let index = anchors.iter().position(|anchor| std::ptr::eq(anchor, path.anchor()));
            let root = roots[index.ok_or(webpki::Error::UnknownIssuer)?];
            let is_used = |link: &&Certificate| path.intermediate_certificates().any(|used| used.der() == link.der);
            let limit = root.extension::<BasicConstraints>().and_then(|constraints| constraints.path_len_constraint);
            if limit.is_some_and(|limit| path.intermediate_certificates().count() > usize::from(limit)) {
                return Err(webpki::Error::PathLenConstraintViolated);
            }
            // A host is then matched with the common name, to which webpki applies no constraint.
            let mut issuers = links.iter().copied().filter(is_used).chain([root]);
            if self.peer_is_server
                && lacks_dns_name(self.leaf)
                && issuers.any(Certificate::has_extension::<NameConstraints>)
            {
                return Err(webpki::Error::NameConstraintViolation);
            }
            Ok(())
        };
        let usage = if self.peer_is_server { webpki::KeyUsage::server_auth() } else { webpki::KeyUsage::client_auth() };
        let intermediates: Vec<_> = links.iter().map(|link| link.der.as_ref().into()).collect();
        let now = UnixTime::since_unix_epoch(self.now);
        leaf.verify_for_usage(ALGORITHMS.all, &anchors, &intermediates, now, usage, None, Some(&check_path)).map(drop)
    }

    /// Looks for the plainest reason why a chain was refused.
    fn diagnose(&self) -> Result<(), Refusal> {
        let ancestry = self.ancestry();
        let (top, is_alone) = (ancestry[ancestry.len() - 1], ancestry.len() == 1);
        match top.is_self_issued() {
            _ if ancestry.iter().any(|certificate| self.is_root(certificate)) => {
                ancestry[1..].iter().try_for_each(|issuer| self.check_authority(issuer))
            }
            true if is_alone => Err(("DEPTH_ZERO_SELF_SIGNED_CERT", "self-signed certificate")),
            true => Err(("SELF_SIGNED_CERT_IN_CHAIN", "self-signed certificate in certificate chain")),
            false if is_alone => Err(("UNABLE_TO_VERIFY_LEAF_SIGNATURE", "unable to verify the first certificate")),
            false if self.trusted.contains(&top) => Err(ABSENT),
            false => Err(("UNABLE_TO_GET_ISSUER_CERT_LOCALLY", "unable to get local issuer certificate")),
        }
    }
}

/// Whether the extension `T` is absent, or else well formed and passes `test`.
fn allows<'a, T>(certificate: &'a Certificate, test: impl FnOnce(T) -> bool) -> bool
where
    T: Decode<'a> + AssociatedOid,
{
    !certificate.has_extension::<T>() || certificate.extension().is_some_and(test)
}

fn lacks_dns_name(certificate: &Certificate) -> bool {
    let names = certificate.extension::<SubjectAltName>().map(|names| names.0).unwrap_or_default();
    !names.iter().any(|name| matches!(name, GeneralName::DnsName(_)))
}

fn has_signed(issuer: &Certificate, child: &Certificate) -> bool {
    let check = || {
        let (public_key, signed) = (issuer.public_key(), child.fields().to_der().ok()?);
        let key = RawPublicKeyEntity::try_from(&public_key).ok()?;
        let signature = child.parsed.signature().as_bytes()?;
        let named = Any::encode_from(child.fields().signature()).ok()?;
        let mut algorithms = ALGORITHMS.all.iter().filter(|algorithm| *algorithm.signature_alg_id() == *named.value());
        algorithms.find_map(|algorithm| key.verify_signature(*algorithm, &signed, signature).ok())
    };
    check().is_some()
}

fn explain(error: webpki::Error) -> Refusal {
    use webpki::Error::*;
    match error {
        InvalidSignatureForPublicKey | SignatureAlgorithmMismatch => BAD_SIGNATURE,
        UnsupportedSignatureAlgorithmContext(_) | UnsupportedSignatureAlgorithmForPublicKeyContext(_) => {
            (BAD_SIGNATURE.0, "certificate is signed with a weak or unsupported algorithm")
        }
        CaUsedAsEndEntity => (WRONG_PURPOSE.0, "an authority's certificate cannot identify a peer"),
        EndEntityUsedAsCa => NOT_AUTHORITY,
        PathLenConstraintViolated => ("PATH_LENGTH_EXCEEDED", "path length constraint exceeded"),
        MaximumPathDepthExceeded => ("CERT_CHAIN_TOO_LONG", "certificate chain too long"),
        NameConstraintViolation => ("UNSPECIFIED", "permitted subtree violation"),
        UnsupportedCriticalExtension => ("UNSPECIFIED", "unhandled critical extension"),
        _ => ("CERT_REJECTED", "certificate rejected"),
    }
}
