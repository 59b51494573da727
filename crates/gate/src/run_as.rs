//! Which program the gate runs in.

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum RunAs {
    Tray {
        by_shim: bool,
    },
    Serve {
        strict: bool,
        /// It keeps the last gate's `--strict`, and stops when idle.
        by_shim: bool,
    },
    /// Inside a command, for one request, because no gate runs.
    Command,
}

impl RunAs {
    pub(crate) fn is_tray(self) -> bool {
        matches!(self, Self::Tray { .. })
    }

    pub(crate) fn is_by_shim(self) -> bool {
        matches!(self, Self::Tray { by_shim: true } | Self::Serve { by_shim: true, .. })
    }

    /// Whether it stops when idle, and makes way for a gate that the person starts.
    pub(crate) fn is_temporary(self) -> bool {
        matches!(self, Self::Serve { by_shim: true, .. })
    }
}
