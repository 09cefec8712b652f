//! The system's resolver. A failure is the number by which Node knows it.

use dns_lookup::{AddrInfoHints, LookupError, getaddrinfo, getnameinfo};

use super::{address, negated};
use crate::call::Reply;

fn failure(error: LookupError) -> Reply {
    let number = match error.error_num() {
        libc::EAI_AGAIN => -3001,
        libc::EAI_BADFLAGS => -3002,
        libc::EAI_FAMILY => -3005,
        libc::EAI_MEMORY => -3006,
        libc::EAI_NODATA => -3007,
        libc::EAI_NONAME => -3008,
        libc::EAI_OVERFLOW => -3009,
        // glibc's EAI_ADDRFAMILY.
        -9 => -3000,
        0 | libc::EAI_SYSTEM => negated(error),
        _ => -3004,
    };
    Reply::Number(number.into())
}

/// The addresses of `host`, of either family if `family` is 0.
pub fn lookup(host: &str, family: i64, flags: i32) -> Reply {
    let address = if family == 0 { libc::AF_UNSPEC } else { address::domain(family).into() };
    let hints = AddrInfoHints { flags, address, socktype: libc::SOCK_STREAM, protocol: 0 };
    getaddrinfo(Some(host), None, Some(hints)).map_or_else(failure, |found| {
        Reply::List(found.flatten().map(|info| Reply::text(info.sockaddr.ip().to_string())).collect())
    })
}

pub fn lookup_service(address: &str, port: u16) -> Reply {
    match address::parse(address, port) {
        Ok(address) => getnameinfo(&address, libc::NI_NAMEREQD)
            .map_or_else(failure, |(host, service)| Reply::List(vec![Reply::text(host), Reply::text(service)])),
        Err(error) => Reply::Number(negated(error).into()),
    }
}
