//! How far into the person's own network an address lies. A server names the addresses of its
//! sign-in, and must not use them to reach what it could not reach itself.

use std::net::{IpAddr, Ipv4Addr, Ipv6Addr};
use std::time::Duration;

use url::{Host, Url};

const LOOKUP: Duration = Duration::from_secs(5);

/// From the outside in.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Zone {
    Public,
    Private,
    Loopback,
    /// Link-local, unspecified or for many machines at once. No issuer is there.
    Special,
}

impl Zone {
    fn of(address: IpAddr) -> Self {
        match address {
            IpAddr::V4(address) => Self::of_v4(address),
            IpAddr::V6(address) => Self::of_v6(address),
        }
    }

    fn of_v4(address: Ipv4Addr) -> Self {
        match address.octets() {
            [127, ..] => Self::Loopback,
            [0 | 224.., ..] | [169, 254, ..] => Self::Special,
            [100, 64..=127, ..] | [198, 18 | 19, ..] | [192, 0, 0, _] => Self::Private,
            _ if address.is_private() => Self::Private,
            _ => Self::Public,
        }
    }

    fn of_v6(address: Ipv6Addr) -> Self {
        let inner = |high, low| Self::of_v4(((u32::from(high) << 16) | u32::from(low)).into());
        match address.segments() {
            _ if address.is_loopback() => Self::Loopback,
            // These stand for an IPv4 address: mapped, compatible, NAT64 and 6to4.
            [0, 0, 0, 0, 0, 0 | 0xffff, high, low]
            | [0x64, 0xff9b, 0, 0, 0, 0, high, low]
            | [0x2002, high, low, ..] => inner(high, low),
            [0xfe80..=0xfebf | 0xff00.., ..] => Self::Special,
            [0xfc00..=0xfdff | 0xfec0..=0xfeff, ..] | [0x64, 0xff9b, 1, ..] => Self::Private,
            _ => Self::Public,
        }
    }

    /// Of each address that a URL's host has. None if its name is not known here.
    pub(crate) async fn all(url: &Url) -> Vec<Self> {
        match url.host() {
            Some(Host::Ipv4(address)) => vec![Self::of_v4(address)],
            Some(Host::Ipv6(address)) => vec![Self::of_v6(address)],
            Some(Host::Domain(name)) if is_localhost(name) => vec![Self::Loopback],
            Some(Host::Domain(name)) => {
                let found = tokio::time::timeout(LOOKUP, tokio::net::lookup_host((name, 0))).await;
                found.into_iter().flatten().flatten().map(|own| Self::of(own.ip())).collect()
            }
            None => Vec::new(),
        }
    }

    /// The zone that a server in these zones may not name, if `named` has one. A server counts as
    /// its outermost address, as anyone can add an inner one to a name of theirs.
    pub(crate) fn out_of_reach(server: &[Self], named: &[Self]) -> Option<Self> {
        let reach = server.iter().min().map_or(Self::Public, |own| Self::Loopback.min(*own));
        named.iter().copied().max().filter(|zone| *zone > reach)
    }
}

fn is_localhost(name: &str) -> bool {
    name.trim_end_matches('.').rsplit('.').next() == Some("localhost")
}

#[cfg(test)]
mod tests {
    use super::Zone::{self, Loopback, Private, Public, Special};

    #[test]
    fn an_address_is_classed_however_it_is_spelt() {
        for (zone, addresses) in [
            (Public, "203.0.113.7 172.32.0.1 100.128.0.1 2001:db8::1 ::ffff:203.0.113.7"),
            (Private, "10.0.0.1 172.16.0.1 192.168.1.1 100.64.0.1 fd00::1 ::ffff:10.0.0.1"),
            (Private, "64:ff9b::a00:1 2002:c0a8:101:: fec0::1"),
            (Loopback, "127.0.0.1 127.8.8.8 ::1 ::ffff:127.0.0.1"),
            (Special, "0.0.0.0 0.1.2.3 169.254.1.1 224.0.0.1 255.255.255.255 :: fe80::1 ff02::1"),
        ] {
            for address in addresses.split(' ') {
                assert_eq!(Zone::of(address.parse().unwrap()), zone, "{address}");
            }
        }
    }

    #[test]
    fn a_server_may_name_nothing_further_in_than_itself() {
        for (server, named, refused) in [
            (&[Public][..], &[Public][..], None),
            (&[Public], &[Public, Private], Some(Private)),
            (&[Public, Private], &[Private], Some(Private)),
            (&[], &[Private], Some(Private)),
            (&[Private], &[Private, Public], None),
            (&[Private], &[Loopback], Some(Loopback)),
            (&[Loopback], &[Private], None),
            (&[Loopback], &[Special], Some(Special)),
            (&[Special], &[Special], Some(Special)),
        ] {
            assert_eq!(Zone::out_of_reach(server, named), refused, "{server:?} {named:?}");
        }
    }
}
