//! One open window's state: what it shows, and since when it has been still.

use std::time::Instant;

use askfirst_api::Page;
use tauri::{PhysicalPosition, PhysicalSize, WindowEvent};
use tokio::sync::{oneshot, watch};

use super::guard::Guard;
use super::scene::Scene;

pub struct Stage {
    pub scene: watch::Sender<Scene>,
    pub guard: Guard,
    /// Takes the tour to its next step.
    pub go_on: Option<oneshot::Sender<()>>,
    position: Option<PhysicalPosition<i32>>,
    size: Option<PhysicalSize<u32>>,
}

impl Stage {
    pub fn new(scene: Scene) -> Self {
        let scene = watch::Sender::new(scene);
        Self { scene, guard: Guard::default(), go_on: None, position: None, size: None }
    }

    pub fn page(&self) -> Page {
        self.scene.borrow().page.clone()
    }

    pub fn revise(&self, change: impl FnOnce(&mut Scene)) {
        self.scene.send_modify(|scene| {
            change(scene);
            scene.revision = scene.revision.wrapping_add(1);
        });
    }

    pub fn turn_to(&mut self, page: Page) {
        if page != self.page() {
            self.guard = Guard::default();
            self.revise(|scene| scene.page = page);
        }
    }

    pub fn disturb(&mut self) {
        self.guard.disturb(Instant::now());
        self.revise(|scene| scene.disturbances = scene.disturbances.wrapping_add(1));
    }

    pub fn observe(&mut self, event: &WindowEvent) {
        // X11 reports a place and a size even when only the stacking order has changed.
        let before = (self.position, self.size);
        if let WindowEvent::Moved(position) = event {
            self.position = Some(*position);
        } else if let WindowEvent::Resized(size) = event {
            self.size = Some(*size);
        }
        if before != (self.position, self.size) {
            self.disturb();
        }
    }
}
