//! Keeps the tray, the notifications and the windows in step with the gate, and carries out clicks.

use std::sync::Arc;

use askfirst_api::{
    AnswerQuestion, Caller, Failure, GetOverview, NewSession, Notice, Page, Quit, Revoke,
    RevokeGrant, SetPaused, SignOut, StartSignIn, Unblock,
};
use askfirst_core::text;
use askfirst_gate::Gate;
use tokio::sync::broadcast::error::RecvError;
use tokio::sync::{broadcast, mpsc, watch};

use crate::action::Action;
use crate::notifications::{Notifier, Toast};
use crate::tour::Tour;
use crate::tray::Tray;
use crate::windows::Windows;

pub struct Controller {
    gate: Gate,
    changes: watch::Receiver<()>,
    notices: broadcast::Receiver<Notice>,
    actions: mpsc::UnboundedReceiver<Action>,
    tray: Tray,
    notifier: Notifier,
    windows: Windows,
    tour: Tour,
}

impl Controller {
    /// Subscribes at once, so that nothing is missed if it is made before the gate runs.
    pub fn new(
        gate: Gate,
        tray: Tray,
        notifier: Notifier,
        windows: Windows,
        actions: mpsc::UnboundedReceiver<Action>,
    ) -> Self {
        let (changes, notices) = (gate.changes(), gate.notices());
        Self { gate, changes, notices, actions, tray, notifier, windows, tour: Tour::default() }
    }

    /// Drops `stop` once it has heard from it, and the app may exit.
    pub async fn run(mut self, mut stop: mpsc::Receiver<()>) {
        self.refresh().await;
        loop {
            tokio::select! {
                _ = stop.recv() => return self.tray.settle().await,
                Ok(()) = self.changes.changed() => self.refresh().await,
                Some(action) = self.actions.recv() => self.act(action).await,
                notice = self.notices.recv() => match notice {
                    Ok(notice) => self.announce(notice).await,
                    // What lasts is in the overview.
                    Err(RecvError::Lagged(_)) => {}
                    Err(RecvError::Closed) => return,
                },
            }
        }
    }

    async fn refresh(&mut self) {
        self.changes.mark_unchanged();
        match self.gate.ask(Caller::Person, GetOverview {}).await {
            Ok(overview) => {
                let overview = Arc::new(overview);
                self.windows.follow(&overview);
                self.tray.follow(&overview);
                self.notifier.follow(overview);
            }
            Err(failure) => crate::report(failure),
        }
    }

    async fn announce(&mut self, notice: Notice) {
        // A notice may overtake the change that it speaks of.
        self.refresh().await;
        match notice {
            Notice::NewServer { title, body, .. } | Notice::Trouble { title, body } => {
                self.notifier.tell(Toast::news(&title, &body));
            }
            Notice::Changed { profile, server, title, body } => {
                let page = Page::Changes { profile, server };
                self.notifier.tell(Toast::news(&title, &body).with_review(page));
            }
            Notice::Unprotected { title, body, .. } => {
                let buttons = vec![("Protect…".to_owned(), Action::OpenHosts)];
                self.notifier.tell(Toast { buttons, ..Toast::news(&title, &body) });
            }
            Notice::Show { page } => self.open(page),
        }
    }

    fn open(&self, page: Page) {
        if let Err(error) = self.windows.open(page) {
            crate::report(&error);
            self.notifier.tell(Toast::news("Askfirst cannot open its window", &error.to_string()));
        }
    }

    async fn act(&mut self, action: Action) {
        if let Action::Open(page) = action {
            self.refresh().await;
            self.open(page);
        } else if let Action::Offer(page) = action {
            self.refresh().await;
            if !self.windows.is_open(&page) {
                self.open(page);
            }
        } else if action == Action::OpenHosts {
            self.open(Page::Home);
            self.windows.turn_to_hosts();
        } else if action == Action::Tour {
            self.open(Page::Tour);
            self.tour.start(&self.gate, &self.windows, &self.notifier);
        } else {
            // The keyring may keep a request waiting; the menu stays alive meanwhile.
            let (gate, notifier) = (self.gate.clone(), self.notifier.clone());
            tokio::spawn(async move {
                if let Err(failure) = request(&gate, &notifier, action).await {
                    let cause = text::visible(&failure.message);
                    notifier.tell(Toast::news("That did not work", &cause));
                }
            });
        }
    }
}

async fn request(gate: &Gate, notifier: &Notifier, action: Action) -> Result<(), Failure> {
    let person = Caller::Person;
    match action {
        Action::Answer { id, answer, always } => {
            gate.ask(person, AnswerQuestion { id, answer, always }).await
        }
        Action::RevokeGrant { id } => gate.ask(person, RevokeGrant { id }).await,
        Action::RevokeAll => {
            let revoked =
                gate.ask(person, Revoke { profile: None, server: None, tool: None }).await?;
            if !revoked.notes.is_empty() {
                notifier.tell(Toast::news("Some tools still run", &revoked.notes.join("\n")));
            }
            Ok(())
        }
        Action::Unblock { profile, server, tool } => {
            gate.ask(person, Unblock { profile, server, tool }).await
        }
        Action::SignIn { profile, server } => {
            let (url, scopes, origin) = (None, None, None);
            let request = StartSignIn { profile, server, url, scopes, open_browser: true, origin };
            gate.ask(person, request).await.map(drop)
        }
        Action::SignOut { profile, server } => {
            for warning in gate.ask(person, SignOut { profile, server }).await?.warnings {
                notifier.tell(Toast::news("You are signed out here", &warning));
            }
            Ok(())
        }
        Action::NewSession => gate.ask(person, NewSession {}).await,
        Action::SetPaused(paused) => gate.ask(person, SetPaused { paused }).await,
        Action::Quit => gate.ask(person, Quit {}).await,
        Action::Open(_) | Action::Offer(_) | Action::OpenHosts | Action::Tour => Ok(()),
    }
}
