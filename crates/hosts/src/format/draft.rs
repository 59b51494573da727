//! One entry being edited: its new value, and the small steps that lead there.

use serde_json::Value;

pub(crate) struct Draft {
    /// The keys that lead from the top of the file to the entry.
    pub path: Vec<String>,
    pub value: Value,
    pub(super) steps: Vec<Step>,
}

pub(super) struct Step {
    /// The keys that lead from the top of the file to the table that holds `key`.
    pub table: Vec<String>,
    pub key: String,
    pub action: Action,
    /// The whole entry after this step.
    pub result: Value,
}

pub(super) enum Action {
    /// A new key goes after the key `after`, else last.
    Set {
        value: Value,
        after: Option<String>,
    },
    Rename(String),
    Remove,
    /// Replaces the first `drop` items of a list.
    Shift {
        drop: usize,
        put: Vec<String>,
    },
    /// Adds an item to the end of a list.
    Push(Value),
    /// Takes an item out of a list, or else out of the list that it holds under a key.
    Pull {
        index: usize,
        within: Option<(&'static str, usize)>,
    },
}

pub(crate) fn at<'a>(value: &'a Value, path: &[impl AsRef<str>]) -> &'a Value {
    path.iter().fold(value, |value, key| &value[key.as_ref()])
}

/// Whether it is null, or a list or table with nothing in it.
pub(crate) fn is_empty(value: &Value) -> bool {
    value.is_null()
        || value.as_array().is_some_and(Vec::is_empty)
        || value.as_object().is_some_and(|keys| keys.is_empty())
}

fn at_mut<'a>(value: &'a mut Value, path: &[impl AsRef<str>]) -> Option<&'a mut Value> {
    path.iter().try_fold(value, |value, key| value.get_mut(key.as_ref()))
}

impl Draft {
    pub fn new(path: &[String], value: &Value) -> Self {
        Self { path: path.to_vec(), value: value.clone(), steps: Vec::new() }
    }

    pub fn is_changed(&self) -> bool {
        !self.steps.is_empty()
    }

    pub fn put_into(&self, file: &mut Value) -> Option<()> {
        at_mut(file, &self.path).map(|entry| *entry = self.value.clone())
    }

    pub fn set(&mut self, table: &[&str], key: &str, value: impl Into<Value>) {
        self.set_after(table, key, value, None);
    }

    pub fn set_after(
        &mut self,
        table: &[&str],
        key: &str,
        value: impl Into<Value>,
        after: Option<&str>,
    ) {
        let value = value.into();
        if at(&self.value, table).get(key) != Some(&value) {
            self.take(table, key, Action::Set { value, after: after.map(str::to_owned) });
        }
    }

    pub fn rename(&mut self, table: &[&str], key: &str, new: &str) {
        if key != new && at(&self.value, table).get(key).is_some() {
            self.remove(table, new);
            self.take(table, key, Action::Rename(new.to_owned()));
        }
    }

    pub fn remove(&mut self, table: &[&str], key: &str) {
        if at(&self.value, table).get(key).is_some() {
            self.take(table, key, Action::Remove);
        }
    }

    pub fn shift(&mut self, table: &[&str], key: &str, drop: usize, put: Vec<String>) {
        self.take(table, key, Action::Shift { drop, put });
    }

    pub fn push(&mut self, table: &[&str], key: &str, item: Value) {
        self.take(table, key, Action::Push(item));
    }

    pub fn pull(
        &mut self,
        table: &[&str],
        key: &str,
        index: usize,
        within: Option<(&'static str, usize)>,
    ) {
        self.take(table, key, Action::Pull { index, within });
    }

    /// Removes a key, unless `original` had it with nothing in it.
    pub fn clear(&mut self, table: &[&str], key: &str, original: &Value) {
        match at(original, table).get(key).filter(|value| is_empty(value)) {
            Some(empty) => self.set(table, key, empty.clone()),
            None => self.remove(table, key),
        }
    }

    fn take(&mut self, table: &[&str], key: &str, action: Action) {
        let Some(Value::Object(keys)) = at_mut(&mut self.value, table) else { return };
        match &action {
            Action::Set { value, .. } => drop(keys.insert(key.to_owned(), value.clone())),
            Action::Rename(new) => {
                let index = keys.keys().position(|other| other == key).unwrap_or_default();
                let value = keys.shift_remove(key).unwrap_or_default();
                keys.shift_insert(index, new.clone(), value);
            }
            Action::Remove => drop(keys.shift_remove(key)),
            Action::Shift { drop, put } => {
                let Some(Value::Array(items)) = keys.get_mut(key) else { return };
                items.splice(..*drop, put.iter().cloned().map(Value::String));
            }
            Action::Push(item) => {
                let Some(Value::Array(items)) = keys.get_mut(key) else { return };
                items.push(item.clone());
            }
            Action::Pull { index, within } => {
                let (list, index) = match *within {
                    Some((inner, at)) => {
                        (keys.get_mut(key).and_then(|it| it.get_mut(index)?.get_mut(inner)), at)
                    }
                    None => (keys.get_mut(key), *index),
                };
                let items = list.and_then(Value::as_array_mut);
                let Some(items) = items.filter(|items| index < items.len()) else { return };
                items.remove(index);
            }
        }
        let table = self.path.iter().cloned().chain(table.iter().map(|&key| key.to_owned()));
        let result = self.value.clone();
        self.steps.push(Step { table: table.collect(), key: key.to_owned(), action, result });
    }
}
