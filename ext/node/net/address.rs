//! Socket addresses, to and from the form that JavaScript holds.

use std::io;
use std::net::{IpAddr, SocketAddr, SocketAddrV6};

use nix::errno::Errno;
use nix::net::if_::{if_indextoname, if_nametoindex};
use socket2::{Domain, SockAddr};

use crate::call::{Args, Reply};

/// For 4, 6, or else 0 for a Unix socket.
pub fn domain(family: i64) -> Domain {
    match family {
        4 => Domain::IPV4,
        6 => Domain::IPV6,
        _ => Domain::UNIX,
    }
}

/// An IPv6 address may end in `%` and the name or index of an interface.
pub fn parse(text: &str, port: u16) -> io::Result<SocketAddr> {
    let (ip, zone) = text.split_once('%').map_or((text, None), |(ip, zone)| (ip, Some(zone)));
    match (ip.parse(), zone) {
        (Ok(ip), None) => Ok(SocketAddr::new(ip, port)),
        (Ok(IpAddr::V6(ip)), Some(zone)) => {
            let interface = if_nametoindex(zone).ok().or_else(|| zone.parse().ok()).unwrap_or(0);
            Ok(SocketAddrV6::new(ip, port, 0, interface).into())
        }
        _ => Err(Errno::EINVAL.into()),
    }
}

/// From the arguments at `index`: an IP address and a port, or a path alone.
pub fn from_args(args: &Args, index: usize) -> io::Result<SockAddr> {
    if args.values[index + 1].is_undefined() {
        return SockAddr::unix(args.path(index));
    }
    parse(&args.text(index), args.integer(index + 1) as u16).map(SockAddr::from)
}

/// `[address, port]`, or nothing for a Unix socket.
pub fn describe(address: &SockAddr) -> Reply {
    let Some(address) = address.as_socket() else { return Reply::Nothing };
    let mut text = address.ip().to_string().into_bytes();
    if let SocketAddr::V6(address) = address
        && address.scope_id() != 0
        && let Ok(interface) = if_indextoname(address.scope_id())
    {
        text.push(b'%');
        text.extend(interface.as_bytes());
    }
    Reply::List(vec![Reply::Text(text), Reply::Number(address.port().into())])
}

/// `[bytes, usual spelling, index of the interface]`.
pub fn dissect(text: &str) -> io::Result<Reply> {
    let address = parse(text, 0)?;
    let (bytes, interface) = match address {
        SocketAddr::V4(address) => (address.ip().octets().to_vec(), 0),
        SocketAddr::V6(address) => (address.ip().octets().to_vec(), address.scope_id()),
    };
    Ok(Reply::List(vec![Reply::Bytes(bytes), Reply::text(address.ip().to_string()), Reply::Number(interface.into())]))
}
