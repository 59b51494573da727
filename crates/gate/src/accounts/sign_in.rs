//! Starts a deliberate sign-in, and follows every sign-in to its end.

use askfirst_core::digest::Digest;
use askfirst_inspect::secrets::MASKED;
use askfirst_upstream::Site;
use askfirst_upstream::oauth::{SignIn, Stage, Wish};

use super::{sentence, views};
use crate::gate::Gate;
use crate::launch::Way;
use crate::state::Key;
use askfirst_api::protocol::{Connect, Target};
use askfirst_api::{DecideSignIn, Notice, Origin, Page, SignInView, StartSignIn};

const MOST_REMEMBERED: usize = 32;

impl Gate {
    /// Returns once it waits for the person, or `None` if it was done by then.
    pub(crate) async fn start_sign_in(
        &self,
        request: StartSignIn,
    ) -> Result<Option<SignInView>, String> {
        let StartSignIn { profile, server, url, scopes, open_browser, origin } = request;
        let key = Key { profile, server };
        let own = key.clone();
        let target = self.at_desk(move |gate| gate.sign_in_target(&own, url)).await?;
        let (target, callers) = match target {
            Some(found) => found,
            None => (self.stored_target(&key).await?, None),
        };
        let own = key.clone();
        let (site, account) = self
            .at_desk(move |gate| {
                let site = gate.site_for_sign_in(&own, target, callers, origin)?;
                gate.account(&own, site.address()).map(|account| (site, account))
            })
            .await?;
        let joined = account.signing_in().is_some();
        let sign_in = account.sign_in(&site, Wish { scopes, open_browser }).await;
        let sign_in = sign_in.map_err(sentence)?;
        let stage = wait(&sign_in, |stage| *stage != Stage::Preparing).await?;
        if joined && self.face.is_tray() {
            self.notify(Notice::Show { page: Page::SignIn { id: sign_in.id().to_string() } });
        }
        Ok(views::sign_in(&key, sign_in.id(), stage))
    }

    /// How the server is reached, and the variables of a host that is connected to it.
    fn sign_in_target(
        &self,
        key: &Key,
        url: Option<String>,
    ) -> Result<Option<(Target, Option<Origin>)>, String> {
        self.check_profile_exists(&key.profile)?;
        self.refresh(key);
        self.load_accounts(&key.profile)?;
        let wrapped = |url| Target::Url { url, headers: Vec::new(), header_env: Vec::new() };
        let settings = self.accepted_profile(&key.profile)?.server(&key.server);
        let state = self.state.lock();
        let live = state.sessions_of(key).last().map(|live| live.connect.clone());
        let record = state.record(key)?;
        let shown = record.launches.last().and_then(|launch| launch.shown.first());
        Ok(match (url, live, shown) {
            (Some(url), ..) if settings.url.as_ref() != Some(&url) => Some((wrapped(url), None)),
            (_, Some(live), _) => Some((live.target, Some(live.origin))),
            _ if settings.is_defined() => Some((Target::Defined, None)),
            (.., Some((label, _))) if label != "url" => return Err(is_local(key)),
            (.., Some((_, url))) if !url.contains(MASKED) => Some((wrapped(url.clone()), None)),
            _ => None,
        })
    }

    /// The address that an earlier sign-in was for.
    async fn stored_target(&self, key: &Key) -> Result<Target, String> {
        let account = self.accounts.lock().of(key).into_iter().next();
        let url = match account {
            Some((_, account)) => account.url().await.map_err(sentence)?,
            None => None,
        };
        let Key { profile, server } = key;
        let url = url.ok_or_else(|| {
            format!("The profile {profile} knows no address for {server}. Give it with --url.")
        })?;
        Ok(Target::Url { url, headers: Vec::new(), header_env: Vec::new() })
    }

    /// Signing in sends the server's headers, so its launch line must be acknowledged as for a host.
    fn site_for_sign_in(
        &self,
        key: &Key,
        target: Target,
        hosts: Option<Origin>,
        commands: Option<Origin>,
    ) -> Result<Site, String> {
        let own = || Origin { directory: self.home.path().to_owned(), ..Origin::here() };
        let origin = hosts.or_else(|| commands.clone()).unwrap_or_else(own);
        let Key { profile, server } = key.clone();
        let terms = self.state.lock().session_terms(key)?;
        let resolved = self.resolve(&Connect { profile, server, target, origin })?;
        let Way::Remote(mut remote) = resolved.way else { return Err(is_local(key)) };
        let changed =
            !terms.record.launches.is_empty() && !terms.record.knows_launch(&resolved.launch);
        if changed || (self.person_rules()? && !resolved.stored.is_subset(&terms.record.secrets)) {
            return Err(format!(
                "The way to reach {} is not acknowledged: its launch line has changed, or it would \
                 be given a stored secret. Connect a host to it, and answer that question first.",
                key.server
            ));
        }
        remote.env.extend(commands.into_iter().flat_map(|origin| origin.env));
        let site = Site::new(remote).map_err(|error| sentence(error.to_string()))?;
        self.update(key, |record| record.accept_launch(&resolved.launch))?;
        Ok(site)
    }

    fn find_sign_in(&self, id: &str) -> Result<SignIn, String> {
        let accounts = self.accounts.lock();
        let found = accounts.sign_ins.iter().find(|(_, it)| it.id().to_string() == id);
        found
            .map(|(_, sign_in)| sign_in.clone())
            .ok_or_else(|| "That sign-in has ended.".to_owned())
    }

    pub(crate) fn decide_sign_in(&self, request: DecideSignIn) -> Result<(), String> {
        let sign_in = self.find_sign_in(&request.id)?;
        match request.scopes {
            Some(scopes) => sign_in.accept(scopes).map_err(sentence)?,
            None => sign_in.cancel(),
        }
        Ok(())
    }

    pub(crate) async fn paste_redirect(&self, id: &str, address: &str) -> Result<(), String> {
        self.find_sign_in(id)?.paste(address).await.map_err(sentence)
    }

    pub(crate) async fn await_sign_in(&self, id: &str) -> Result<(), String> {
        wait(&self.find_sign_in(id)?, |_| false).await.map(drop)
    }

    /// Begins to follow an account's sign-in, if it has one that is not followed yet.
    pub(super) fn follow_sign_in(&self, key: &Key, address: Digest) {
        let mut accounts = self.accounts.lock();
        let account = accounts.of(key).into_iter().find(|(used, _)| *used == address);
        let Some(sign_in) = account.and_then(|(_, account)| account.signing_in()) else { return };
        if accounts.sign_ins.iter().any(|(_, known)| known.id() == sign_in.id()) {
            return;
        }
        if accounts.sign_ins.len() >= MOST_REMEMBERED
            && let Some(old) = accounts.sign_ins.iter().position(|(_, it)| it.is_done())
        {
            accounts.sign_ins.remove(old);
        }
        accounts.sign_ins.push_back((key.clone(), sign_in.clone()));
        // As a task of the gate's, it keeps a gate that a shim started from stopping when idle.
        self.spawn(self.clone().follow(key.clone(), sign_in));
    }

    async fn follow(self, key: Key, sign_in: SignIn) {
        let mut summary = None;
        let steps = async {
            let stage = wait(&sign_in, |stage| *stage != Stage::Preparing).await?;
            if matches!(stage, Stage::Proposed(_)) {
                self.notify(Notice::Show { page: Page::SignIn { id: sign_in.id().to_string() } });
            }
            let stage = wait(&sign_in, |stage| matches!(stage, Stage::Browser(..))).await?;
            summary = views::sign_in(&key, sign_in.id(), stage).map(|view| view.summary);
            wait(&sign_in, |_| false).await
        };
        let mut stop = self.stop.subscribe();
        let outcome = tokio::select! {
            outcome = steps => outcome,
            _ = stop.wait_for(Option::is_some) => return sign_in.cancel(),
        };
        let (server, Some(summary)) = (&key.server, summary) else { return };
        match outcome {
            Ok(_) => self.journal(&key, None, "sign_in", "signed_in", &summary),
            Err(cause) => {
                self.journal(&key, None, "sign_in", "failed", &cause);
                if !sign_in.is_cancelled() {
                    let title = format!("You are not signed in to {server}");
                    self.notify(Notice::Trouble { title, body: cause });
                }
            }
        }
    }
}

/// The first stage that is wanted, or the last.
async fn wait(sign_in: &SignIn, wanted: impl Fn(&Stage) -> bool) -> Result<Stage, String> {
    let mut stages = sign_in.stages();
    let stage = stages.wait_for(|stage| wanted(stage) || matches!(stage, Stage::Done(_))).await;
    let stage = stage.map_err(|_| "The sign-in was stopped.".to_owned())?.clone();
    if let Stage::Done(Err(cause)) = stage { Err(sentence(cause)) } else { Ok(stage) }
}

fn is_local(key: &Key) -> String {
    format!("{} is a program on this machine. Only a remote server has a sign-in.", key.server)
}
