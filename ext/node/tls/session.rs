//! One TLS connection. It does no I/O: bytes are given to it, and it gives bytes back.

use std::io::{BufRead, Write};
use std::net::Ipv4Addr;
use std::sync::Arc;

use rustls::client::Resumption;
use rustls::crypto::CryptoProvider;
use rustls::pki_types::ServerName;
use rustls::server::{Accepted, AcceptedAlert, Acceptor, NoServerSessionStorage};
use rustls::{ClientConfig, ClientConnection, Connection, Error, ServerConfig, SupportedProtocolVersion};

use super::credentials::{Identity, ProofOfKey};
use super::trust::RING;

/// What either side of a connection offers.
pub struct Offer {
    /// By their numbers in the protocol, most wanted first. They also decide the versions of TLS.
    pub suites: Vec<u16>,
    pub groups: Vec<u16>,
    pub protocols: Vec<Vec<u8>>,
    pub identity: Identity,
}

impl Offer {
    fn provider(&self) -> (Arc<CryptoProvider>, Vec<&'static SupportedProtocolVersion>) {
        let suite = |id: &u16| RING.cipher_suites.iter().copied().find(|suite| suite.suite() == (*id).into());
        let group = |id: &u16| RING.kx_groups.iter().copied().find(|group| group.name() == (*id).into());
        let cipher_suites: Vec<_> = self.suites.iter().filter_map(suite).collect();
        let versions = cipher_suites.iter().map(|suite| suite.version()).collect();
        let kx_groups = self.groups.iter().filter_map(group).collect();
        (Arc::new(CryptoProvider { cipher_suites, kx_groups, ..RING.clone() }), versions)
    }
}

#[derive(Default)]
pub enum Session {
    /// A server that waits for the client's greeting.
    Listening(Box<Acceptor>),
    /// A server that has yet to choose its answer, and the bytes that have come since the greeting.
    Greeted(Box<Accepted>, Vec<u8>),
    Open(Box<Connection>),
    #[default]
    Closed,
}

/// What a step produced, also if it then failed.
#[derive(Default)]
pub struct Yield {
    pub plaintext: Vec<u8>,
    pub for_peer: Vec<u8>,
    pub peer_has_closed: bool,
}

impl Yield {
    fn alert(&mut self, (error, mut alert): (Error, AcceptedAlert)) -> Error {
        let _ = alert.write_all(&mut self.for_peer);
        error
    }
}

fn from_io(error: std::io::Error) -> Error {
    Error::General(error.to_string())
}

impl Session {
    pub fn connect(offer: Offer, name: Option<ServerName<'static>>) -> Result<Self, Error> {
        let (provider, versions) = offer.provider();
        let mut config = ClientConfig::builder_with_provider(provider)
            .with_protocol_versions(&versions)?
            .dangerous()
            .with_custom_certificate_verifier(Arc::new(ProofOfKey { is_required: true }))
            .with_client_cert_resolver(Arc::new(offer.identity));
        config.alpn_protocols = offer.protocols;
        config.resumption = Resumption::disabled();
        // An address is never sent as a server's name.
        let name = name.unwrap_or_else(|| Ipv4Addr::UNSPECIFIED.into());
        Ok(Self::open(ClientConnection::new(Arc::new(config), name)?))
    }

    fn open(connection: impl Into<Connection>) -> Self {
        let mut connection = Box::new(connection.into());
        connection.set_buffer_limit(None);
        Self::Open(connection)
    }

    /// Answers the greeting. With `proof`, the client is asked for a certificate.
    pub fn accept(
        &mut self,
        offer: Offer,
        proof: Option<ProofOfKey>,
        own_order: bool,
        out: &mut Yield,
    ) -> Result<(), Error> {
        let Self::Greeted(accepted, unread) = std::mem::take(self) else { return Ok(()) };
        let (provider, versions) = offer.provider();
        let builder = ServerConfig::builder_with_provider(provider).with_protocol_versions(&versions)?;
        let builder = match proof {
            Some(proof) => builder.with_client_cert_verifier(Arc::new(proof)),
            None => builder.with_no_client_auth(),
        };
        let mut config = builder.with_cert_resolver(Arc::new(offer.identity));
        config.alpn_protocols = offer.protocols;
        config.ignore_client_order = own_order;
        config.session_storage = Arc::new(NoServerSessionStorage {});
        config.send_tls13_tickets = 0;
        *self = Self::open(accepted.into_connection(Arc::new(config)).map_err(|failure| out.alert(failure))?);
        self.receive(&unread, out)
    }

    pub fn receive(&mut self, mut input: &[u8], out: &mut Yield) -> Result<(), Error> {
        match self {
            Self::Listening(acceptor) => {
                while !input.is_empty() {
                    acceptor.read_tls(&mut input).map_err(from_io)?;
                    if let Some(accepted) = acceptor.accept().map_err(|failure| out.alert(failure))? {
                        *self = Self::Greeted(Box::new(accepted), input.to_vec());
                        break;
                    }
                }
            }
            Self::Greeted(_, unread) => unread.extend(input),
            Self::Open(connection) => loop {
                let processed = connection.process_new_packets();
                let mut reader = connection.reader();
                while let Ok(chunk @ [_, ..]) = reader.fill_buf() {
                    out.plaintext.reserve(chunk.len() + input.len());
                    out.plaintext.extend(chunk);
                    let length = chunk.len();
                    reader.consume(length);
                }
                out.peer_has_closed = processed?.peer_has_closed();
                if input.is_empty() || connection.read_tls(&mut input).map_err(from_io)? == 0 {
                    break;
                }
            },
            Self::Closed => {}
        }
        Ok(())
    }

    pub fn connection(&mut self) -> Option<&mut Connection> {
        if let Self::Open(connection) = self { Some(connection) } else { None }
    }

    pub fn send(&mut self, plaintext: &[u8]) -> Result<(), Error> {
        self.connection().map_or(Ok(()), |connection| connection.writer().write_all(plaintext).map_err(from_io))
    }

    /// Moves what is to be sent into `out`.
    pub fn flush(&mut self, out: &mut Yield) {
        let Some(connection) = self.connection() else { return };
        while connection.wants_write() && connection.write_tls(&mut out.for_peer).is_ok() {}
    }
}

/// OpenSSL's words for a failure, from which Node's code is made.
pub fn reason(error: &Error) -> String {
    use rustls::PeerIncompatible::*;
    let fixed = match error {
        Error::AlertReceived(alert) => {
            let family = match u8::from(*alert) {
                10 | 20 | 30 | 40..=47 => "ssl/tls",
                109 | 116 => "tlsv13",
                _ => "tlsv1",
            };
            let mut words = format!("{family} alert");
            for letter in format!("{alert:?}").replace("CA", "Ca").chars() {
                words.extend(letter.is_uppercase().then_some(' '));
                words.push(letter.to_ascii_lowercase());
            }
            return words;
        }
        Error::InvalidMessage(
            rustls::InvalidMessage::InvalidContentType | rustls::InvalidMessage::UnknownProtocolVersion,
        ) => "wrong version number",
        Error::InvalidMessage(_) => "bad packet",
        Error::InappropriateMessage { .. } | Error::InappropriateHandshakeMessage { .. } => "unexpected message",
        Error::DecryptError => "decryption failed or bad record mac",
        Error::NoCertificatesPresented => "peer did not return a certificate",
        Error::NoApplicationProtocol => "no application protocol",
        Error::InvalidCertificate(_) => "bad signature",
        Error::PeerIncompatible(NoCipherSuitesInCommon | NoSignatureSchemesInCommon) => "no shared cipher",
        Error::PeerIncompatible(NoKxGroupsInCommon) => "no suitable key share",
        Error::PeerIncompatible(_) => "unsupported protocol",
        _ => "handshake failure",
    };
    fixed.into()
}
