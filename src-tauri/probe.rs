//! What the app finds out about its desktop, for the welcome and for `askfirst doctor`.

use std::collections::BTreeSet;

use askfirst_api::{Boxed, DesktopState, Home, HostId, Tried};
use askfirst_gate::DesktopProbe;
use askfirst_hosts::Host;
use sysinfo::{ProcessRefreshKind, ProcessesToUpdate, System, UpdateKind};

use crate::login;
use crate::notifications::{self, Notifier};

pub struct Probe {
    pub home: Home,
    pub notifier: Notifier,
}

impl DesktopProbe for Probe {
    fn state(&self) -> Boxed<'_, DesktopState> {
        Box::pin(async {
            let notifications = notifications::state().await;
            let starts_at_login = login::is_on(&self.home).unwrap_or(false);
            DesktopState { notifications, advice: notifications.advice(), starts_at_login }
        })
    }

    fn try_notification(&self) -> Boxed<'_, Tried> {
        Box::pin(self.notifier.try_one())
    }
}

/// The hosts that this user is running, of those that would write their config back.
pub fn hosts_to_quit() -> Vec<HostId> {
    let (mut system, wanted) = (System::new(), ProcessRefreshKind::nothing().without_tasks());
    let wanted = wanted.with_exe(UpdateKind::Always).with_user(UpdateKind::Always);
    system.refresh_processes_specifics(ProcessesToUpdate::All, true, wanted);
    let own = system.process(sysinfo::Pid::from_u32(std::process::id()));
    let user = own.and_then(|own| own.user_id());
    let processes = system.processes().values().filter(|process| process.user_id() == user);
    let hosts = BTreeSet::from_iter(processes.filter_map(|it| Host::running_as(it.exe()?)));
    hosts.into_iter().map(|host| HostId::new(host.id())).collect()
}
