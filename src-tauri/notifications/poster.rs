//! Keeps the service's notifications as the board wants them, and has the window opened for a
//! question that may have gone unseen.

use std::collections::BTreeMap;
use std::sync::Arc;
use std::time::Duration;

use askfirst_api::{Overview, Tried};
use tokio::sync::{mpsc, oneshot};
use tokio::time::{Instant, timeout, timeout_at};

use super::board::{Board, Topic};
use super::service::{Service, Ticket};
use super::{Event, PATIENCE, Toast};
use crate::action::{Action, Actions};

/// A burst is gathered until it pauses for this long, or for this many such steps.
const GATHER: Duration = Duration::from_millis(8);
const GATHER_STEPS: u32 = 10;
/// No system says whether a notification was seen: under a Focus it is taken, and never shown.
/// This leaves time to answer before the least patient host gives up.
const UNANSWERED: Duration = Duration::from_secs(15);

struct Entry {
    toast: Toast,
    /// Absent once it is off the screen, or if it never got there.
    ticket: Option<Ticket>,
    dismissed: bool,
    /// When its window opens, unless the person has touched it by then.
    opens_at: Option<Instant>,
}

pub(super) struct Poster {
    service: Service,
    actions: Actions,
    board: Board,
    overview: Arc<Overview>,
    up: BTreeMap<Topic, Entry>,
    trial: Option<oneshot::Sender<Tried>>,
}

impl Poster {
    pub(super) fn new(service: Service, actions: Actions) -> Self {
        let (board, overview) = (Board::default(), Arc::default());
        Self { service, actions, board, overview, up: BTreeMap::new(), trial: None }
    }

    pub(super) async fn run(mut self, mut inbox: mpsc::UnboundedReceiver<Event>) {
        while let Some(first) = self.next(&mut inbox).await {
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
                    Event::News(toast) => self.board.tell(toast, Instant::now().into_std()),
                    Event::Trial(reply) => self.trial = reply,
                    Event::Clicked(ticket, key) => self.put_away(&ticket, Some(&key)).await,
                    Event::Dismissed(ticket) => self.put_away(&ticket, None).await,
                    Event::Lost(ticket) => self.lose(&ticket),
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
            let mut wanted = self.board.wanted(&self.overview);
            wanted.extend(self.trial.iter().map(|_| (Topic::Trial, Toast::trial())));
            self.make_up(wanted).await;
        }
    }

    /// Opens the windows that fall due meanwhile.
    async fn next(&mut self, inbox: &mut mpsc::UnboundedReceiver<Event>) -> Option<Event> {
        loop {
            let due = self.up.values_mut().filter(|entry| entry.opens_at.is_some());
            let Some(Entry { opens_at: opens_at @ Some(_), toast, .. }) =
                due.min_by_key(|entry| entry.opens_at)
            else {
                return inbox.recv().await;
            };
            if let Ok(event) = timeout_at((*opens_at)?, inbox.recv()).await {
                return event;
            }
            *opens_at = None;
            self.actions.send(Action::Offer(toast.page.clone()));
        }
    }

    /// Takes a notification off the list of those that are up. Only a ticket that the service gave
    /// us, and that still holds, finds one.
    fn take(&mut self, ticket: &Ticket) -> Option<(Topic, &mut Entry)> {
        let (topic, entry) =
            self.up.iter_mut().find(|(_, up)| up.ticket.as_ref() == Some(ticket))?;
        entry.ticket = None;
        Some((topic.clone(), entry))
    }

    async fn put_away(&mut self, ticket: &Ticket, key: Option<&str>) {
        let Some((topic, entry)) = self.take(ticket) else { return };
        (entry.dismissed, entry.opens_at) = (true, None);
        let action = key.and_then(|key| entry.toast.action(key));
        self.board.dismiss(&topic);
        match action {
            Some(Action::Tried(tried)) => self.end_trial(tried),
            _ if topic == Topic::Trial => self.end_trial(Tried::PutAway),
            Some(action) => self.actions.send(action),
            None => {}
        }
        // One that stayed in the system's list would have dead buttons.
        let _ = timeout(PATIENCE, self.service.withdraw(ticket)).await;
    }

    fn lose(&mut self, ticket: &Ticket) {
        let Some((topic, entry)) = self.take(ticket) else { return };
        entry.opens_at = entry.opens_at.map(|_| Instant::now());
        match topic {
            Topic::Trial => self.end_trial(Tried::NotShown),
            Topic::News(_) | Topic::Digest(_) => self.board.dismiss(&topic),
            Topic::Edit(_) | Topic::Question(_) | Topic::Questions(_) => {}
        }
    }

    fn end_trial(&mut self, tried: Tried) {
        self.up.remove(&Topic::Trial);
        if let Some(reply) = self.trial.take() {
            let _ = reply.send(tried);
        }
    }

    async fn make_up(&mut self, wanted: BTreeMap<Topic, Toast>) {
        let ended = self.up.extract_if(.., |topic, _| !wanted.contains_key(topic));
        for ticket in ended.filter_map(|(_, entry)| entry.ticket).collect::<Vec<_>>() {
            let _ = timeout(PATIENCE, self.service.withdraw(&ticket)).await;
        }
        for (topic, toast) in wanted {
            match self.up.get_mut(&topic) {
                None => self.post(topic, toast).await,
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

    /// News that came after a question already waits behind it.
    #[cfg(target_os = "linux")]
    async fn make_way(&mut self) {
        if self.up.values().any(|entry| entry.toast.asks && entry.ticket.is_some()) {
            return;
        }
        for Entry { ticket, toast, .. } in self.up.values_mut() {
            if let Some(ticket) = ticket
                && let Ok(Some(shelved)) =
                    timeout(PATIENCE, self.service.shelve(ticket, toast)).await
            {
                *ticket = shelved.ticket;
            }
        }
    }

    async fn post(&mut self, topic: Topic, toast: Toast) {
        #[cfg(target_os = "linux")]
        if toast.asks {
            self.make_way().await;
        }
        let posted = timeout(PATIENCE, self.service.post(&toast)).await.ok().flatten();
        let opens_at = match (&topic, &posted) {
            (Topic::Trial, None) => return self.end_trial(Tried::NotShown),
            (Topic::Trial, Some(_)) => None,
            _ if !toast.asks => None,
            (_, posted) if !posted.as_ref().is_some_and(|posted| posted.has_buttons) => {
                Some(Instant::now())
            }
            (Topic::News(_) | Topic::Digest(_), _) => None,
            (Topic::Edit(_) | Topic::Question(_) | Topic::Questions(_), _) => {
                Some(Instant::now() + UNANSWERED)
            }
        };
        let ticket = posted.map(|posted| posted.ticket);
        self.up.insert(topic, Entry { toast, ticket, dismissed: false, opens_at });
    }
}
