//! Works out how a remote server is reached. Every setting that decides who is trusted, or what
//! is asked for, is part of its launch line.

use askfirst_api::Origin;
use askfirst_core::profile::{OAuth, Server};
use askfirst_store::{Home, expand_tilde};
use askfirst_upstream::Remote;
use askfirst_upstream::oauth::Settings;

use super::resolve::Builder;

impl Builder<'_> {
    /// Adds what the host's entry says of signing in, where the profile says nothing.
    pub(super) fn add_hosts_client(&mut self, oauth: &mut Settings, origin: &Origin) {
        let given = |name| origin.variable(name).filter(|it| !it.is_empty()).map(str::to_owned);
        let mut noted = |label: &str, name| {
            given(name).inspect(|value| self.parts.push((label.to_owned(), value.clone())))
        };
        if oauth.scopes.is_none() {
            let scopes = noted("scopes", OAuth::SCOPES);
            oauth.scopes = scopes.map(|all| all.split_whitespace().map(str::to_owned).collect());
        }
        // A client's id, secret and redirect belong together.
        if oauth.client_id.is_none() {
            oauth.client_id = noted("client_id", OAuth::CLIENT_ID);
            oauth.client_secret = given(OAuth::CLIENT_SECRET).or(oauth.client_secret.take());
            if oauth.redirect_uri.is_none() && oauth.redirect_port.is_none() {
                oauth.redirect_uri = noted("redirect_uri", OAuth::REDIRECT_URI);
            }
        }
    }

    pub(super) fn remote(
        &mut self,
        url: String,
        mut headers: Vec<(String, String)>,
        settings: &Server,
        home: &Home,
    ) -> Remote {
        for (name, written) in &settings.headers {
            self.parts.push((format!("header {name}"), written.clone()));
            headers.retain(|(given, _)| !given.eq_ignore_ascii_case(name));
            let value = self.expander.expand(written).value;
            if !value.trim().is_empty() || value == *written {
                headers.push((name.clone(), value));
            }
        }
        let ca_file = settings
            .ca_file
            .as_ref()
            .map(|written| home.profiles_dir().join(expand_tilde(self.expand("ca_file", written))));
        let oauth = &settings.oauth;
        let written = [
            ("allow_http", settings.allow_http.then(|| "true".to_owned())),
            ("oauth client_secret", oauth.client_secret.clone()),
            ("client_metadata_url", oauth.client_metadata_url.clone()),
            ("redirect_port", oauth.redirect_port.map(|port| port.to_string())),
            ("redirect_uri", oauth.redirect_uri.clone()),
            ("scopes", oauth.scopes.as_ref().map(|scopes| scopes.join(" "))),
        ];
        self.parts
            .extend(written.into_iter().filter_map(|(key, value)| Some((key.to_owned(), value?))));
        let oauth = Settings {
            client_id: oauth.client_id.as_ref().map(|id| self.expand("client_id", id)),
            client_secret: oauth.client_secret.as_ref().map(|it| self.expander.expand(it).value),
            client_metadata_url: oauth.client_metadata_url.clone(),
            redirect_port: oauth.redirect_port,
            redirect_uri: oauth.redirect_uri.clone(),
            scopes: oauth.scopes.clone(),
        };
        let env = self.origin.env.clone();
        Remote { url, headers, ca_file, plain_http: settings.allow_http, env, oauth }
    }
}
