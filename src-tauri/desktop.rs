//! All that the controller can do on the screen, and the real tray, notifications and windows.

use std::error::Error;
use std::sync::Arc;

use askfirst_api::{Overview, Page};
use askfirst_gate::Service;

use crate::notifications::{Notifier, Toast};
use crate::tour::Tour;
use crate::tray::Tray;
use crate::windows::Windows;

pub trait Desktop {
    /// Brings whatever is shown into line with the gate.
    fn follow(&mut self, overview: Overview);
    fn tell(&mut self, toast: Toast);
    fn open(&mut self, page: Page) -> Result<(), Box<dyn Error>>;
    /// Whether the window that would show this page is in use.
    fn is_open(&self, page: &Page) -> bool;
    fn turn_to_hosts(&mut self);
    fn start_tour(&mut self, gate: &Service);
    /// Returns once the app may exit.
    async fn settle(&self);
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
        Ok(self.windows.open(page)?)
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
