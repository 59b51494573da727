//! Tells whether others can read what is sent to an address, from the way a config spells it. That
//! may hold placeholders, so it is not parsed as a URL until a connection is made.

use std::net::IpAddr;

/// The host of a plain `http` address that leads off this computer.
pub fn exposed_host(address: &str) -> Option<&str> {
    let (scheme, rest) = address.trim().split_once(':')?;
    // As in a browser, a backslash counts as a slash, and those after the scheme are optional.
    let authority = rest.trim_start_matches(['/', '\\']).split(['/', '\\', '?', '#']).next()?;
    let place = authority.rsplit('@').next()?;
    let host = match place.strip_prefix('[') {
        Some(bracketed) => bracketed.split(']').next()?,
        None => place.split(':').next()?,
    };
    let is_here = host.eq_ignore_ascii_case("localhost")
        || host.parse().is_ok_and(|ip: IpAddr| ip.to_canonical().is_loopback());
    (scheme.eq_ignore_ascii_case("http") && !is_here).then_some(host)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn https_and_loopback_are_not_exposed() {
        for address in [
            "https://a.example/",
            "http://LocalHost:1/a@b",
            "http://me:key@127.0.0.2?a",
            "http://[::1]:8",
            "http://[::ffff:127.0.0.1]",
            "http://localhost#a",
            "${ADDRESS}",
        ] {
            assert_eq!(exposed_host(address), None, "{address}");
        }
    }

    #[test]
    fn plain_http_is_exposed_however_it_is_spelt() {
        for address in [
            " HTTP://a.example:80/\n",
            "http:a.example",
            "http://localhost@a.example",
            r"http://a.example\@localhost",
            "http://a.example#@localhost",
        ] {
            assert_eq!(exposed_host(address), Some("a.example"), "{address}");
        }
    }
}
