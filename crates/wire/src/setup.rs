//! What a host has set up on its connection, which a restarted server or gate must hear again.

use bytes::Bytes;

use crate::{Id, Json, Message, Role, mcp};

/// The handshake, the log level and the subscriptions. None of them runs a tool.
#[derive(Debug, Clone, Default)]
pub struct Setup {
    entries: Vec<Entry>,
}

#[derive(Debug, Clone)]
struct Entry {
    topic: Topic,
    /// The request's id, until the server has accepted it.
    unanswered: Option<Id>,
    line: Bytes,
}

#[derive(Debug, Clone, PartialEq)]
enum Topic {
    Initialize,
    Initialized,
    LogLevel,
    Resource(String),
    Listen(Id),
}

impl Setup {
    const MOST_ENTRIES: usize = 1024;
    const MOST_BYTES: usize = 8 << 20;

    /// Notes a message from the host.
    pub fn sent(&mut self, message: &Message<'_>) {
        let resource =
            || Some(Topic::Resource(message.field("uri").and_then(Json::as_str)?.into_owned()));
        let (topic, unanswered) = match &message.role {
            Role::Request(id, method) => match &**method {
                mcp::INITIALIZE if self.has_handshake() => return,
                mcp::INITIALIZE => (Some(Topic::Initialize), Some(id)),
                mcp::LISTEN => (Some(Topic::Listen(id.clone())), None),
                "logging/setLevel" => (Some(Topic::LogLevel), Some(id)),
                "resources/subscribe" => (resource(), Some(id)),
                "resources/unsubscribe" => return self.forget(resource()),
                _ => return,
            },
            Role::Notification(method) => match &**method {
                mcp::INITIALIZED => (Some(Topic::Initialized), None),
                mcp::CANCELLED => {
                    return self
                        .forget(message.field("requestId").and_then(Id::of).map(Topic::Listen));
                }
                _ => return,
            },
            Role::Response(_) => return,
        };
        self.forget(topic.clone());
        let bytes = self.entries.iter().map(|entry| entry.line.len()).sum::<usize>();
        let room = self.entries.len() < Self::MOST_ENTRIES
            && bytes + message.text.len() <= Self::MOST_BYTES;
        let is_handshake = |topic: &Topic| matches!(topic, Topic::Initialize | Topic::Initialized);
        if let Some(topic) = topic.filter(|topic| room || is_handshake(topic)) {
            let at = if topic == Topic::Initialize { 0 } else { self.entries.len() };
            let line = Bytes::copy_from_slice(message.text.as_bytes());
            self.entries.insert(at, Entry { topic, unanswered: unanswered.cloned(), line });
        }
    }

    /// Notes the response to a request of the host's.
    pub fn answered(&mut self, id: &Id, succeeded: bool) {
        self.entries.retain_mut(|entry| match &entry.topic {
            Topic::Listen(own) => own != id,
            Topic::Initialize | Topic::Initialized | Topic::LogLevel | Topic::Resource(_) => {
                entry.unanswered.take_if(|own| own == id).is_none() || succeeded
            }
        });
    }

    /// Notes a message that a server accepted earlier.
    pub fn restore(&mut self, message: &Message<'_>) {
        self.sent(message);
        self.entries.iter_mut().for_each(|entry| entry.unanswered = None);
    }

    /// Whether a server has accepted the host's `initialize`.
    pub fn has_handshake(&self) -> bool {
        self.entries
            .first()
            .is_some_and(|first| first.topic == Topic::Initialize && first.unanswered.is_none())
    }

    /// Whether this is the id of a `subscriptions/listen`, which outlives its server.
    pub fn listens(&self, id: &Id) -> bool {
        self.entries.iter().any(|entry| matches!(&entry.topic, Topic::Listen(own) if own == id))
    }

    /// What to repeat, with `initialize` first.
    pub fn lines(&self) -> impl Iterator<Item = &Bytes> {
        let handshake = self.has_handshake();
        let settled = move |entry: &&Entry| {
            entry.unanswered.is_none() && (handshake || entry.topic != Topic::Initialized)
        };
        self.entries.iter().filter(settled).map(|entry| &entry.line)
    }

    fn forget(&mut self, topic: Option<Topic>) {
        self.entries.retain(|entry| Some(&entry.topic) != topic.as_ref());
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_what_a_server_accepted_and_the_host_still_wants_is_repeated() {
        let lines = [
            r#"{"id":1,"method":"initialize"}"#,
            r#"{"method":"notifications/initialized"}"#,
            r#"{"id":2,"method":"resources/subscribe","params":{"uri":"a"}}"#,
            r#"{"id":3,"method":"resources/subscribe","params":{"uri":"b"}}"#,
            r#"{"id":4,"method":"resources/unsubscribe","params":{"uri":"b"}}"#,
            r#"{"id":5,"method":"logging/setLevel","params":{"level":"loud"}}"#,
            r#"{"id":6,"method":"tools/call","params":{"name":"a"}}"#,
        ];
        let mut setup = Setup::default();
        for line in lines {
            setup.sent(&Message::read(line.as_bytes()).unwrap());
        }
        assert_eq!(setup.lines().count(), 0);
        for id in 1..=6 {
            setup.answered(&Id::parse(&id.to_string()).unwrap(), id != 5);
        }
        assert_eq!(setup.lines().collect::<Vec<_>>(), lines[..3].iter().collect::<Vec<_>>());
    }
}
