//! The client that rmcp reaches an issuer with. Real issuers bend the standards in ways that the
//! official SDKs accept and rmcp does not, so their answers are straightened before it reads them.

use parking_lot::Mutex;
use rmcp::transport::auth::{
    OAuthHttpClient, OAuthHttpClientFuture, OAuthHttpRedirectPolicy, OAuthHttpRequest,
};
use serde_json::{Map, Value};
use url::Url;

use super::issuer::Issuer;

pub(super) struct Lenient {
    pub issuer: Issuer,
    pub alias: Mutex<Option<Alias>>,
    /// How a client that was just registered is to prove itself, which rmcp does not keep.
    pub registered_method: Mutex<Option<String>>,
}

/// An issuer that calls itself something other than the name that its metadata was found under, as
/// those do that serve many tenants.
#[derive(Debug, Clone)]
pub(super) struct Alias {
    pub name: String,
    pub declared: String,
}

impl Alias {
    /// `None` unless they have one origin. Another origin is another party.
    pub(super) fn new(name: &str, declared: &str) -> Option<Self> {
        let is_one_party = Url::parse(name).ok()?.origin() == Url::parse(declared).ok()?.origin();
        is_one_party.then(|| Self { name: name.to_owned(), declared: declared.to_owned() })
    }

    /// Whether a redirect's `iss` is the declared name, in which `{tenantid}` stands for any tenant.
    pub(super) fn is_declared(&self, iss: &str) -> bool {
        let fits = |(own, given): (&str, &str)| own == given || own == "{tenantid}";
        self.declared.split('/').count() == iss.split('/').count()
            && self.declared.split('/').zip(iss.split('/')).all(fits)
    }
}

impl Lenient {
    pub(super) fn new(issuer: Issuer) -> Self {
        Self { issuer, alias: Mutex::default(), registered_method: Mutex::default() }
    }

    fn read(&self, answer: &mut Map<String, Value>) {
        straighten(answer);
        if let Some(alias) = &*self.alias.lock()
            && let Some(issuer) = answer.get_mut("issuer").filter(|own| **own == *alias.declared)
        {
            *issuer = alias.name.clone().into();
        }
        if answer.contains_key("client_id") {
            let method = answer.get("token_endpoint_auth_method").and_then(Value::as_str);
            *self.registered_method.lock() = method.map(str::to_owned);
        }
    }
}

impl OAuthHttpClient for Lenient {
    fn execute(&self, request: OAuthHttpRequest) -> OAuthHttpClientFuture<'_> {
        let follow = request.redirect_policy == OAuthHttpRedirectPolicy::Follow;
        Box::pin(async move {
            let mut response = self.issuer.fetch(request.request, follow).await?;
            if response.status().is_success()
                && let Ok(mut answer) = serde_json::from_slice(response.body())
            {
                self.read(&mut answer);
                *response.body_mut() = Value::Object(answer).to_string().into_bytes();
            }
            Ok(response)
        })
    }
}

fn straighten(answer: &mut Map<String, Value>) {
    let is_address = |key: &str| key.ends_with("_endpoint") || key.ends_with("_uri");
    answer.retain(|key, value| !(value.is_null() || (is_address(key) && *value == "")));
    for (key, value) in answer.iter_mut() {
        let straight: Option<Value> = match (key.as_str(), &*value) {
            ("expires_in", _) => {
                let seconds = value.as_f64().or_else(|| value.as_str()?.trim().parse().ok());
                Some(seconds.map(|seconds| seconds as u64).into())
            }
            ("client_id", Value::Number(id)) => Some(id.to_string().into()),
            ("scope", Value::Array(scopes)) => {
                Some(scopes.iter().filter_map(Value::as_str).collect::<Vec<_>>().join(" ").into())
            }
            (key, Value::String(text)) if key.ends_with("_supported") => {
                text.parse::<bool>().ok().map(Value::from)
            }
            _ => None,
        };
        if let Some(straight) = straight {
            *value = straight;
        }
    }
    if answer.contains_key("access_token") {
        answer.entry("token_type").or_insert("Bearer".into());
    } else if answer.contains_key("client_id") {
        answer.entry("redirect_uris").or_insert(Value::Array(Vec::new()));
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_an_issuer_of_the_same_origin_is_an_alias() {
        let name = "https://a.example/common/v2.0";
        for other in ["https://b.example/common", "http://a.example", "https://a.example:8443", "a"]
        {
            assert!(Alias::new(name, other).is_none(), "{other}");
        }
        let alias = Alias::new(name, "https://a.example/{tenantid}/v2.0").unwrap();
        assert!(alias.is_declared("https://a.example/72f9/v2.0"));
        assert!(!alias.is_declared("https://b.example/72f9/v2.0"));
        assert!(!alias.is_declared("https://a.example/72f9/v2.0/"));
    }
}
