//! The steps of one sign-in: discovery, the proposal, registration, the browser, the exchange.

use std::sync::Arc;

use askfirst_core::text;
use rmcp::transport::auth::OAuthClientConfig;
use tokio::sync::mpsc;
use url::Url;

use super::account::Account;
use super::binding::{Binding, origins};
use super::browser::Browser;
use super::discovery::{Discovery, provoke, words};
use super::error::{AccountError, Result};
use super::record::{Client, Place, Record, SignedOut, Tokens, now};
use super::recovery::Challenge;
use super::redirect::{Listener, Redirect, Reply};
use super::sign_in::{Input, Proposal, SignIn, SignInOptions, Stage};
use crate::Site;
use crate::site::origin;

const AUTH_METHODS: &str = "token_endpoint_auth_methods_supported";
const IN_BODY: &str = "client_secret_post";
const IN_HEADER: &str = "client_secret_basic";

pub(super) struct Grant {
    pub site: Site,
    pub options: SignInOptions,
    /// Whether the person sees the proposal first.
    pub asks: bool,
    /// For a sign-in that the server prompted: its challenge, and the token that it refused.
    pub unasked: Option<(Challenge, Option<String>)>,
}

impl Grant {
    /// The record to store, or `None` if another sign-in has just made this one needless.
    /// `visitor` is left with the way to tell the browser how it ended.
    pub(super) async fn obtain(
        &self,
        account: &Arc<Account>,
        sign_in: &SignIn,
        mut inbox: mpsc::Receiver<Input>,
        visitor: &mut Option<Reply>,
    ) -> Result<Option<Record>> {
        let earlier = account.hold().await?.record.clone();
        let challenge = match &self.unasked {
            Some(_) if earlier.signed_out == Some(SignedOut::ByThePerson) => return Ok(None),
            Some((_, refused))
                if earlier.tokens.as_ref().map(|it| &it.access) != refused.as_ref() =>
            {
                return Ok(None);
            }
            Some((challenge, _)) => Some(challenge.clone()),
            None => provoke(&self.site).await?,
        };
        let mut found = Discovery::run(&self.site, challenge.as_ref()).await?;
        let server = self.site.address().origin();
        if challenge.is_none() && !found.published {
            return Err(AccountError::NoSignIn(server));
        }

        let binding = self.binding(&found);
        let deliberate = self.unasked.is_none();
        if let Some(binding) = binding.clone() {
            account.blocking(move |keeper| keeper.check_binding(&binding, deliberate)).await?;
        }
        let known = earlier.client.filter(|client| {
            let before = origins(&client.token_endpoint, client.revocation_endpoint.as_deref());
            client.issuer == found.issuer && found.origins().is_subset(&before)
        });
        let held = known.as_ref().zip(earlier.tokens).map(held_scopes).unwrap_or_default();
        let mut proposal = Proposal {
            server,
            issuer: found.issuer.clone(),
            alias: found.alias().map(|alias| alias.declared),
            page: Url::parse(&found.metadata.authorization_endpoint)
                .map_or_else(|_| String::new(), |page| origin(&page)),
            scopes: self.scopes(account, &found, &held),
            held,
        };
        let mut opener = self.options.open_browser.then(|| self.site.clone());
        if self.asks {
            sign_in.enter(account, Stage::Proposed(proposal.clone()));
            proposal.scopes = loop {
                match inbox.recv().await.ok_or(AccountError::Stopped)? {
                    Input::Accept(scopes) => break scopes,
                    Input::Open(site) => opener = Some(site),
                    Input::Redirect(_) => {}
                }
            };
        }

        let (listener, mut client) = self.client(&mut found, &proposal.scopes, known).await?;
        account.keeper.conceal(client.secret.as_deref().as_slice());
        let scopes: Vec<&str> = proposal.scopes.iter().map(String::as_str).collect();
        let address = found.manager.get_authorization_url(&scopes).await;
        let address = address.map_err(|error| AccountError::Failed(words(&self.site, &error)))?;
        let mut address = Url::parse(&address).map_err(|_| AccountError::BadAddress)?;
        found.ask_to_stay_signed_in(&mut address);
        // The issuer's endpoint may have a query of its own, and ours comes after it.
        let ours = |key| address.query_pairs().filter(|(name, _)| name == key).last();
        let state = ours("state").map(|(_, state)| state.into_owned()).unwrap_or_default();
        client.resource = ours("resource").map(|(_, it)| it.into_owned()).unwrap_or_default();

        let _listening = listener.serve(sign_in.inputs());
        let mut browser = Browser::new(address.clone(), !self.asks);
        if let Some(site) = opener {
            browser.open(&site);
        }
        sign_in.enter(account, Stage::Browser(proposal.clone(), address.to_string()));
        let redirect = loop {
            match inbox.recv().await.ok_or(AccountError::Stopped)? {
                Input::Redirect(redirect) if redirect.field("state") == Some(&state) => {
                    break redirect;
                }
                // Any page or program can knock here, so a stranger does not end the sign-in.
                Input::Redirect(stray) => {
                    let _ = stray.reply.send(Err(AccountError::WrongState));
                }
                Input::Open(site) => browser.open(&site),
                Input::Accept(_) => {}
            }
        };
        let tokens = async {
            if let Some(binding) = binding.filter(|_| redirect.field("code").is_some()) {
                account.blocking(move |keeper| keeper.bind(&binding, deliberate)).await?;
            }
            self.exchange(&found, &redirect, &client).await
        };
        let tokens = tokens.await;
        *visitor = Some(redirect.reply);

        let remote = self.site.remote();
        let place = Place {
            url: remote.url.clone(),
            ca_file: remote.ca_file.clone(),
            plain_http: remote.plain_http,
        };
        Ok(Some(Record {
            place: Some(place),
            client: Some(client),
            tokens: Some(tokens?),
            signed_out: None,
        }))
    }

    /// What a sign-in here would bind the profile's client secret to, if it has one.
    fn binding(&self, found: &Discovery) -> Option<Binding> {
        let settings = &self.site.remote().oauth;
        let (id, secret) = (settings.client_id.as_ref()?, settings.client_secret.as_ref()?);
        Binding::new(id, secret, &found.issuer, found.origins())
    }

    /// What is held stays, so that gaining one scope does not lose another.
    fn scopes(&self, account: &Account, found: &Discovery, held: &[String]) -> Vec<String> {
        if let Some(fixed) =
            self.options.scopes.as_ref().or(self.site.remote().oauth.scopes.as_ref())
        {
            return fixed.clone();
        }
        let demanded = account.memory.lock().demanded.clone();
        // What the person left out is proposed again only when the server demands it.
        let wanted = if self.unasked.is_some() && !held.is_empty() { &[] } else { &*found.scopes };
        let mut scopes = Vec::new();
        for scope in held.iter().chain(wanted).chain(&demanded) {
            if !scopes.contains(scope) {
                scopes.push(scope.clone());
            }
        }
        scopes
    }

    /// In the specification's order: registered beforehand, a metadata document, registered now.
    async fn client(
        &self,
        found: &mut Discovery,
        scopes: &[String],
        known: Option<Client>,
    ) -> Result<(Listener, Client)> {
        let settings = &self.site.remote().oauth;
        // A deliberate sign-in registers afresh: it is the cure for an issuer that forgot us.
        let known = known.filter(|known| {
            self.unasked.is_some() && scopes.iter().all(|scope| known.asked.contains(scope))
        });
        let usual = known.as_ref().map(|known| known.redirect_port);
        let listener = Listener::bind(settings, usual).await?;
        let takes_document = (found.metadata.additional_fields)
            .get("client_id_metadata_document_supported")
            .is_some_and(|supported| *supported == true);
        let document = settings.client_metadata_url.clone().filter(|_| takes_document);
        let mut secret_in_body =
            found.lists(AUTH_METHODS, IN_BODY) && !found.lists(AUTH_METHODS, IN_HEADER);
        let (id, secret) = match (&settings.client_id, document, known) {
            (Some(id), _, _) => (id.clone(), settings.client_secret.clone()),
            (None, Some(document), _) => (document, None),
            (None, None, Some(known)) if usual == Some(listener.port()) => {
                secret_in_body = known.secret_in_body;
                (known.id, known.secret)
            }
            (None, None, _) => {
                let (id, mut secret) = self.register(found, &listener, scopes).await?;
                match found.http.registered_method.lock().as_deref() {
                    Some(method @ (IN_BODY | IN_HEADER)) => secret_in_body = method == IN_BODY,
                    Some("none") if found.lists(AUTH_METHODS, "none") => secret = None,
                    Some(_) | None => {}
                }
                (id, secret)
            }
        };
        // rmcp chooses the method from the metadata alone.
        let mut metadata = found.metadata.clone();
        let method = if secret_in_body { IN_BODY } else { IN_HEADER };
        metadata.additional_fields.insert(AUTH_METHODS.to_owned(), vec![method].into());
        found.manager.set_metadata(metadata);
        let mut config = OAuthClientConfig::new(&id, listener.address());
        config.client_secret = secret.clone();
        found
            .manager
            .configure_client(config)
            .map_err(|error| AccountError::Failed(words(&self.site, &error)))?;
        let client = Client {
            issuer: found.issuer.clone(),
            token_endpoint: found.metadata.token_endpoint.clone(),
            revocation_endpoint: found.revocation_endpoint().map(str::to_owned),
            resource: String::new(),
            id,
            secret,
            secret_in_body,
            redirect_port: listener.port(),
            asked: scopes.to_vec(),
        };
        Ok((listener, client))
    }

    async fn register(
        &self,
        found: &mut Discovery,
        listener: &Listener,
        scopes: &[String],
    ) -> Result<(String, Option<String>)> {
        let scopes: Vec<&str> = scopes.iter().map(String::as_str).collect();
        match found.manager.register_client("Askfirst", &listener.address(), &scopes).await {
            Ok(config) => Ok((config.client_id, config.client_secret)),
            Err(_) if !found.published => {
                Err(AccountError::KeyRefused(self.site.address().origin()))
            }
            Err(error) => Err(AccountError::NotRegistered(words(&self.site, &error))),
        }
    }

    async fn exchange(
        &self,
        found: &Discovery,
        redirect: &Redirect,
        client: &Client,
    ) -> Result<Tokens> {
        let is_alias = |iss: &str| found.alias().is_some_and(|alias| alias.is_declared(iss));
        let issuer =
            redirect.field("iss").map(|iss| if is_alias(iss) { &*found.issuer } else { iss });
        let Some(code) = redirect.field("code") else {
            // Words from another issuer are not to be shown.
            let error =
                redirect.field("error").filter(|_| issuer.is_none_or(|it| it == found.issuer));
            let error = text::line(error.unwrap_or("no code came back"), 80);
            return Err(AccountError::Refused(error));
        };
        let (state, sent) = (redirect.field("state").unwrap_or_default(), now());
        let answer = found.manager.exchange_code_for_token_with_issuer(code, state, issuer).await;
        let answer = answer.map_err(|error| {
            let secrets = [code, client.secret.as_deref().unwrap_or_default()];
            AccountError::Failed(self.site.quote(&error.to_string(), &secrets))
        })?;
        let answer = serde_json::to_value(answer).unwrap_or_default();
        Tokens::read(&answer, &client.asked, sent).ok_or(AccountError::NoToken)
    }
}

/// Issuers often leave `offline_access` out of a token's scopes. A sign-in that then left it out
/// too would get no refresh token.
fn held_scopes((client, tokens): (&Client, Tokens)) -> Vec<String> {
    let mut held = tokens.scopes;
    let offline = "offline_access".to_owned();
    if client.asked.contains(&offline) && !held.contains(&offline) {
        held.push(offline);
    }
    held
}
