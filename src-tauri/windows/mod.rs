//! The open windows, at most one for each kind of page. A closed window is destroyed, with its
//! webview.

mod chosen_file;
mod chosen_folder;
mod commands;
mod downloads;
mod frame;
mod guard;
mod main_window;

mod scene;
mod stage;
#[cfg(test)]
mod typescript;

use std::collections::HashMap;
use std::mem::discriminant;
use std::sync::Arc;

use askfirst_api::{Overview, Page};
use askfirst_gate::tour::Step;
use parking_lot::Mutex;
use tauri::webview::PageLoadEvent;
use tauri::{AppHandle, Manager as _, WindowEvent};
use tokio::sync::oneshot;

pub use self::commands::commands;
pub use self::frame::Entrance;
use self::scene::Scene;
use self::stage::Stage;

const MOST_REOPENINGS: u8 = 5;

#[derive(Default)]
struct State {
    /// By label. A label is never used twice, as a window takes a moment to go.
    stages: HashMap<String, Stage>,
    opened: u64,
    /// A page that crashes every time must not be opened for ever.
    reopenings: u8,
    overview: Arc<Overview>,
}

impl State {
    fn label_for(&self, page: &Page) -> Option<String> {
        let mut stages = self.stages.iter();
        let found = stages.find(|(_, stage)| discriminant(&stage.page()) == discriminant(page));
        found.map(|(label, _)| label.clone())
    }
}

/// The lock is never held across a call into Tauri, whose main thread takes it too.
#[derive(Clone)]
pub struct Windows {
    app: AppHandle,
    state: Arc<Mutex<State>>,
}

impl Windows {
    pub fn new(app: AppHandle) -> Self {
        Self { app, state: Arc::default() }
    }

    /// Whether the window for this kind of page is open.
    pub fn is_open(&self, page: &Page) -> bool {
        self.label_for(page).is_some()
    }

    /// A page that has nothing left to show is not opened.
    pub fn open(&self, page: Page, entrance: Entrance) -> tauri::Result<()> {
        let mut state = self.state.lock();
        let Some(page) = scene::current(&page, &state.overview) else { return Ok(()) };
        if let Some(label) = state.label_for(&page) {
            drop(state);
            self.with(&label, |stage| stage.turn_to(page));
            return self.raise(&label, entrance);
        }
        state.opened += 1;
        let label = format!("window-{}", state.opened);
        let stage = Stage::new(Scene::new(page.clone(), &state.overview));
        state.stages.insert(label.clone(), stage);
        drop(state);
        self.build(&label, &page, entrance).inspect_err(|_| self.close(&label))
    }

    /// Tells each window of a change, and closes those that have nothing left to show.
    pub fn follow(&self, overview: &Arc<Overview>) {
        let mut finished = Vec::new();
        let mut state = self.state.lock();
        state.overview = overview.clone();
        for (label, stage) in &mut state.stages {
            let Some(page) = scene::current(&stage.page(), overview) else {
                finished.push(label.clone());
                continue;
            };
            stage.turn_to(page);
            stage.revise(|scene| {
                scene.changes = scene.changes.wrapping_add(1);
                scene.queue = scene::queue(overview);
            });
        }
        drop(state);
        finished.iter().for_each(|label| self.close(label));
    }

    /// Shows a step in the tour's window, if that is open. The reply comes when the person goes on.
    pub fn narrate(&self, step: Step) -> Option<oneshot::Receiver<()>> {
        let (go_on, gone_on) = oneshot::channel();
        self.with(&self.label_for(&Page::Tour)?, |stage| {
            stage.go_on = Some(go_on);
            stage.revise(|scene| scene.step = Some(step));
            gone_on
        })
    }

    /// Waits until the window for this kind of page has closed.
    pub async fn closed(&self, page: &Page) {
        let watch = |label: String| self.with(&label, |stage| stage.scene.subscribe());
        if let Some(mut scenes) = self.label_for(page).and_then(watch) {
            while scenes.changed().await.is_ok() {}
        }
    }

    pub fn turn_to_hosts(&self) {
        if let Some(label) = self.label_for(&Page::Home) {
            self.with(&label, |stage| stage.revise(|scene| scene.hosts_wanted += 1));
        }
    }

    pub fn close_page(&self, page: &Page) {
        if let Some(label) = self.label_for(page) {
            self.close(&label);
        }
    }

    fn label_for(&self, page: &Page) -> Option<String> {
        self.state.lock().label_for(page)
    }

    fn build(&self, label: &str, page: &Page, entrance: Entrance) -> tauri::Result<()> {
        let windows = self.clone();
        let window = frame::builder(&self.app, label, page, entrance)
            .on_page_load(move |window, load| {
                if load.event() == PageLoadEvent::Finished
                    && let Err(error) = windows.raise(window.label(), entrance)
                {
                    crate::report(format_args!("cannot show a window: {error}"));
                }
            })
            .build()?;
        let (windows, crashed) = (self.clone(), label.to_owned());
        crate::platform::on_crash(&window, move || windows.replace(&crashed))?;
        let (windows, label) = (self.clone(), label.to_owned());
        window.on_window_event(move |event| windows.observe(&label, event));
        Ok(())
    }

    /// A window whose webview has crashed stays blank, with a question perhaps waiting behind it.
    fn replace(&self, label: &str) {
        let Some(page) = self.with(label, |stage| stage.page()) else { return };
        let window = self.app.get_webview_window(label);
        let had_keyboard = window.is_some_and(|window| window.is_focused().unwrap_or(false));
        let entrance = if had_keyboard { Entrance::Front } else { Entrance::Aside };
        self.close(label);
        let mut state = self.state.lock();
        state.reopenings = state.reopenings.saturating_add(1);
        // The tour has ended with its window.
        let again = state.reopenings <= MOST_REOPENINGS && page != Page::Tour;
        drop(state);
        if again && let Err(error) = self.open(page, entrance) {
            crate::report(format_args!("cannot open a window again: {error}"));
        }
    }

    fn raise(&self, label: &str, entrance: Entrance) -> tauri::Result<()> {
        let Some(window) = self.app.get_webview_window(label) else { return Ok(()) };
        self.with(label, Stage::disturb);
        self.restack();
        match entrance {
            Entrance::Front => crate::platform::focus(&window),
            Entrance::Aside => Ok(()),
        }
    }

    fn observe(&self, label: &str, event: &WindowEvent) {
        if matches!(event, WindowEvent::CloseRequested { .. } | WindowEvent::Destroyed) {
            self.forget(label);
        }
        self.with(label, |stage| stage.observe(event));
    }

    /// A question stays above other windows. While it is open, so does the review of a server's
    /// changes, which would otherwise open behind it.
    fn restack(&self) {
        let state = self.state.lock();
        let shows = |wanted: fn(&Page) -> bool| {
            let found = state.stages.iter().find(|(_, stage)| wanted(&stage.page()));
            found.map(|(label, _)| label.clone())
        };
        let is_asking = shows(|page| matches!(page, Page::Question { .. })).is_some();
        let review = shows(|page| matches!(page, Page::Changes { .. }));
        drop(state);
        if let Some(window) = review.and_then(|label| self.app.get_webview_window(&label)) {
            let _ = window.set_always_on_top(is_asking);
        }
    }

    fn forget(&self, label: &str) {
        let mut state = self.state.lock();
        let Some(closed) = state.stages.remove(label) else { return };
        // A second click on the review's last button must not reach the question below it.
        if matches!(closed.page(), Page::Changes { .. }) {
            let below = state.stages.values_mut();
            below.filter(|it| matches!(it.page(), Page::Question { .. })).for_each(Stage::disturb);
        }
        drop(state);
        self.restack();
    }

    fn close(&self, label: &str) {
        self.forget(label);
        if let Some(Err(error)) = self.app.get_webview_window(label).map(|window| window.destroy())
        {
            crate::report(format_args!("cannot close a window: {error}"));
        }
    }

    fn with<T>(&self, label: &str, work: impl FnOnce(&mut Stage) -> T) -> Option<T> {
        self.state.lock().stages.get_mut(label).map(work)
    }
}
