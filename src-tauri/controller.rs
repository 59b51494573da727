//! Keeps the desktop in step with the gate, and carries out clicks.

use askfirst_api::{
    AllowReading, Caller, Decide, Decision, DenyAll, Failure, GetDetail, GetOverview, NewSession,
    Notice, Page, Quit, Revoke, RevokeGrant, RevokeRules, RevokeTarget, SetPaused, SignOut,
    StartSignIn, Unblock,
};
use askfirst_core::text;
use askfirst_gate::Service;
use tokio::sync::broadcast::error::RecvError;
use tokio::sync::{broadcast, mpsc, watch};
use tokio::task::JoinSet;

use crate::action::Action;
use crate::desktop::{Desktop, unopened};
use crate::notifications::Toast;

pub struct Controller<D> {
    gate: Service,
    desktop: D,
    changes: watch::Receiver<()>,
    notices: broadcast::Receiver<Notice>,
    actions: mpsc::UnboundedReceiver<Action>,
    /// The keyring may keep a request waiting, and the menu must stay alive meanwhile. Each ends
    /// with what there is to tell of it.
    requests: JoinSet<Result<Vec<Toast>, Failure>>,
}

impl<D: Desktop> Controller<D> {
    /// Subscribes at once, so that nothing is missed if it is made before the gate runs.
    pub fn new(gate: Service, desktop: D, actions: mpsc::UnboundedReceiver<Action>) -> Self {
        let (changes, notices) = (gate.changes(), gate.notices());
        Self { gate, desktop, changes, notices, actions, requests: JoinSet::new() }
    }

    /// Drops `stop` once it has heard from it, and the app may exit.
    pub async fn run(mut self, mut stop: mpsc::Receiver<()>) {
        self.refresh().await;
        loop {
            tokio::select! {
                _ = stop.recv() => break,
                Ok(()) = self.changes.changed() => self.refresh().await,
                Some(action) = self.actions.recv() => self.act(action).await,
                Some(ended) = self.requests.join_next() => {
                    self.report(ended.unwrap_or_else(|panic| Err(Failure::new(panic))));
                }
                notice = self.notices.recv() => match notice {
                    Ok(notice) => self.announce(notice).await,
                    // What lasts is in the overview.
                    Err(RecvError::Lagged(_)) => {}
                    Err(RecvError::Closed) => break,
                },
            }
        }
        self.requests.detach_all();
        self.desktop.settle().await;
    }

    async fn refresh(&mut self) {
        self.changes.mark_unchanged();
        match self.gate.ask(Caller::Person, GetOverview {}).await {
            Ok(overview) => self.desktop.follow(overview),
            Err(failure) => crate::report(failure),
        }
    }

    async fn announce(&mut self, notice: Notice) {
        // A notice may overtake the change that it speaks of.
        self.refresh().await;
        match notice {
            Notice::NewServer { profile, server, readers, title, body } => {
                let allow = (!readers.is_empty()).then_some(Action::AllowReading {
                    profile,
                    server,
                    readers,
                });
                let buttons = allow.map(|action| ("Always allow reading".to_owned(), action));
                self.desktop
                    .tell(Toast { buttons: Vec::from_iter(buttons), ..Toast::news(&title, &body) });
            }
            Notice::Trouble { title, body } => self.desktop.tell(Toast::news(&title, &body)),
            Notice::Changed { profile, server, title, body } => {
                let page = Page::Changes { profile, server };
                self.desktop.tell(Toast::news(&title, &body).with_review(page));
            }
            Notice::Unprotected { title, body, .. } => self.offer_hosts("Protect…", &title, &body),
            Notice::NotAdmitted { title, body } => self.offer_hosts("Unprotect it…", &title, &body),
            Notice::Offer { page } => self.desktop.open_aside(page),
            Notice::Show { page } => self.open(page),
        }
    }

    fn offer_hosts(&mut self, label: &str, title: &str, body: &str) {
        let buttons = vec![(label.to_owned(), Action::OpenHosts)];
        self.desktop.tell(Toast { buttons, ..Toast::news(title, body) });
    }

    fn open(&mut self, page: Page) {
        if let Err(error) = self.desktop.open(page) {
            self.desktop.tell(unopened(&*error));
        }
    }

    async fn act(&mut self, action: Action) {
        if let Action::Open(page) = action {
            self.refresh().await;
            self.open(page);
        } else if let Action::Offer(page) = action {
            self.refresh().await;
            if !self.desktop.is_open(&page) {
                self.desktop.open_aside(page);
            }
        } else if action == Action::OpenHosts {
            self.open(Page::Home);
            self.desktop.turn_to_hosts();
        } else if action == Action::Tour {
            self.open(Page::Tour);
            self.desktop.start_tour(&self.gate);
        } else {
            self.requests.spawn(request(self.gate.clone(), action));
        }
    }

    fn report(&mut self, outcome: Result<Vec<Toast>, Failure>) {
        let failed = |failure: Failure| {
            vec![Toast::news("That did not work", &text::visible(&failure.message))]
        };
        for toast in outcome.unwrap_or_else(failed) {
            self.desktop.tell(toast);
        }
    }
}

async fn request(gate: Service, action: Action) -> Result<Vec<Toast>, Failure> {
    let (person, mut toasts) = (Caller::Person, Vec::new());
    match action {
        Action::Answer { id, choice } => {
            let prompt = gate.ask(person, GetDetail { id: id.clone() }).await?.prompt;
            if prompt.is_late() && choice.answer.approves() {
                let body = format!("{} had stopped waiting. Ask it to try again now.", prompt.host);
                toasts.push(Toast::news("Approved, but it has not run yet", &body));
            }
            gate.ask(person, Decide { id, decision: Decision::Answer(choice) }).await?;
        }
        Action::AllowReading { profile, server, readers } => {
            gate.ask(person, AllowReading { profile, server, readers }).await?;
        }
        Action::DenyAll(ids) => gate.ask(person, DenyAll { ids }).await?,
        Action::RevokeGrant { id } => {
            toasts.extend(Toast::still_running(&gate.ask(person, RevokeGrant { id }).await?));
        }
        Action::RevokeTarget { profile, server, target } => {
            let revoked = gate.ask(person, RevokeTarget { profile, server, target }).await?;
            toasts.extend(Toast::still_running(&revoked));
        }
        Action::RevokeAll => {
            let revoked =
                gate.ask(person, Revoke { profile: None, server: None, tool: None }).await?;
            let buttons = vec![("End those rules too".to_owned(), Action::RevokeRules)];
            toasts.extend(Toast::still_running(&revoked).map(|toast| Toast { buttons, ..toast }));
        }
        Action::RevokeRules => gate.ask(person, RevokeRules { id: None }).await?,
        Action::Unblock { profile, server, tool } => {
            gate.ask(person, Unblock { profile, server, tool }).await?;
        }
        Action::SignIn { profile, server } => {
            let (url, scopes, origin) = (None, None, None);
            let request = StartSignIn { profile, server, url, scopes, open_browser: true, origin };
            gate.ask(person, request).await?;
        }
        Action::SignOut { profile, server } => {
            for warning in gate.ask(person, SignOut { profile, server }).await?.warnings {
                toasts.push(Toast::news("You are signed out here", &warning));
            }
        }
        Action::NewSession => gate.ask(person, NewSession {}).await?,
        Action::SetPaused(paused) => gate.ask(person, SetPaused { paused }).await?,
        Action::Quit => gate.ask(person, Quit {}).await?,
        Action::Open(_)
        | Action::Offer(_)
        | Action::OpenHosts
        | Action::Tour
        | Action::Tried(_) => {}
    }
    Ok(toasts)
}

#[cfg(test)]
mod tests {
    use std::error::Error;
    use std::time::Duration;

    use askfirst_api::{Overview, ShowWindow};
    use askfirst_core::prompt::{Answer, Choice};
    use askfirst_gate::RunAs;
    use askfirst_store::{Home, Vault};

    use super::*;
    use crate::action::Actions;

    #[derive(Debug, PartialEq)]
    enum Shown {
        State { paused: bool },
        Toast(String),
        Window(Page),
        Aside(Page),
        Hosts,
        Tour,
    }

    /// Its main window is in use, and its tour's window cannot open.
    struct FakeDesktop(mpsc::UnboundedSender<Shown>);

    impl Desktop for FakeDesktop {
        fn follow(&mut self, overview: Overview) {
            let _ = self.0.send(Shown::State { paused: overview.paused });
        }

        fn tell(&mut self, toast: Toast) {
            let _ = self.0.send(Shown::Toast(toast.title));
        }

        fn open(&mut self, page: Page) -> Result<(), Box<dyn Error>> {
            if page == Page::Tour {
                return Err("there is no web view".into());
            }
            Ok(self.0.send(Shown::Window(page))?)
        }

        fn open_aside(&mut self, page: Page) {
            let _ = self.0.send(Shown::Aside(page));
        }

        fn is_open(&self, page: &Page) -> bool {
            *page == Page::Home
        }

        fn turn_to_hosts(&mut self) {
            let _ = self.0.send(Shown::Hosts);
        }

        fn start_tour(&mut self, _: &Service) {
            let _ = self.0.send(Shown::Tour);
        }

        async fn settle(&self) {}
    }

    struct App {
        gate: Service,
        actions: Actions,
        shown: mpsc::UnboundedReceiver<Shown>,
    }

    impl App {
        async fn next(&mut self) -> Shown {
            tokio::time::timeout(Duration::from_secs(60), self.shown.recv()).await.unwrap().unwrap()
        }

        async fn next_but_state(&mut self) -> Shown {
            loop {
                let shown = self.next().await;
                if !matches!(shown, Shown::State { .. }) {
                    return shown;
                }
            }
        }
    }

    async fn with_app(test: impl AsyncFnOnce(&mut App)) {
        let folder = tempfile::tempdir().unwrap();
        let home = Home::locate(Some(folder.path().to_owned())).unwrap();
        Vault::preferring_file(&home).unwrap();
        let gate = Service::open(home, RunAs::Command).await.unwrap();
        let ((actions, clicks), (show, shown)) = (Actions::channel(), mpsc::unbounded_channel());
        let controller = Controller::new(gate.clone(), FakeDesktop(show), clicks);
        let (stop, stopping) = mpsc::channel(1);
        tokio::join!(controller.run(stopping), async {
            let mut app = App { gate, actions, shown };
            assert_eq!(app.next().await, Shown::State { paused: false });
            test(&mut app).await;
            stop.send(()).await.unwrap();
        });
    }

    #[tokio::test]
    async fn a_click_reaches_the_gate_and_its_result_the_desktop() {
        with_app(async |app| {
            app.actions.send(Action::SetPaused(true));
            assert_eq!(app.next().await, Shown::State { paused: true });
        })
        .await;
    }

    #[tokio::test]
    async fn a_click_on_a_question_that_has_ended_says_that_it_did_not_work() {
        with_app(async |app| {
            app.actions
                .send(Action::Answer { id: "q".into(), choice: Choice::new(Answer::Once, false) });
            assert_eq!(app.next().await, Shown::Toast("That did not work".to_owned()));
        })
        .await;
    }

    #[tokio::test]
    async fn a_notice_is_shown_only_after_the_state_that_it_speaks_of() {
        with_app(async |app| {
            app.gate.ask(Caller::Terminal, ShowWindow {}).await.unwrap();
            assert_eq!(app.next().await, Shown::State { paused: false });
            assert_eq!(app.next().await, Shown::Window(Page::Home));
        })
        .await;
    }

    #[tokio::test]
    async fn an_offered_page_takes_neither_the_keyboard_nor_a_window_that_is_in_use() {
        with_app(async |app| {
            let question = Page::Question { id: "q".into() };
            app.actions.send(Action::Offer(Page::Home));
            app.actions.send(Action::Offer(question.clone()));
            assert_eq!(app.next_but_state().await, Shown::Aside(question));
        })
        .await;
    }

    #[tokio::test]
    async fn a_window_that_cannot_open_is_reported_in_a_notification() {
        with_app(async |app| {
            app.actions.send(Action::Open(Page::Tour));
            let told = Shown::Toast("Askfirst cannot open its window".to_owned());
            assert_eq!(app.next_but_state().await, told);
        })
        .await;
    }
}
