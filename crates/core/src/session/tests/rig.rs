//! Plays the gate and the server around one session.

use std::sync::Arc;
use std::time::Duration;

use askfirst_inspect::targets::{PathRole, PathUse};
use askfirst_wire::{Packet, mcp};
use bytes::Bytes;
use serde_json::{Value, json};

use crate::bounds::{Bound, Form, TargetKind};
use crate::grant::Revocation;
use crate::names::QuestionId;
use crate::profile::Profile;
use crate::prompt::{Answer, Choice, Prompt};
use crate::record::Record;
use crate::rules::Rules;
use crate::session::{Action, Attempt, Followed, Moment, Outcome, Reached, Session, Sighting};
use crate::terms::Terms;

pub fn tool(name: &str) -> Value {
    json!({ "name": name, "description": "", "inputSchema": { "type": "object" } })
}

pub fn mail() -> Vec<Value> {
    ["search_mail", "list_folders", "create_draft", "delete_draft"].map(tool).into()
}

fn folder_of(path: &PathUse) -> Bound {
    let folder = path.text.rsplit_once('/').map_or("", |(folder, _)| folder);
    let to = (path.role == PathRole::Attached).then(String::new);
    Bound { to, ..Bound::new(TargetKind::Folder, folder, Form::Usual) }
}

pub struct Rig {
    pub session: Session,
    pub now: Moment,
    pub record: Record,
    profile: Profile,
    /// What the server lists.
    pub tools: Vec<Value>,
    /// The server leaves requests unanswered.
    pub mute: bool,
    /// All that the host, and the server, has been sent.
    pub host: Vec<Value>,
    pub server: Vec<Value>,
    pub starts: Vec<Moment>,
    /// How each call that ran has ended.
    pub outcomes: Vec<Outcome>,
    pub alerts: usize,
    /// Where every path leads.
    pub reached: Reached,
    attempt: Attempt,
    next_id: u64,
}

impl Rig {
    /// After the handshake and a first list.
    pub fn new(profile: Value) -> Self {
        let mut rig = Self::unconnected(profile);
        rig.request("initialize", json!({ "clientInfo": { "name": "host" } }));
        rig.host_says(json!({ "method": "notifications/initialized" }));
        rig.list();
        rig
    }

    /// The same under 2026-07-28.
    pub fn stateless(profile: Value) -> Self {
        let mut rig = Self::unconnected(profile);
        rig.request(
            "tools/list",
            json!({ "_meta": { mcp::META_VERSION: mcp::STATELESS_REVISION } }),
        );
        rig
    }

    /// Sends a request, which the server answers with these members. Returns what the host gets.
    pub fn exchange(&mut self, method: &str, params: Value, mut answer: Value) -> Value {
        self.mute = true;
        let id = self.request(method, params);
        self.mute = false;
        answer["id"] = id.into();
        self.server_says(answer);
        self.response(id).cloned().unwrap_or_default()
    }

    pub fn unconnected(profile: Value) -> Self {
        let session = Session::new(
            Default::default(),
            "mail".parse().unwrap(),
            "s",
            Err(String::new()),
            |_| None,
            Moment::ZERO,
        );
        let mut rig = Self {
            session,
            now: Moment::ZERO,
            record: Record::default(),
            profile: serde_json::from_value(profile).unwrap(),
            tools: mail(),
            mute: false,
            host: Vec::new(),
            server: Vec::new(),
            starts: Vec::new(),
            outcomes: Vec::new(),
            alerts: 0,
            reached: Reached::Nothing,
            attempt: Attempt::default(),
            next_id: 0,
        };
        rig.publish();
        rig
    }

    pub fn terms(&self) -> Terms {
        Terms::new(
            Rules::new(&self.profile, &"mail".parse().unwrap()),
            Arc::new(self.record.clone()),
        )
    }

    fn publish(&mut self) {
        self.session.set_terms(self.now, Ok(Arc::new(self.terms())));
    }

    pub fn host_says(&mut self, message: Value) {
        let line = Bytes::from(message.to_string());
        self.session.on_host_line(self.now, &line, Packet::read(&line));
        self.run();
    }

    pub fn server_says(&mut self, message: Value) {
        self.deliver(&message);
        self.run();
    }

    fn deliver(&mut self, message: &Value) {
        let line = Bytes::from(message.to_string());
        self.session.on_server_line(self.now, self.attempt, &line, Packet::read(&line));
    }

    pub fn request(&mut self, method: &str, params: Value) -> u64 {
        self.next_id += 1;
        self.host_says(json!({ "id": self.next_id, "method": method, "params": params }));
        self.next_id
    }

    pub fn call(&mut self, tool: &str, arguments: Value) -> u64 {
        self.request("tools/call", json!({ "name": tool, "arguments": arguments }))
    }

    pub fn list(&mut self) -> Value {
        let id = self.request("tools/list", json!({}));
        self.response(id).map_or(Value::Null, |response| response["result"]["tools"].clone())
    }

    pub fn cancel(&mut self, id: u64) {
        self.host_says(
            json!({ "method": "notifications/cancelled", "params": { "requestId": id } }),
        );
    }

    pub fn change(&mut self, tools: Vec<Value>) {
        self.tools = tools;
        self.server_says(json!({ "method": "notifications/tools/list_changed" }));
    }

    pub fn crash(&mut self) {
        self.session.ended(self.now, self.attempt, "It exited.", true);
        self.run();
    }

    /// Wakes the session only when it asked to be woken.
    pub fn pass(&mut self, seconds: u64) {
        let end = self.now + Duration::from_secs(seconds);
        while let Some(at) = self.session.wake_at().filter(|at| *at <= end) {
            self.now = self.now.max(at);
            self.session.tick(self.now);
            self.run();
        }
        self.now = end;
    }

    pub fn prompts(&self) -> Vec<Prompt> {
        self.session.prompts().map(|(_, prompt)| prompt).collect()
    }

    /// Answers the only question.
    pub fn answer(&mut self, answer: Answer) {
        let [prompt] = &self.prompts()[..] else {
            panic!("not one question: {:?}", self.prompts())
        };
        assert!(self.answer_to(&prompt.id, answer, false));
    }

    pub fn answer_to(&mut self, id: &QuestionId, answer: Answer, always: bool) -> bool {
        self.choose(id, Choice::new(answer, always))
    }

    pub fn choose(&mut self, id: &QuestionId, choice: Choice) -> bool {
        let Ok(plan) = self.session.plan(self.now, id, choice) else { return false };
        plan.apply(&mut self.record, 0);
        self.publish();
        self.session.settle(self.now, &plan, Ok(()));
        self.run();
        true
    }

    pub fn revoke(&mut self, revocation: &Revocation) {
        self.session.revoke(revocation);
        self.record.grants.revoke(revocation, |_| true);
        self.publish();
        self.run();
    }

    /// Acknowledges all that the server last listed.
    pub fn acknowledge(&mut self) {
        let listed: Vec<_> = self.record.latest_listing().tools().cloned().collect();
        self.record.acknowledge(&listed, &[], 0);
        self.publish();
        self.run();
    }

    pub fn changes(&self) -> Vec<String> {
        let changes = self.terms().changes([&self.record.latest_listing()]);
        changes.iter().map(|change| format!("{} {}", change.kind(), change.name())).collect()
    }

    pub fn response(&self, id: u64) -> Option<&Value> {
        self.host.iter().find(|message| message["id"] == id && message["method"].is_null())
    }

    pub fn was_refused(&self, id: u64) -> bool {
        self.response(id).is_some_and(|response| response["result"]["isError"] == true)
    }

    /// The ids of the calls that reached the server.
    pub fn ran(&self) -> Vec<u64> {
        let calls = self.server.iter().filter(|message| message["method"] == "tools/call");
        calls.map(|call| call["id"].as_u64().unwrap()).collect()
    }

    #[expect(
        clippy::wildcard_enum_match_arm,
        reason = "the rest are for the audit log and the views"
    )]
    pub fn run(&mut self) {
        while let Some(action) = self.session.next_action() {
            match action {
                Action::ToHost { line, .. } => {
                    self.host.push(serde_json::from_slice(&line).unwrap())
                }
                Action::ToServer(line) => {
                    assert_ne!(self.serve(&line), "tools/call", "a call left without a permit")
                }
                Action::Forward(forward) => drop(self.serve(&forward.line)),
                Action::Start(attempt) => {
                    self.attempt = attempt;
                    self.starts.push(self.now);
                    self.session.started(self.now, attempt);
                }
                Action::Observe(sighting) => {
                    match &sighting {
                        Sighting::Listing(listing) => self.record.observe(listing, 0),
                        Sighting::Instructions(text) => self.record.observe_instructions(text, 0),
                    }
                    self.publish();
                    self.session.observed(self.now, &sighting, Ok(()));
                }
                Action::Follow(query) => {
                    let targets = query.targets.iter().map(folder_of).collect();
                    let (reached, user) = (self.reached.clone(), "/user".to_owned());
                    self.session.followed(self.now, Followed { reached, targets, user });
                }
                Action::Finished { outcome, .. } => self.outcomes.push(outcome),
                Action::Flagged(_) => self.alerts += 1,
                Action::Read { line, .. } => drop(self.serve(&line)),
                Action::Sample { cleared, .. } => self.session.sampled(cleared, Ok(())),
                _ => {}
            }
        }
    }

    /// Returns the method.
    fn serve(&mut self, line: &[u8]) -> Value {
        let message: Value = serde_json::from_slice(line).unwrap();
        self.server.push(message.clone());
        let result = match message["method"].as_str() {
            Some("initialize") => json!({ "capabilities": { "tools": {} } }),
            Some("tools/list") => json!({ "tools": self.tools }),
            _ => json!({ "content": [] }),
        };
        let is_request = !message["id"].is_null() && message["method"].is_string();
        if is_request && !self.mute && message["method"] != "subscriptions/listen" {
            self.deliver(&json!({ "id": message["id"], "result": result }));
        }
        message["method"].clone()
    }
}
