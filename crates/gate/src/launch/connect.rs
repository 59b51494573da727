//! Opens the connection to a server whose launch line has been cleared.

use std::time::Duration;

use askfirst_store::Home;
use askfirst_upstream::{Confinement, Connection, Site, start_confined};

use super::resolve::Way;
use crate::error::{LaunchError, Result};
use crate::gate::Gate;
use crate::sessions::Live;
use crate::stores::Stores;
use crate::{accounts, servers};

pub(super) async fn connect(gate: &Gate, live: &Live, way: Way) -> Result<Connection> {
    let (key, server) = (live.key.clone(), live.key.server.clone());
    let sandbox = gate.profiles.in_memory(&key.profile)?.server(&server).sandbox;
    let started = match (way, sandbox) {
        (Way::Program(program), None) => {
            askfirst_upstream::start(&program).map_err(|error| error.to_string())
        }
        (Way::Program(program), Some(sandbox)) => {
            let homes = [Some(gate.home.path().to_owned()), Home::usual_path()];
            let hidden = homes.into_iter().flatten().collect();
            let store = servers::sandbox_store(&gate.home, &key);
            let confinement = Confinement { sandbox, hidden, store };
            start_confined(&program, &confinement).await.map_err(|error| error.to_string())
        }
        (Way::Remote(_), Some(_)) => return Err(LaunchError::RemoteSandbox(server).into()),
        (Way::Remote(remote), None) => {
            let withdrawn = live.lacks_credentials().then(accounts::withdrawn);
            let open = move |gate: &Gate, stores: &Stores| -> Result<_> {
                let site = Site::new(remote).map_err(|cause| LaunchError::BadAddress {
                    server: key.server.clone(),
                    cause: cause.to_string(),
                })?;
                let own = || gate.accounts.get(stores, &key, site.address());
                Ok((withdrawn.map_or_else(own, Ok)?, site))
            };
            let (account, site) = gate.with_stores(open).await?;
            Ok(askfirst_upstream::connect(site, account, sign_in_wait(gate, live)?))
        }
    };
    Ok(started.map_err(|cause| LaunchError::StartFailed { server, cause })?)
}

/// How long a request waits for a sign-in, so that it is answered before anyone gives up on it.
fn sign_in_wait(gate: &Gate, live: &Live) -> Result<Duration> {
    let rules = gate.terms.of(&live.key)?.rules;
    let usual = live.session().host().patience_at_start;
    let limit = rules.connect_timeout.min(rules.timeout.unwrap_or(Duration::MAX));
    Ok(usual.min(rules.ask_timeout.unwrap_or(usual)).min(limit.mul_f32(0.8)))
}
