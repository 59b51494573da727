//! Calls that end later. A server may answer a call with a task, and give its result in answer to
//! `tasks/result` (2025-11-25), or inside `tasks/get` and `notifications/tasks` (2026-07-28).

use std::collections::VecDeque;
use std::sync::Arc;

use askfirst_wire::{Id, Json, Message, Numbers, mcp};
use bytes::Bytes;

use super::running::Running;
use super::sampling::Sampling;
use super::{Action, Moment, Outcome, Session};
use crate::digest::Digest;
use crate::terms::Terms;

const MOST_TASKS: usize = 1000;

/// Oldest first. One that has ended is kept, as the host may ask for its result at any time.
#[derive(Default)]
pub struct Tasks(VecDeque<Task>);

struct Task {
    key: TaskKey,
    call: Arc<Running>,
    began: Moment,
    /// What the gate knows its audit row by, until it ends.
    row: Option<Id>,
    /// Its requests for the model that the host has been given, and has not answered yet.
    passed: Option<Digest>,
}

/// Stands for a task's id, which may be of any length.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct TaskKey(Digest);

impl TaskKey {
    pub fn of(message: &Message<'_>) -> Option<Self> {
        Self::new(message.field("taskId")?)
    }

    fn new(id: Json<'_>) -> Option<Self> {
        Some(Self(Digest::of(id.as_str()?.as_bytes())))
    }
}

/// A request of the host's about tasks.
#[derive(Debug, Clone, Copy)]
pub struct TaskRequest {
    pub verb: Verb,
    task: Option<TaskKey>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Verb {
    Get,
    /// Meant to block for as long as the task takes.
    Result,
    Update,
    Cancel,
    List,
}

impl TaskRequest {
    pub fn of(request: &Message<'_>) -> Option<Self> {
        let verb = match request.method()?.trim().to_lowercase().strip_prefix("tasks/")? {
            "get" => Verb::Get,
            "result" => Verb::Result,
            "update" => Verb::Update,
            "cancel" => Verb::Cancel,
            "list" => Verb::List,
            _ => return None,
        };
        Some(Self { verb, task: TaskKey::of(request) })
    }
}

impl Tasks {
    fn position(&self, key: Option<TaskKey>) -> Option<usize> {
        key.and_then(|key| self.0.iter().rposition(|task| task.key == key))
    }

    fn get(&self, key: Option<TaskKey>) -> Option<&Task> {
        self.0.get(self.position(key)?)
    }

    fn set_passed(&mut self, key: Option<TaskKey>, passed: Option<Digest>) {
        if let Some(index) = self.position(key) {
            self.0[index].passed = passed;
        }
    }

    pub fn any_runs(&self) -> bool {
        self.0.iter().any(|task| task.row.is_some())
    }

    pub fn has_passed(&self, message: &Message<'_>, requests: Json<'_>) -> bool {
        // A host answers such a result each time, whatever task it names.
        let is_retried = message.check_fields(&["resultType"]).is_err()
            || message.field("resultType").is_some_and(|kind| kind.is("input_required"));
        let passed = self.get(TaskKey::of(message)).and_then(|task| task.passed);
        !is_retried && passed == Some(digest(requests))
    }

    pub fn note_passed(&mut self, message: &Message<'_>, requests: Json<'_>) {
        if let Some(key) = TaskKey::of(message).filter(|_| message.field("status").is_some()) {
            self.set_passed(Some(key), Some(digest(requests)));
        }
    }
}

fn digest(requests: Json<'_>) -> Digest {
    Digest::of(requests.canonical(Numbers::AsSpelt))
}

/// The task that a call's response announces in place of a result.
pub fn created<'a>(response: &Message<'a>) -> Option<(TaskKey, Json<'a>)> {
    let task = match response.field("resultType") {
        Some(kind) if kind.is("task") => response.member("result")?,
        Some(_) | None => response.field("task")?,
    };
    Some((TaskKey::new(task.get("taskId")?)?, task))
}

/// `None` while it runs.
fn outcome(status: Option<Json<'_>>, result: Option<Json<'_>>) -> Option<Outcome> {
    let is_error = || result.and_then(|own| own.get("isError")).is_some_and(Json::is_true);
    match &*status?.as_str()? {
        "completed" if !is_error() => Some(Outcome::Succeeded),
        "completed" | "failed" => Some(Outcome::Failed),
        "cancelled" => Some(Outcome::Cancelled),
        _ => None,
    }
}

impl Session {
    /// The call `id` goes on as this task.
    pub(super) fn begin_task(
        &mut self,
        id: &Id,
        (key, task): (TaskKey, Json<'_>),
        call: Arc<Running>,
        began: Moment,
    ) {
        let is_full = self.tasks.0.len() >= MOST_TASKS;
        let oldest = || self.tasks.0.iter().position(|task| task.row.is_none()).unwrap_or(0);
        if let Some(index) = self.tasks.position(Some(key)).or_else(|| is_full.then(oldest)) {
            self.end_task(Some(index), Some(Outcome::Lost));
            self.tasks.0.remove(index);
        }
        let row = self.fresh_id();
        self.actions.push_back(Action::Deferred { id: id.clone(), task: row.clone() });
        self.tasks.0.push_back(Task { key, call, began, row: Some(row), passed: None });
        self.note_task(task);
    }

    fn note_task(&mut self, task: Json<'_>) {
        let index = self.tasks.position(task.get("taskId").and_then(TaskKey::new));
        self.end_task(index, outcome(task.get("status"), task.get("result")));
    }

    fn end_task(&mut self, index: Option<usize>, outcome: Option<Outcome>) {
        if let Some((index, outcome)) = index.zip(outcome)
            && let Some(id) = self.tasks.0[index].row.take()
        {
            let took = self.now - self.tasks.0[index].began;
            self.actions.push_back(Action::Finished { id, outcome, took });
        }
    }

    pub(super) fn lose_tasks(&mut self) {
        for index in 0..self.tasks.0.len() {
            self.end_task(Some(index), Some(Outcome::Lost));
        }
    }

    /// Why a request must not reach the server. An update sets a waiting task going again; the
    /// others only ask how it went, or stop it.
    pub(super) fn task_refusal(
        &self,
        terms: &Terms,
        request: &Message<'_>,
    ) -> Option<&'static str> {
        let request = TaskRequest::of(request).filter(|own| own.verb == Verb::Update)?;
        if self.paused {
            return Some("It is paused, and refuses everything.");
        }
        let is_hidden = terms.assess(&self.tasks.get(request.task)?.call.definition).hidden;
        is_hidden.then_some("The tool that began this task may no longer run.")
    }

    pub(super) fn on_task_request(&mut self, request: TaskRequest) {
        if request.verb == Verb::Update {
            self.tasks.set_passed(request.task, None);
        }
    }

    pub(super) fn on_task_response(
        &mut self,
        line: Bytes,
        response: &Message<'_>,
        id: &Id,
        request: TaskRequest,
    ) {
        let call = self.tasks.get(request.task).map(|task| task.call.clone());
        let line = self.screened_response(line, response, call.as_deref());
        let error = response.member("error");
        let code = error.and_then(|error| error.get("code")?.raw().parse::<i32>().ok());
        let status = outcome(response.field("status"), response.field("result"));
        let outcome = match request.verb {
            Verb::Result if error.is_some() => Some(Outcome::Failed),
            Verb::Result if response.field("isError").is_some_and(Json::is_true) => {
                Some(Outcome::Failed)
            }
            Verb::Result => Some(Outcome::Succeeded),
            // The server no longer knows it.
            Verb::Get if code == Some(mcp::INVALID_PARAMS) => Some(Outcome::Lost),
            Verb::Cancel if error.is_none() => status.or(Some(Outcome::Cancelled)),
            Verb::Get | Verb::Update | Verb::Cancel => status,
            Verb::List => {
                if let Some(tasks) = response.field("tasks") {
                    tasks.each_element(|task| self.note_task(task));
                }
                None
            }
        };
        self.answer_unless_sampling(id, line, response, false);
        self.end_task(self.tasks.position(request.task), outcome);
    }

    /// Notes news of a task, and returns the call that began it.
    pub(super) fn on_task_notification(
        &mut self,
        message: &Message<'_>,
        method: &str,
    ) -> Option<Arc<Running>> {
        let task = TaskKey::of(message).filter(|_| method.starts_with("notifications/tasks"))?;
        let key = Some(task);
        let status = message.field("status");
        // Earlier news that still waits for the person would arrive out of date.
        if !status.is_some_and(|own| own.is("input_required")) {
            self.withdraw(Sampling::Notification(key));
        }
        self.end_task(self.tasks.position(key), outcome(status, message.field("result")));
        Some(self.tasks.get(key)?.call.clone())
    }
}
