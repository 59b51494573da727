//! "Try it": the gate's tour, told in a small window beside the real notifications and questions.

use askfirst_api::Page;
use askfirst_gate::Service;
use askfirst_gate::tour::{self, Guide, Step, StepKind};
use tokio::task::JoinHandle;

use crate::action::Action;
use crate::notifications::{Notifier, Toast};
use crate::windows::Windows;

pub fn offer() -> Toast {
    let body = "It now sits in your tray. See how it works, on a throw-away mailbox.";
    let buttons = vec![("Try it".to_owned(), Action::Tour)];
    Toast { buttons, asks: true, ..Toast::news("Askfirst is running", body) }
}

#[derive(Default)]
pub struct Tour(Option<JoinHandle<()>>);

impl Tour {
    /// Tells the story in the tour's window, which must be open. Closing that ends it.
    pub fn start(&mut self, gate: &Service, windows: &Windows, notifier: &Notifier) {
        if self.0.as_ref().is_some_and(|running| !running.is_finished()) {
            return;
        }
        let (gate, windows, notifier) = (gate.clone(), windows.clone(), notifier.clone());
        self.0 = Some(tokio::spawn(async move {
            let mut guide = Narrator(windows.clone());
            let told = tokio::select! {
                told = tour::run(&gate, &mut guide) => told,
                () = windows.closed(&Page::Tour) => return,
            };
            windows.close_page(&Page::Tour);
            if let Err(cause) = told {
                notifier.tell(Toast::news("The tour stopped", &cause.message));
            }
        }));
    }
}

struct Narrator(Windows);

impl Guide for Narrator {
    async fn say(&mut self, step: Step) -> bool {
        let waits = step.kind != StepKind::Ask;
        match self.0.narrate(step) {
            Some(gone_on) if waits => gone_on.await.is_ok(),
            shown => shown.is_some(),
        }
    }
}
