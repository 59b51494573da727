//! Notifications. `board` decides which should be up, this file makes it so, and each platform's
//! file talks to its notification service.

mod board;
#[cfg(not(target_os = "linux"))]
mod click;
#[cfg_attr(target_os = "linux", path = "linux.rs")]
#[cfg_attr(target_os = "macos", path = "macos.rs")]
#[cfg_attr(windows, path = "windows.rs")]
mod service;
mod toast;

use std::collections::BTreeMap;
use std::sync::Arc;
use std::time::{Duration, Instant};

use askfirst_api::Overview;
use tokio::runtime::Handle;
use tokio::sync::{mpsc, oneshot};
use tokio::time::timeout;

use self::board::{Board, Topic};
use self::service::{Service, Ticket};
pub use self::toast::Toast;
use crate::action::{Action, Actions};

/// A burst is gathered until it pauses for this long, or for this many such steps.
const GATHER: Duration = Duration::from_millis(8);
const GATHER_STEPS: u32 = 10;
/// A service that takes longer than this counts as absent.
const PATIENCE: Duration = Duration::from_secs(3);

/// A notification that a service has put up.
struct Posted {
    ticket: Ticket,
    has_buttons: bool,
}

enum Event {
    Overview(Arc<Overview>),
    News(Toast),
    /// The person pressed the button with this key.
    Clicked(Ticket, String),
    Closed(Ticket),
    /// The service has gone, and its notifications with it.
    #[cfg(target_os = "linux")]
    ServiceStopped,
    #[cfg(target_os = "linux")]
    ServiceStarted,
    Stop(oneshot::Sender<()>),
}

type Events = mpsc::UnboundedSender<Event>;

#[derive(Clone)]
pub struct Notifier(Events);

impl Notifier {
    pub fn start(runtime: &Handle, actions: Actions) -> Self {
        let (events, inbox) = mpsc::unbounded_channel();
        let poster = Poster {
            service: Service::new(events.clone()),
            actions,
            board: Board::default(),
            overview: Arc::default(),
            up: BTreeMap::new(),
        };
        runtime.spawn(poster.run(inbox));
        Self(events)
    }

    pub fn follow(&self, overview: Arc<Overview>) {
        let _ = self.0.send(Event::Overview(overview));
    }

    pub fn tell(&self, toast: Toast) {
        let _ = self.0.send(Event::News(toast));
    }

    /// Takes every notification down, as their buttons would outlive the app.
    pub async fn withdraw_all(&self) {
        let (done, finished) = oneshot::channel();
        let _ = self.0.send(Event::Stop(done));
        let _ = timeout(PATIENCE, finished).await;
    }
}

/// Shows one notification from an app that is about to exit.
pub async fn last_words(toast: &Toast) {
    let _ = timeout(PATIENCE, Service::new(mpsc::unbounded_channel().0).post(toast)).await;
}

struct Entry {
    toast: Toast,
    /// Absent once it is off the screen, or if it never got there.
    ticket: Option<Ticket>,
    dismissed: bool,
}

struct Poster {
    service: Service,
    actions: Actions,
    board: Board,
    overview: Arc<Overview>,
    up: BTreeMap<Topic, Entry>,
}

impl Poster {
    async fn run(mut self, mut inbox: mpsc::UnboundedReceiver<Event>) {
        while let Some(first) = inbox.recv().await {
            if matches!(first, Event::Overview(_) | Event::News(_)) {
                for _ in 0..GATHER_STEPS {
                    let waiting = inbox.len();
                    tokio::time::sleep(GATHER).await;
                    if inbox.len() == waiting {
                        break;
                    }
                }
            }
            let rest = std::iter::from_fn(|| inbox.try_recv().ok());
            for event in std::iter::once(first).chain(rest).collect::<Vec<_>>() {
                match event {
                    Event::Overview(overview) => self.overview = overview,
                    Event::News(toast) => self.board.tell(toast, Instant::now()),
                    Event::Clicked(ticket, key) => self.put_away(&ticket, Some(&key)).await,
                    Event::Closed(ticket) => self.put_away(&ticket, None).await,
                    #[cfg(target_os = "linux")]
                    Event::ServiceStopped => {
                        self.board.forget_news();
                        self.up.retain(|_, entry| entry.dismissed);
                    }
                    // Our own notification may be what started it, and must not be posted twice.
                    #[cfg(target_os = "linux")]
                    Event::ServiceStarted => self.up.retain(|_, entry| {
                        entry.dismissed || entry.ticket.is_some() || !entry.toast.asks
                    }),
                    Event::Stop(done) => {
                        self.make_up(BTreeMap::new()).await;
                        let _ = done.send(());
                        return;
                    }
                }
            }
            let wanted = self.board.wanted(&self.overview);
            self.make_up(wanted).await;
        }
    }

    /// Does nothing unless the ticket is one that the service gave us, and still holds.
    async fn put_away(&mut self, ticket: &Ticket, key: Option<&str>) {
        let mut entries = self.up.iter_mut();
        let Some((topic, entry)) = entries.find(|(_, up)| up.ticket.as_ref() == Some(ticket))
        else {
            return;
        };
        (entry.ticket, entry.dismissed) = (None, true);
        self.board.dismiss(topic);
        if let Some(action) = key.and_then(|key| entry.toast.action(key)) {
            self.actions.send(action);
            let _ = timeout(PATIENCE, self.service.withdraw(ticket)).await;
        }
    }

    async fn make_up(&mut self, wanted: BTreeMap<Topic, Toast>) {
        let ended = self.up.extract_if(.., |topic, _| !wanted.contains_key(topic));
        for ticket in ended.filter_map(|(_, entry)| entry.ticket).collect::<Vec<_>>() {
            let _ = timeout(PATIENCE, self.service.withdraw(&ticket)).await;
        }
        for (topic, toast) in wanted {
            match self.up.get_mut(&topic) {
                None => {
                    let ticket = self.post(&toast).await;
                    self.up.insert(topic, Entry { toast, ticket, dismissed: false });
                }
                Some(entry) if entry.toast != toast => {
                    if let Some(ticket) = &entry.ticket {
                        let _ = timeout(PATIENCE, self.service.revise(ticket, &toast)).await;
                    }
                    entry.toast = toast;
                }
                Some(_) => {}
            }
        }
    }

    async fn post(&mut self, toast: &Toast) -> Option<Ticket> {
        let posted = timeout(PATIENCE, self.service.post(toast)).await.ok().flatten();
        if toast.asks && !posted.as_ref().is_some_and(|posted| posted.has_buttons) {
            self.actions.send(Action::Offer(toast.page.clone()));
        }
        posted.map(|posted| posted.ticket)
    }
}
