//! The op of `node:os`. `ops.d.ts` lists the calls.

use std::net::{IpAddr, SocketAddrV4, SocketAddrV6};

use deno_core::{OpDecl, op2, v8};
use nix::errno::Errno;
use nix::ifaddrs::{InterfaceAddress, getifaddrs};
use nix::net::if_::InterfaceFlags;
use nix::sys::socket::SockaddrStorage;
use nix::sys::utsname::uname;
use nix::unistd::{User, geteuid};
use weft_base::settle;

use crate::call::{Outcome, Reply, outcome, unknown};

pub const OPS: &[OpDecl] = &[op_os()];

#[op2(reentrant)]
fn op_os<'s>(
    scope: &mut v8::PinScope<'s, '_>,
    #[string] name: &str,
    pid: i32,
    priority: i32,
) -> v8::Local<'s, v8::Value> {
    settle(scope, call(name, pid as _, priority))
}

fn call(name: &str, pid: libc::id_t, priority: i32) -> Outcome {
    match name {
        "uname" => outcome(
            "uv_os_uname",
            uname().map(|it| {
                Reply::List(
                    [it.sysname(), it.release(), it.version(), it.machine(), it.nodename()].map(Reply::text).into(),
                )
            }),
        ),
        "user" => outcome(
            "uv_os_get_passwd",
            User::from_uid(geteuid()).and_then(|user| user.ok_or(Errno::ENOENT)).map(describe_user),
        ),
        "interfaces" => outcome("uv_interface_addresses", getifaddrs().map(|all| interfaces(&all.collect::<Vec<_>>()))),
        "getPriority" => {
            Errno::clear();
            // SAFETY: it takes no pointer.
            let priority = unsafe { libc::getpriority(libc::PRIO_PROCESS, pid) };
            let result = if Errno::last_raw() == 0 { Ok(Reply::Number(priority.into())) } else { Err(Errno::last()) };
            outcome("uv_os_getpriority", result)
        }
        "setPriority" => {
            // SAFETY: it takes no pointer.
            let status = unsafe { libc::setpriority(libc::PRIO_PROCESS, pid, priority) };
            outcome("uv_os_setpriority", Errno::result(status).map(drop))
        }
        _ => unknown(name),
    }
}

fn describe_user(user: User) -> Reply {
    let ids = [user.uid.as_raw(), user.gid.as_raw()].map(|id| Reply::Number(id.into()));
    Reply::List(
        ids.into_iter().chain([Reply::text(user.name), Reply::text(user.dir), Reply::text(user.shell)]).collect(),
    )
}

fn ip(address: &SockaddrStorage) -> Option<IpAddr> {
    let v4 = address.as_sockaddr_in().map(|address| (*SocketAddrV4::from(*address).ip()).into());
    v4.or_else(|| address.as_sockaddr_in6().map(|address| (*SocketAddrV6::from(*address).ip()).into()))
}

fn interfaces(all: &[InterfaceAddress]) -> Reply {
    let describe = |it: &InterfaceAddress| {
        let (address, netmask) = (it.address?, ip(&it.netmask?)?);
        let mut namesakes = all.iter().filter(|other| other.interface_name == it.interface_name);
        let mac = namesakes.find_map(|other| other.address?.as_link_addr()?.addr()).unwrap_or_default();
        let prefix = match netmask {
            IpAddr::V4(mask) => mask.to_bits().count_ones(),
            IpAddr::V6(mask) => mask.to_bits().count_ones(),
        };
        Some(Reply::List(vec![
            Reply::text(&it.interface_name),
            Reply::text(ip(&address)?.to_string()),
            Reply::text(netmask.to_string()),
            Reply::Number(prefix.into()),
            Reply::text(mac.map(|byte| format!("{byte:02x}")).join(":")),
            Reply::Bool(it.flags.contains(InterfaceFlags::IFF_LOOPBACK)),
            address.as_sockaddr_in6().map_or(Reply::Nothing, |address| Reply::Number(address.scope_id().into())),
        ]))
    };
    let running = all.iter().filter(|it| it.flags.contains(InterfaceFlags::IFF_UP | InterfaceFlags::IFF_RUNNING));
    Reply::List(running.filter_map(describe).collect())
}
