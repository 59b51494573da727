//! Stories between a host, a server and a person, on a virtual clock.

mod bounds;
mod changes;
mod consent;
mod guards;
mod link;
mod placeholders;
mod property;
mod rig;
