//! Random ids.

use uuid::Uuid;

/// Short enough to type, and random enough that an id from an earlier gate names nothing in this
/// one.
pub fn short_id() -> String {
    format!("{:08x}", Uuid::new_v4().as_fields().0)
}

/// For what must not be guessed.
pub fn long_id() -> String {
    Uuid::new_v4().simple().to_string()
}
