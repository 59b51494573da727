//! The keyring, the database and profile files.
