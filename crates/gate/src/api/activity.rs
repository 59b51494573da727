//! What the control API shows of the audit log: the store's own types.

pub use askfirst_store::Retention;
pub use askfirst_store::audit::{Count as CallCount, Page as AuditPage, Row as AuditRow};
