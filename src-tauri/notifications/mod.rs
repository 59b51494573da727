//! Notifications. `board` decides which should be up, `poster` makes it so, and each platform's
//! file talks to its notification service.

mod board;
mod poster;
mod room;
#[cfg_attr(target_os = "linux", path = "linux.rs")]
#[cfg_attr(target_os = "macos", path = "macos.rs")]
#[cfg_attr(windows, path = "windows.rs")]
mod service;
mod toast;
#[cfg(any(windows, test))]
mod toast_xml;

use std::sync::Arc;
use std::time::Duration;

use askfirst_api::{Notifications, Overview, Tried};
use tokio::runtime::Handle;
use tokio::sync::{mpsc, oneshot};
use tokio::time::timeout;

use self::poster::Poster;
pub use self::service::ask_permission;
#[cfg(windows)]
pub use self::service::forget_app;
#[cfg(target_os = "linux")]
pub use self::service::take_activation_token;
use self::service::{Service, Ticket};
pub use self::toast::Toast;
use crate::action::Actions;

/// A service that takes longer than this counts as absent.
const PATIENCE: Duration = Duration::from_secs(3);
/// How long the self-test waits for a click.
const TRIAL: Duration = Duration::from_secs(45);

/// A notification that a service has put up.
struct Posted {
    ticket: Ticket,
    has_buttons: bool,
}

enum Event {
    Overview(Arc<Overview>),
    News(Toast),
    /// Begins the self-test, or ends it.
    Trial(Option<oneshot::Sender<Tried>>),
    /// The person pressed the button with this key.
    Clicked(Ticket, String),
    /// The person closed it.
    Dismissed(Ticket),
    /// It has gone, or never came, and the person may not have seen it.
    Lost(Ticket),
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
        runtime.spawn(Poster::new(Service::new(events.clone()), actions).run(inbox));
        Self(events)
    }

    pub fn follow(&self, overview: Arc<Overview>) {
        let _ = self.0.send(Event::Overview(overview));
    }

    pub fn tell(&self, toast: Toast) {
        let _ = self.0.send(Event::News(toast));
    }

    pub async fn try_one(&self) -> Tried {
        let (reply, replied) = oneshot::channel();
        let _ = self.0.send(Event::Trial(Some(reply)));
        let Ok(tried) = timeout(TRIAL, replied).await else {
            let _ = self.0.send(Event::Trial(None));
            return Tried::Unanswered;
        };
        tried.unwrap_or(Tried::Unanswered)
    }

    /// Takes every notification down, as their buttons would outlive the app.
    pub async fn withdraw_all(&self) {
        let (done, finished) = oneshot::channel();
        let _ = self.0.send(Event::Stop(done));
        let _ = timeout(PATIENCE, finished).await;
    }
}

/// Whether a question would now be shown, with its buttons.
pub async fn state() -> Notifications {
    timeout(PATIENCE, unheard().state()).await.unwrap_or(Notifications::NoService)
}

/// Shows one notification from an app that is about to exit.
#[cfg(target_os = "linux")]
pub async fn last_words(toast: &Toast) {
    let _ = timeout(PATIENCE, unheard().post(toast)).await;
}

fn unheard() -> Service {
    Service::new(mpsc::unbounded_channel().0)
}
