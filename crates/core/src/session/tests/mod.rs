//! Stories between a host, a server and a person, on a virtual clock.

mod apps;
mod bounds;
mod changes;
mod consent;
mod guards;
mod link;
mod listing;
mod placeholders;
mod poison;
mod property;
mod rig;
mod tasks;
