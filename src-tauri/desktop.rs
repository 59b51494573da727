//! All that the controller can do on the screen, and the real tray, notifications and windows.

use std::error::Error;
use std::sync::Arc;
use std::time::Duration;

use askfirst_api::{Overview, Page};
use askfirst_gate::Service;

use crate::notifications::{Notifier, Toast};
use crate::platform;
use crate::tour::Tour;
use crate::tray::Tray;
use crate::windows::{Entrance, Windows};

/// A question has its notification meanwhile, so it can wait out a pause for thought. For a
/// command's window, the person is probably waiting.
const LONG_PAUSE: Duration = Duration::from_secs(10);
const SHORT_PAUSE: Duration = Duration::from_secs(2);

pub trait Desktop {
    /// Brings whatever is shown into line with the gate.
    fn follow(&mut self, overview: Overview);
    fn tell(&mut self, toast: Toast);
    fn open(&mut self, page: Page) -> Result<(), Box<dyn Error>>;
    /// Opens a page that nobody clicked for, and leaves the keyboard where it is.
    fn open_aside(&mut self, page: Page);
    /// Whether the window that would show this page is in use.
    fn is_open(&self, page: &Page) -> bool;
    fn turn_to_hosts(&mut self);
    fn start_tour(&mut self, gate: &Service);
    /// Returns once the app may exit.
    async fn settle(&self);
}

/// Logs that a window did not open, and returns what to tell the person.
pub fn unopened(error: &dyn Error) -> Toast {
    crate::report(error);
    Toast::news("Askfirst cannot open its window", &error.to_string())
}

pub struct TauriDesktop {
    tray: Tray,
    notifier: Notifier,
    windows: Windows,
    tour: Tour,
}

impl TauriDesktop {
    pub fn new(tray: Tray, notifier: Notifier, windows: Windows) -> Self {
        Self { tray, notifier, windows, tour: Tour::default() }
    }
}

impl Desktop for TauriDesktop {
    fn follow(&mut self, overview: Overview) {
        let overview = Arc::new(overview);
        self.windows.follow(&overview);
        self.tray.follow(&overview);
        self.notifier.follow(overview);
    }

    fn tell(&mut self, toast: Toast) {
        self.notifier.tell(toast);
    }

    fn open(&mut self, page: Page) -> Result<(), Box<dyn Error>> {
        Ok(self.windows.open(page, Entrance::Front)?)
    }

    fn open_aside(&mut self, page: Page) {
        let (windows, notifier) = (self.windows.clone(), self.notifier.clone());
        tokio::spawn(async move {
            let is_question = matches!(page, Page::Question { .. } | Page::RuleEdit { .. });
            platform::typing_paused(if is_question { LONG_PAUSE } else { SHORT_PAUSE }).await;
            let opened = tokio::task::spawn_blocking(move || windows.open(page, Entrance::Aside));
            if let Ok(Err(error)) = opened.await {
                notifier.tell(unopened(&error));
            }
        });
    }

    fn is_open(&self, page: &Page) -> bool {
        self.windows.is_open(page)
    }

    fn turn_to_hosts(&mut self) {
        self.windows.turn_to_hosts();
    }

    fn start_tour(&mut self, gate: &Service) {
        self.tour.start(gate, &self.windows, &self.notifier);
    }

    async fn settle(&self) {
        self.tray.settle().await;
    }
}
