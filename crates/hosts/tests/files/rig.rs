//! A user folder with hosts' files in it, and a keyring in memory.

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::fs;
use std::path::PathBuf;

use askfirst_hosts::*;

pub struct Rig {
    _folder: tempfile::TempDir,
    pub machine: Machine,
    pub options: Protect,
    pub keyring: RefCell<BTreeMap<String, String>>,
}

impl Keys for Rig {
    fn is_secret(&self, _: &str, value: &str) -> bool {
        value.contains("hunter")
    }

    fn kept(&self, route: &Route, variable: &str) -> Result<String, String> {
        let name = format!("{}/{variable}", route.name);
        self.keyring.borrow().get(&name).cloned().ok_or("the keyring is locked".into())
    }
}

impl Rig {
    pub fn new() -> Self {
        let folder = tempfile::tempdir().unwrap();
        let root = folder.path().to_owned();
        let program = root.join("askfirst");
        fs::write(&program, "").unwrap();
        let shim = Shim { program, home: None, profile: Default::default() };
        let (reserved, confirmed, variables) = Default::default();
        let user = root.join("user");
        Self {
            _folder: folder,
            machine: Machine {
                system: System::Linux,
                user,
                root,
                variables,
                directory: None,
                spares_private_folders: false,
            },
            options: Protect { shim, reserved, move_keys: false, confirmed },
            keyring: RefCell::default(),
        }
    }

    pub fn editor(&self) -> Editor<'_> {
        Editor { machine: &self.machine, directory: self.machine.root.join("state"), keys: self }
    }

    pub fn write(&self, file: &str, content: impl AsRef<[u8]>) -> PathBuf {
        let path = self.machine.user.join(file);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(&path, content).unwrap();
        path
    }

    /// The file, with the shim's path written as `SHIM`.
    pub fn read(&self, file: &str) -> String {
        let shim = self.options.shim.program.to_str().unwrap();
        let text = fs::read_to_string(self.machine.user.join(file)).unwrap();
        text.replace(shim, "SHIM").replace(&shim.replace('\\', "\\\\"), "SHIM")
    }

    pub fn json(&self, file: &str) -> serde_json::Value {
        serde_json::from_str(&self.read(file)).unwrap()
    }

    pub fn edit(&self, file: &str, from: &str, to: &str) {
        let text = fs::read_to_string(self.machine.user.join(file)).unwrap();
        assert!(text.contains(from), "{text}");
        self.write(file, text.replacen(from, to, 1));
    }

    pub fn plan(&self) -> Plan {
        self.editor().protect(&self.editor().places().unwrap(), &self.options).unwrap()
    }

    pub fn protect(&self) -> Plan {
        let plan = self.plan();
        for key in plan.changes.iter().flat_map(|change| &change.keys) {
            let name = format!("{}/{}", key.route.name, key.variable);
            self.keyring.borrow_mut().insert(name, key.value.clone());
        }
        self.apply(plan)
    }

    pub fn unprotect(&self) -> Plan {
        self.apply(
            self.editor().unprotect(&self.editor().places().unwrap(), Extent::Everything).unwrap(),
        )
    }

    pub fn lose_backups(&self) {
        fs::remove_dir_all(self.editor().directory).unwrap();
    }

    pub fn servers(&self) -> Vec<Server> {
        let places = self.editor().places().unwrap();
        places.iter().flat_map(|place| Config::read(place).unwrap().servers()).collect()
    }

    /// Each server's name on Askfirst's side.
    pub fn names(&self) -> Vec<String> {
        let name = |server: Server| match server.state {
            State::Protected(route) => route.name.to_string(),
            other @ (State::Unprotected | State::Uncoverable(_)) => format!("{other:?}"),
        };
        self.servers().into_iter().map(name).collect()
    }

    pub fn apply(&self, plan: Plan) -> Plan {
        for change in &plan.changes {
            self.editor().apply(&plan, change).unwrap();
        }
        plan
    }
}

pub const CLAUDE: &str = ".config/Claude/claude_desktop_config.json";
pub const CURSOR: &str = ".cursor/mcp.json";
pub const CLAUDE_CODE: &str = ".claude.json";
pub const VSCODE: &str = ".config/Code/User/mcp.json";
pub const WINDSURF: &str = ".codeium/windsurf/mcp_config.json";
pub const CODEX: &str = ".codex/config.toml";
pub const GEMINI: &str = ".gemini/settings.json";
pub const HERMES: &str = ".hermes/config.yaml";
pub const ZED: &str = ".config/zed/settings.json";
