//! The gate: the one service that runs every proxy, and the control API that its views share.

pub mod api;
