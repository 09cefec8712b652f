//! What an X.509 certificate says. Nothing here decides whether to believe it.

use std::time::Duration;

use rustls::pki_types::pem::PemObject;
use rustls::pki_types::{CertificateDer, SubjectPublicKeyInfoDer};
use sha2::Digest;
use x509_cert::certificate::{CertificateInner, Raw, TbsCertificateInner};
use x509_cert::der::asn1::{Any, ObjectIdentifier, UintRef};
use x509_cert::der::oid::AssociatedOid;
use x509_cert::der::{Decode, Encode};
use x509_cert::ext::pkix::name::{DirectoryString, GeneralName};
use x509_cert::ext::pkix::{AuthorityInfoAccessSyntax, BasicConstraints, ExtendedKeyUsage, SubjectAltName};
use x509_cert::name::Name;

use crate::call::Reply;

/// Longer than any chain that is accepted.
const MAX_ANCESTRY: usize = 10;

#[derive(Debug, Clone)]
pub struct Certificate {
    pub der: CertificateDer<'static>,
    pub parsed: CertificateInner<Raw>,
}

impl PartialEq for Certificate {
    fn eq(&self, other: &Self) -> bool {
        self.der == other.der
    }
}

impl Certificate {
    pub fn parse(der: &CertificateDer) -> Option<Self> {
        Some(Self { parsed: CertificateInner::from_der(der).ok()?, der: der.clone().into_owned() })
    }

    /// One item for each certificate in `pem`, which is `None` if it is malformed.
    pub fn all_in(pem: &[u8]) -> impl Iterator<Item = Option<Self>> {
        CertificateDer::pem_slice_iter(pem).map(|der| Self::parse(&der.ok()?))
    }

    pub fn fields(&self) -> &TbsCertificateInner<Raw> {
        self.parsed.tbs_certificate()
    }

    pub fn public_key(&self) -> SubjectPublicKeyInfoDer<'static> {
        self.fields().subject_public_key_info().to_der().unwrap_or_default().into()
    }

    pub fn has_extension<T: AssociatedOid>(&self) -> bool {
        self.fields().extensions().is_some_and(|all| all.iter().any(|extension| extension.extn_id == T::OID))
    }

    /// `None` if it is absent, malformed or repeated.
    pub fn extension<'a, T: Decode<'a> + AssociatedOid>(&'a self) -> Option<T> {
        self.fields().get_extension().ok()?.map(|(_critical, value)| value)
    }

    /// The first and last moments of its validity, since 1970.
    pub fn period(&self) -> [Duration; 2] {
        let validity = self.fields().validity();
        [validity.not_before.to_unix_duration(), validity.not_after.to_unix_duration()]
    }

    pub fn names_as_issuer(&self, other: &Self) -> bool {
        self.fields().issuer() == other.fields().subject()
    }

    pub fn is_self_issued(&self) -> bool {
        self.names_as_issuer(self)
    }

    /// This certificate, its issuer, and so on, going by names alone. Earlier candidates are preferred.
    pub fn ancestry<'a>(&'a self, candidates: impl Iterator<Item = &'a Self> + Clone) -> Vec<&'a Self> {
        let issuer = |child: &&'a Self| match child.is_self_issued() {
            true => None,
            false => candidates.clone().find(|candidate| child.names_as_issuer(candidate)),
        };
        std::iter::successors(Some(self), issuer).take(MAX_ANCESTRY).collect()
    }

    /// A `Description` of `ops.d.ts`.
    pub fn describe(&self) -> Reply {
        let fields = self.fields();
        let key = fields.subject_public_key_info();
        let key_bytes = key.subject_public_key.raw_bytes();
        let curve = key.algorithm.parameters.as_ref().and_then(|value| value.decode_as::<ObjectIdentifier>().ok());
        let rsa_numbers = Vec::<UintRef>::from_der(key_bytes).ok();
        let digests = [
            sha1::Sha1::digest(&self.der).to_vec(),
            sha2::Sha256::digest(&self.der).to_vec(),
            sha2::Sha512::digest(&self.der).to_vec(),
        ];
        let access = self.extension::<AuthorityInfoAccessSyntax>().map(|access| access.0);
        Reply::List(vec![
            bytes(&self.der),
            describe_name(fields.subject()),
            describe_name(fields.issuer()),
            list(self.extension::<SubjectAltName>().map(|names| names.0), |name| describe_general_name(&name)),
            list(access, |one| Reply::List(vec![oid(one.access_method), describe_general_name(&one.access_location)])),
            Reply::Bool(self.extension::<BasicConstraints>().is_some_and(|constraints| constraints.ca)),
            list(Some(self.period()), |moment| Reply::Number(moment.as_millis() as f64)),
            list(Some(digests), Reply::Bytes),
            list(self.extension::<ExtendedKeyUsage>().map(|usages| usages.0), oid),
            bytes(fields.serial_number().as_bytes()),
            if curve.is_some() { bytes(key_bytes) } else { bytes(&self.public_key()) },
            curve.map_or(Reply::Nothing, oid),
            list(rsa_numbers, |number| bytes(number.as_bytes())),
        ])
    }
}

pub fn bytes(data: &[u8]) -> Reply {
    Reply::Bytes(data.to_vec())
}

pub fn list<T>(items: Option<impl IntoIterator<Item = T>>, describe: impl Fn(T) -> Reply) -> Reply {
    items.map_or(Reply::Nothing, |items| Reply::List(items.into_iter().map(describe).collect()))
}

fn oid(oid: ObjectIdentifier) -> Reply {
    Reply::text(oid.to_string())
}

fn describe_name(name: &Name) -> Reply {
    let text = |value: &Any| match DirectoryString::try_from(value) {
        Ok(text) => Reply::text(String::from(text)),
        Err(_) => Reply::Text(value.value().to_vec()),
    };
    list(Some(name.iter()), |attribute| Reply::List(vec![oid(attribute.oid), text(&attribute.value)]))
}

fn describe_general_name(name: &GeneralName) -> Reply {
    let (kind, value) = match name {
        GeneralName::DnsName(name) => ("DNS", name.to_string()),
        GeneralName::Rfc822Name(address) => ("email", address.to_string()),
        GeneralName::UniformResourceIdentifier(uri) => ("URI", uri.to_string()),
        GeneralName::IpAddress(address) => ("IP Address", describe_address(address.as_bytes())),
        GeneralName::DirectoryName(name) => ("DirName", name.to_string()),
        GeneralName::RegisteredId(id) => ("Registered ID", id.to_string()),
        GeneralName::OtherName(_) => ("othername", "<unsupported>".into()),
        GeneralName::EdiPartyName(_) => ("EdiPartyName", "<unsupported>".into()),
    };
    Reply::List(vec![Reply::text(kind), Reply::text(value)])
}

fn describe_address(address: &[u8]) -> String {
    match (address, address.as_chunks()) {
        ([a, b, c, d], _) => format!("{a}.{b}.{c}.{d}"),
        (_, (groups, [])) if groups.len() == 8 => {
            groups.iter().map(|group| format!("{:X}", u16::from_be_bytes(*group))).collect::<Vec<_>>().join(":")
        }
        _ => "<invalid>".into(),
    }
}
