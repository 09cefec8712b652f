//! The op of `node:tls`. `ops.d.ts` lists the calls and their arguments.

mod certificate;
mod credentials;
mod session;
mod trust;

use std::cell::RefCell;
use std::ffi::CStr;
use std::rc::Rc;

use deno_core::{GarbageCollected, OpDecl, cppgc, op2, v8};
use rustls::pki_types::{ServerName, UnixTime};
use weft_base::{Exception, settle};

use crate::call::{Args, Outcome, Reply, unknown};
use certificate::{Certificate, bytes, list};
use credentials::{Identity, ProofOfKey};
use session::{Offer, Session, Yield};

pub const OPS: &[OpDecl] = &[op_tls()];

/// What JavaScript holds. It is freed with the object, or with the isolate.
#[derive(Clone)]
enum Held {
    Certificates(Rc<[Certificate]>),
    Identity(Identity),
    Session(Rc<RefCell<Session>>),
}

// SAFETY: it holds nothing that the collector has to trace.
unsafe impl GarbageCollected for Held {
    fn trace(&self, _visitor: &mut v8::cppgc::Visitor) {}

    fn get_name(&self) -> &'static CStr {
        c"Tls"
    }
}

/// The arguments of a call, with what each of them holds.
struct Call<'a, 's, 'i> {
    args: Args<'a, 's, 'i>,
    held: Vec<Option<Held>>,
}

#[op2(reentrant)]
fn op_tls<'s>(
    scope: &mut v8::PinScope<'s, '_>,
    #[string] name: &str,
    arguments: v8::Local<'s, v8::Value>,
) -> v8::Local<'s, v8::Value> {
    let values = elements(scope, arguments);
    let unwrap = |value: &v8::Local<'s, v8::Value>| {
        cppgc::try_unwrap_cppgc_object::<Held>(scope, *value).map(|held| Held::clone(&held))
    };
    let held = values.iter().map(unwrap).collect();
    let call = Call { args: Args { scope, values: &values }, held };
    let result = match call.held.first() {
        _ if name.starts_with("new") => match call.create(name) {
            Ok(held) => return cppgc::make_cppgc_object(scope, held).into(),
            Err(exception) => Err(exception),
        },
        Some(Some(Held::Session(session))) => call.on_session(name, &mut session.borrow_mut()),
        _ => call.on_certificates(name),
    };
    settle(scope, result)
}

fn elements<'s>(scope: &v8::PinScope<'s, '_>, array: v8::Local<'s, v8::Value>) -> Vec<v8::Local<'s, v8::Value>> {
    let Ok(array) = array.try_cast::<v8::Array>() else { return vec![] };
    (0..array.length())
        .map(|index| array.get_index(scope, index).unwrap_or_else(|| v8::undefined(scope).into()))
        .collect()
}

impl Call<'_, '_, '_> {
    fn each<T>(&self, index: usize, read: impl Fn(&Args, usize) -> T) -> Vec<T> {
        let values = elements(self.args.scope, self.args.values[index]);
        (0..values.len()).map(|index| read(&Args { scope: self.args.scope, values: &values }, index)).collect()
    }

    fn byte_strings(&self, index: usize) -> Vec<Vec<u8>> {
        self.each(index, |args, index| args.bytes(index))
    }

    fn certificates(&self, index: usize) -> Option<&[Certificate]> {
        if let Some(Held::Certificates(certificates)) = &self.held[index] { Some(certificates) } else { None }
    }

    /// The four arguments from the second on.
    fn offer(&self) -> Offer {
        let numbers = |index| self.each(index, |args, index| args.number(index) as u16);
        let identity = if let Some(Held::Identity(identity)) = &self.held[4] { identity } else { &Identity::default() };
        Offer { suites: numbers(1), groups: numbers(2), protocols: self.byte_strings(3), identity: identity.clone() }
    }

    fn create(&self, name: &str) -> Result<Held, Exception> {
        let session = match name {
            "newCertificates" => {
                let texts = self.byte_strings(0);
                return Ok(Held::Certificates(
                    texts.iter().flat_map(|pem| Certificate::all_in(pem)).flatten().collect(),
                ));
            }
            "newIdentity" => {
                let issuers = self.certificates(2).unwrap_or_default();
                return Identity::load(&self.byte_strings(0), &self.byte_strings(1), issuers).map(Held::Identity);
            }
            "newClient" => {
                let name = self.args.text(0);
                let invalid = |_| {
                    let message = format!("The property 'options.servername' must be a host name. Received {name:?}");
                    Exception::coded("TypeError", "ERR_INVALID_ARG_VALUE", message)
                };
                let server =
                    (!name.is_empty()).then(|| ServerName::try_from(name.clone())).transpose().map_err(invalid)?;
                let refused = |error| Exception::coded("Error", "ERR_SSL_NO_PROTOCOLS_AVAILABLE", format!("{error}"));
                Session::connect(self.offer(), server).map_err(refused)?
            }
            _ => Session::Listening(Box::default()),
        };
        Ok(Held::Session(Rc::new(RefCell::new(session))))
    }

    fn on_certificates(&self, name: &str) -> Outcome {
        let certificates = match (name, &self.held[0]) {
            ("describe", Some(Held::Identity(identity))) => {
                return Ok(identity.leaf().as_ref().map_or(Reply::Nothing, Certificate::describe));
            }
            ("list", Some(Held::Certificates(certificates))) => certificates,
            ("list", None) if self.args.text(0) == "extra" => &trust::EXTRA[..],
            ("list", None) => &trust::SYSTEM[..],
            _ => return unknown(name),
        };
        Ok(list(Some(certificates), |certificate| bytes(&certificate.der)))
    }

    fn on_session(&self, name: &str, session: &mut Session) -> Outcome {
        let args = &self.args;
        let mut out = Yield::default();
        let result = match name {
            "receive" => args.with_bytes(1, |input| session.receive(input, &mut out)),
            "send" => args.with_bytes(1, |plaintext| {
                // Each record of 16 KiB grows by less than 32 bytes.
                out.for_peer.reserve(plaintext.len() + plaintext.len() / 512 + 32);
                session.send(plaintext)
            }),
            "accept" => {
                let proof = args.flag(5).then(|| ProofOfKey { is_required: args.flag(6) });
                session.accept(self.offer(), proof, args.flag(7), &mut out)
            }
            "finish" => {
                session.connection().into_iter().for_each(|connection| connection.send_close_notify());
                Ok(())
            }
            "close" => {
                *session = Session::Closed;
                Ok(())
            }
            _ => return self.ask(name, session),
        };
        session.flush(&mut out);
        let stage = match session {
            Session::Greeted(..) => "greeted",
            Session::Open(_) if out.peer_has_closed => "ended",
            Session::Open(connection) if !connection.is_handshaking() => "open",
            _ => "handshake",
        };
        let some = |data: Vec<u8>| if data.is_empty() { Reply::Nothing } else { Reply::Bytes(data) };
        let failure = list(result.err().map(|error| [session::reason(&error), error.to_string()]), Reply::text);
        Ok(Reply::List(vec![some(out.for_peer), some(out.plaintext), Reply::text(stage), failure]))
    }

    fn ask(&self, name: &str, session: &mut Session) -> Outcome {
        if let ("greeting", Session::Greeted(accepted, _)) = (name, &*session) {
            let hello = accepted.client_hello();
            let protocols = list(hello.alpn(), |protocol| Reply::Text(protocol.to_vec()));
            return Ok(Reply::List(vec![hello.server_name().map_or(Reply::Nothing, Reply::text), protocols]));
        }
        let Some(connection) = session.connection().filter(|connection| !connection.is_handshaking()) else {
            return Ok(Reply::Nothing);
        };
        match name {
            "agreement" => {
                let suite = connection.negotiated_cipher_suite().map_or(0, |suite| u16::from(suite.suite()));
                let group = connection.negotiated_key_exchange_group().map_or(0, |group| u16::from(group.name()));
                let protocol = connection.alpn_protocol().map_or(Reply::Bool(false), |name| Reply::Text(name.to_vec()));
                Ok(Reply::List(vec![Reply::Number(suite.into()), Reply::Number(group.into()), protocol]))
            }
            "keyingMaterial" => {
                let context = self.args.view(3).map(|_| self.args.bytes(3));
                let output = vec![0; self.args.number(1) as usize];
                let material = connection.export_keying_material(output, &self.args.bytes(2), context.as_deref());
                let refused = |error| Exception::coded("RangeError", "ERR_OUT_OF_RANGE", format!("{error}"));
                material.map(Reply::Bytes).map_err(refused)
            }
            "verify" | "peerChain" => Ok(self.inquire(name, connection)),
            _ => unknown(name),
        }
    }

    fn inquire(&self, name: &str, connection: &rustls::Connection) -> Reply {
        let refusal = |(code, message): trust::Refusal| list(Some([code, message]), Reply::text);
        let chain = connection.peer_certificates().unwrap_or_default();
        let Some(leaf) = &chain.first().and_then(Certificate::parse) else {
            return if name == "verify" { refusal(trust::ABSENT) } else { Reply::List(vec![]) };
        };
        let sent: Vec<_> = chain[1..].iter().filter_map(Certificate::parse).collect();
        let inquiry = trust::Inquiry {
            leaf,
            sent: &sent,
            trusted: match self.certificates(1) {
                Some(given) => given.iter().collect(),
                None => trust::SYSTEM.iter().chain(&*trust::EXTRA).collect(),
            },
            partial_chains: self.args.flag(2),
            peer_is_server: matches!(connection, rustls::Connection::Client(_)),
            now: std::time::Duration::from_secs(UnixTime::now().as_secs()),
        };
        match name {
            "verify" => inquiry.verdict().map_or_else(refusal, |()| Reply::Bool(true)),
            _ => list(Some(inquiry.ancestry()), Certificate::describe),
        }
    }
}
