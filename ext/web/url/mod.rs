//! The URL Standard's parser. A URL crosses the boundary as its serialization, which JavaScript takes apart.

use ada_url::{Idna, Url};
use deno_core::{OpDecl, op2, v8};

pub const OPS: &[OpDecl] = &[op_url_parse(), op_url_set(), op_domain_to_unicode()];

/// The serialized URL, or null if there is none.
#[op2]
fn op_url_parse<'s>(
    scope: &mut v8::PinScope<'s, '_>,
    #[string] input: &str,
    #[string] base: Option<String>,
) -> Option<v8::Local<'s, v8::String>> {
    v8::String::new(scope, Url::parse(input, base.as_deref()).ok()?.href())
}

/// `href` after an assignment to one of its parts, or null if the value is refused.
#[op2]
fn op_url_set<'s>(
    scope: &mut v8::PinScope<'s, '_>,
    #[string] href: &str,
    #[string] part: &str,
    #[string] value: &str,
) -> Option<v8::Local<'s, v8::String>> {
    let mut url = Url::parse(href, None).ok()?;
    match part {
        "protocol" => url.set_protocol(value).ok()?,
        "username" => url.set_username(Some(value)).ok()?,
        "password" => url.set_password(Some(value)).ok()?,
        "host" => url.set_host(Some(value)).ok()?,
        "hostname" => url.set_hostname(Some(value)).ok()?,
        "port" => url.set_port(Some(value)).ok()?,
        "pathname" => url.set_pathname(Some(value)).ok()?,
        "search" => url.set_search(Some(value)),
        _ => url.set_hash(Some(value)),
    }
    v8::String::new(scope, url.href())
}

#[op2]
fn op_domain_to_unicode<'s>(
    scope: &mut v8::PinScope<'s, '_>,
    #[string] domain: &str,
) -> Option<v8::Local<'s, v8::String>> {
    v8::String::new(scope, &Idna::unicode(domain))
}
