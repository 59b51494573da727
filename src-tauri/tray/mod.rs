//! The tray icon and its menu. `menu` decides what they show; this file hands that to Tauri.

mod menu;
#[cfg(test)]
mod tests;

use std::time::Duration;

use askfirst_api::Overview;
use tauri::image::Image;
use tauri::menu::{CheckMenuItem, IsMenuItem, Menu, MenuItem, PredefinedMenuItem, Submenu};
use tauri::tray::{TrayIcon, TrayIconBuilder};
use tauri::{AppHandle, Wry, include_image};
use tokio::time::Instant;

#[cfg(test)]
pub use self::menu::state_words;
use self::menu::{Item, Mood};
use crate::action::{Action, Actions};

/// Long enough for a panel to fetch a new menu.
const FETCH: Duration = Duration::from_millis(400);

pub struct Tray {
    icon: TrayIcon,
    menu: Menu<Wry>,
    mood: Mood,
    items: Vec<Item>,
    drawn: Instant,
}

impl Tray {
    pub fn new(app: &AppHandle, actions: Actions) -> tauri::Result<Self> {
        let items = menu::items(&Overview::default());
        let menu = native_menu(app, &items)?;
        // On Linux the id names the icon's file, which the apps of two homes must not share.
        let icon = TrayIconBuilder::with_id(format!("askfirst-{}", std::process::id()))
            .icon(image(Mood::Idle))
            .tooltip("Askfirst")
            .menu(&menu)
            .on_menu_event(move |_, event| {
                if let Ok(action) = serde_json::from_str(event.id().as_ref()) {
                    actions.send(action);
                }
            })
            .build(app)?;
        Ok(Self { icon, menu, mood: Mood::Idle, items, drawn: Instant::now() })
    }

    /// To be awaited before the app exits: Xfce's tray crashes if an icon goes while it is
    /// fetching that icon's menu.
    pub async fn settle(&self) {
        tokio::time::sleep_until(self.drawn + FETCH).await;
    }

    pub fn follow(&mut self, overview: &Overview) {
        if let Err(error) = self.draw(overview) {
            crate::report(format_args!("cannot update the tray: {error}"));
        }
    }

    /// Edits the one menu in place. Setting another would close it under the person's pointer, and
    /// on Linux register the icon again, which can crash Xfce's tray.
    fn draw(&mut self, overview: &Overview) -> tauri::Result<()> {
        let items = menu::items(overview);
        if items != self.items {
            self.edit(&items)?;
            self.icon.set_tooltip(Some(menu::status(overview)))?;
            self.drawn = Instant::now();
        }
        let mood = Mood::of(overview);
        if mood != self.mood {
            self.icon.set_icon(Some(image(mood)))?;
            self.mood = mood;
        }
        Ok(())
    }

    /// Replaces what lies between the items that stay at the top and at the bottom.
    fn edit(&mut self, items: &[Item]) -> tauri::Result<()> {
        let same = |(old, new): &(&Item, &Item)| old == new;
        let top = self.items.iter().zip(items).take_while(same).count();
        let upwards = self.items[top..].iter().rev().zip(items[top..].iter().rev());
        let bottom = upwards.take_while(same).count();
        while self.items.len() > top + bottom {
            self.menu.remove_at(top)?;
            self.items.remove(top);
        }
        for (position, item) in items[..items.len() - bottom].iter().enumerate().skip(top) {
            self.menu.insert(&*native_item(self.icon.app_handle(), item)?, position)?;
            self.items.insert(position, item.clone());
        }
        Ok(())
    }
}

fn image(mood: Mood) -> Image<'static> {
    match mood {
        Mood::Idle => include_image!("icons/tray-idle.png"),
        Mood::Waiting => include_image!("icons/tray-waiting.png"),
        Mood::Paused => include_image!("icons/tray-paused.png"),
        Mood::Trouble => include_image!("icons/tray-trouble.png"),
    }
}

fn native_menu(app: &AppHandle, items: &[Item]) -> tauri::Result<Menu<Wry>> {
    let menu = Menu::new(app)?;
    for item in items {
        menu.append(&*native_item(app, item)?)?;
    }
    Ok(menu)
}

fn native_item(app: &AppHandle, item: &Item) -> tauri::Result<Box<dyn IsMenuItem<Wry>>> {
    let id = |action: &Action| serde_json::to_string(action);
    let no_shortcut = None::<&str>;
    Ok(match item {
        Item::Separator => Box::new(PredefinedMenuItem::separator(app)?),
        Item::Text(label) => Box::new(MenuItem::new(app, literal(label), false, no_shortcut)?),
        Item::Click(label, action) => {
            Box::new(MenuItem::with_id(app, id(action)?, literal(label), true, no_shortcut)?)
        }
        Item::Switch(label, on, action) => Box::new(CheckMenuItem::with_id(
            app,
            id(action)?,
            literal(label),
            true,
            *on,
            no_shortcut,
        )?),
        Item::Submenu(label, items) => {
            let submenu = Submenu::new(app, literal(label), true)?;
            for item in items {
                submenu.append(&*native_item(app, item)?)?;
            }
            Box::new(submenu)
        }
    })
}

/// A label on one line, with `&` doubled: alone, it would mark a shortcut and vanish.
fn literal(label: &str) -> String {
    askfirst_core::text::line(label, 110).replace('&', "&&")
}
