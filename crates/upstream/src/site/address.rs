//! The address of a remote server.

use url::{Host, Url};

use super::RemoteError;

/// An `http` or `https` URL. People put keys in paths and queries, so only its origin is shown.
#[derive(Clone, PartialEq, Eq)]
pub struct Address(Url);

impl Address {
    pub fn parse(text: &str) -> Result<Self, RemoteError> {
        let mut url = Url::parse(text.trim()).map_err(|cause| {
            RemoteError::NotAnAddress(if cause == url::ParseError::RelativeUrlWithoutBase {
                "it does not start with https://".to_owned()
            } else {
                cause.to_string()
            })
        })?;
        if !matches!(url.scheme(), "http" | "https") {
            return Err(RemoteError::NotAnAddress("it does not start with https://".to_owned()));
        }
        url.set_fragment(None);
        Ok(Self(url))
    }

    pub fn origin(&self) -> String {
        origin(&self.0)
    }

    /// The whole address in one spelling. It may hold a secret.
    pub fn expose(&self) -> &str {
        self.0.as_str()
    }

    pub(crate) fn url(&self) -> &Url {
        &self.0
    }
}

pub(crate) fn origin(url: &Url) -> String {
    url.origin().ascii_serialization()
}

/// Names under `.localhost` do not count: some resolvers send them to the network.
pub(crate) fn is_loopback(url: &Url) -> bool {
    match url.host() {
        Some(Host::Domain(name)) => name == "localhost",
        Some(Host::Ipv4(address)) => address.is_loopback(),
        Some(Host::Ipv6(address)) => address.to_canonical().is_loopback(),
        None => false,
    }
}

#[cfg(test)]
mod tests {
    use crate::{Remote, Site};

    fn refusal(url: &str) -> Option<String> {
        Site::new(Remote { url: url.to_owned(), ..Remote::default() }).err().map(|e| e.to_string())
    }

    #[test]
    fn plain_http_goes_only_to_loopback() {
        for url in ["http://localhost:1/", "HTTP://127.0.0.2/", " http://[::1]/\n"] {
            assert_eq!(refusal(url), None);
        }
        for url in
            ["http://localhost.example/", "http://127.0.0.1@a.example/", "http://a.localhost"]
        {
            assert!(refusal(url).unwrap().contains("allow_http"), "{url}");
        }
    }

    #[test]
    fn a_bad_address_is_explained_without_being_repeated() {
        for url in ["a.example/hunter2", "ftp://a.example/hunter2", "https://a b/hunter2", ""] {
            let message = refusal(url).unwrap();
            assert!(message.contains("not a valid URL") && !message.contains("hunter2"));
        }
    }
}
