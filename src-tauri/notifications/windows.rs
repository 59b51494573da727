//! Notifications as Windows toasts. notify-rust can neither take one down, nor hear a click once
//! it has moved to the notification centre, nor tell that toasts are off. So this asks Windows.

use std::collections::BTreeMap;
use std::io;
use std::sync::Once;

use askfirst_api::Notifications;
use windows::Data::Xml::Dom::XmlDocument;
use windows::Foundation::TypedEventHandler;
use windows::UI::Notifications::{
    NotificationSetting, ToastActivatedEventArgs, ToastDismissalReason, ToastDismissedEventArgs,
    ToastNotification, ToastNotificationManager, ToastNotifier,
};
use windows::core::{HSTRING, IInspectable, Interface as _, Ref};
use winreg::RegKey;
use winreg::enums::HKEY_CURRENT_USER;

use super::toast::BODY;
use super::{Event, Events, Posted, Toast, toast_xml};

/// The `identifier` in tauri.conf.json.
const APP_ID: &str = "app.askfirst.tray";
const REGISTRATION: &str = r"Software\Classes\AppUserModelId\app.askfirst.tray";

pub type Ticket = u64;

pub struct Service {
    events: Events,
    posted: Ticket,
    /// A toast's clicks are heard only while it is kept.
    up: BTreeMap<Ticket, ToastNotification>,
}

impl Service {
    pub(super) fn new(events: Events) -> Self {
        static REGISTERED: Once = Once::new();
        REGISTERED.call_once(|| {
            if let Err(error) = register() {
                crate::report(format_args!("cannot register for notifications: {error}"));
            }
        });
        Self { events, posted: 0, up: BTreeMap::new() }
    }

    pub(super) async fn state(&mut self) -> Notifications {
        match notifier().map(|notifier| notifier.Setting()) {
            Err(_) => Notifications::NoService,
            // Windows has no setting for an app until its first toast.
            Ok(Ok(NotificationSetting::Enabled) | Err(_)) => Notifications::Working,
            Ok(Ok(_)) => Notifications::Refused,
        }
    }

    pub(super) async fn post(&mut self, toast: &Toast) -> Option<Posted> {
        // With toasts off, showing one succeeds all the same.
        if self.state().await != Notifications::Working {
            return None;
        }
        self.posted += 1;
        self.show(self.posted, toast, false).ok()?;
        Some(Posted { ticket: self.posted, has_buttons: true })
    }

    /// A toast cannot be edited. Its successor goes straight to the notification centre, which
    /// would take a waiting question off the screen, so only one that is too late is replaced.
    pub async fn revise(&mut self, ticket: &Ticket, toast: &Toast) {
        if toast.is_late {
            let _ = self.show(*ticket, toast, true);
        }
    }

    pub async fn withdraw(&mut self, ticket: &Ticket) {
        let Some(shown) = self.up.remove(ticket) else { return };
        let _ = notifier().and_then(|notifier| notifier.Hide(&shown));
        let (tag, group) = names(*ticket);
        let history = ToastNotificationManager::History();
        let _ = history.and_then(|all| all.RemoveGroupedTagWithId(&tag, &group, &APP_ID.into()));
    }

    fn show(&mut self, ticket: Ticket, toast: &Toast, quietly: bool) -> windows::core::Result<()> {
        let xml = XmlDocument::new()?;
        xml.LoadXml(&toast_xml::of(toast).into())?;
        let shown = ToastNotification::CreateToastNotification(&xml)?;
        let (tag, group) = names(ticket);
        shown.SetTag(&tag)?;
        shown.SetGroup(&group)?;
        shown.SetSuppressPopup(quietly)?;

        let events = self.events.clone();
        shown.Activated(&TypedEventHandler::new(move |_, click: Ref<IInspectable>| {
            let key = click.ok()?.cast::<ToastActivatedEventArgs>()?.Arguments()?.to_string();
            let key = if key.is_empty() { BODY.to_owned() } else { key };
            let _ = events.send(Event::Clicked(ticket, key));
            Ok(())
        }))?;
        let events = self.events.clone();
        shown.Dismissed(&TypedEventHandler::new(move |_, how: Ref<ToastDismissedEventArgs>| {
            // One that has timed out is in the notification centre, where it can still be clicked.
            if how.ok()?.Reason()? == ToastDismissalReason::UserCanceled {
                let _ = events.send(Event::Dismissed(ticket));
            }
            Ok(())
        }))?;
        let events = self.events.clone();
        shown.Failed(&TypedEventHandler::new(move |_, _| {
            let _ = events.send(Event::Lost(ticket));
            Ok(())
        }))?;
        notifier()?.Show(&shown)?;
        self.up.insert(ticket, shown);
        Ok(())
    }
}

fn notifier() -> windows::core::Result<ToastNotifier> {
    ToastNotificationManager::CreateToastNotifierWithId(&APP_ID.into())
}

/// Its tag, and a group that the apps of two homes do not share.
fn names(ticket: Ticket) -> (HSTRING, HSTRING) {
    (ticket.to_string().into(), std::process::id().to_string().into())
}

/// Windows drops a toast from an app that it does not know. This serves any build, with or
/// without a shortcut.
fn register() -> io::Result<()> {
    let (key, _) = RegKey::predef(HKEY_CURRENT_USER).create_subkey(REGISTRATION)?;
    let icon = std::env::current_exe()?.with_file_name("askfirst.png");
    if icon.is_file() {
        key.set_value("IconUri", &icon.as_os_str())?;
    }
    key.set_value("DisplayName", &"Askfirst")
}

pub fn forget_app() {
    let _ = RegKey::predef(HKEY_CURRENT_USER).delete_subkey_all(REGISTRATION);
}

/// Windows asks nothing: the person has to turn them on.
pub async fn ask_permission() {
    let _ = open::that_detached("ms-settings:notifications");
}
