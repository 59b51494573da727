//! What a click on a menu item or a notification does, as plain data.

use askfirst_api::{Page, Tried};
use askfirst_core::digest::Digest;
use askfirst_core::names::{ProfileName, QuestionId, ServerName, ToolName};
use askfirst_core::prompt::Choice;
use serde::{Deserialize, Serialize};
use tokio::sync::mpsc;

/// An action names its object in full, so a click on something stale cannot reach anything else.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub enum Action {
    Open(Page),
    /// Opens a page that nobody clicked for, without the keyboard, unless its window is in use.
    Offer(Page),
    /// Opens the main window at its Hosts view.
    OpenHosts,
    Answer {
        id: QuestionId,
        choice: Choice,
    },
    /// Denies those of these questions that are still open.
    DenyAll(Vec<QuestionId>),
    AllowReading {
        profile: ProfileName,
        server: ServerName,
        readers: Vec<Digest>,
    },
    RevokeGrant {
        id: String,
    },
    RevokeTarget {
        profile: ProfileName,
        server: ServerName,
        target: String,
    },
    RevokeAll,
    /// Ends every `allow` rule, and every mode that lets calls run.
    RevokeRules,
    Unblock {
        profile: ProfileName,
        server: ServerName,
        tool: ToolName,
    },
    SignIn {
        profile: ProfileName,
        server: ServerName,
    },
    SignOut {
        profile: ProfileName,
        server: ServerName,
    },
    NewSession,
    SetPaused(bool),
    Tour,
    /// Answers the self-test.
    Tried(Tried),
    Quit,
}

/// Carries actions to the controller.
#[derive(Clone)]
pub struct Actions(mpsc::UnboundedSender<Action>);

impl Actions {
    pub fn channel() -> (Self, mpsc::UnboundedReceiver<Action>) {
        let (sender, receiver) = mpsc::unbounded_channel();
        (Self(sender), receiver)
    }

    pub fn send(&self, action: Action) {
        // The controller is gone only while the app exits.
        let _ = self.0.send(action);
    }
}
