//! A throw-away home, the programs that run in it, and a host.

use std::io::{BufRead as _, BufReader, Write as _};
use std::path::PathBuf;
use std::process::{Child, Command, Output, Stdio};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::time::{Duration, Instant};
use std::{env, fs, thread};

use serde_json::{Value, json};
use tempfile::TempDir;

/// It only ends a test that has already failed.
const DEADLINE: Duration = Duration::from_secs(90);

pub fn until<T>(what: &str, mut found: impl FnMut() -> Option<T>) -> T {
    let end = Instant::now() + DEADLINE;
    loop {
        if let Some(value) = found() {
            return value;
        }
        assert!(Instant::now() < end, "waited in vain for {what}");
        thread::sleep(Duration::from_millis(20));
    }
}

/// The one that was built, unless a variable names one that was installed.
fn askfirst() -> String {
    let built = env!("CARGO_BIN_EXE_askfirst").into();
    // Under Wine this gives the path a drive.
    std::path::absolute(env::var_os("ASKFIRST_TEST_PROGRAM").unwrap_or(built))
        .unwrap()
        .display()
        .to_string()
}

pub struct Home(TempDir);

impl Home {
    pub fn new() -> Self {
        Self(tempfile::Builder::new().prefix("ask first é").tempdir().unwrap())
    }

    /// Makes it if need be.
    pub fn folder(&self, name: &str) -> PathBuf {
        let path = self.0.path().join(name);
        fs::create_dir_all(&path).unwrap();
        path
    }

    pub fn server_line(&self) -> [String; 3] {
        self.folder("mailbox/drafts");
        [askfirst(), "demo-server".to_owned(), self.folder("mailbox").display().to_string()]
    }

    /// How many calls have really reached the server.
    pub fn drafts(&self) -> usize {
        fs::read_dir(self.folder("mailbox/drafts")).unwrap().count()
    }

    /// Saves it as an editor would.
    pub fn write_profile(&self, text: &str) {
        let draft = self.0.path().join("profile.new");
        fs::write(&draft, text).unwrap();
        fs::rename(draft, self.folder("home/profiles").join("default.toml")).unwrap();
    }

    /// With no desktop, and none of the user's own files.
    fn command(&self, program: &str) -> Command {
        let mut command = Command::new(program);
        let store = env::var("ASKFIRST_TEST_STORE").unwrap_or_else(|_| "file".to_owned());
        command.env("ASKFIRST_HOME", self.folder("home")).env("ASKFIRST_STORE", &store);
        for name in ["HOME", "USERPROFILE", "APPDATA", "XDG_CONFIG_HOME", "XDG_RUNTIME_DIR"] {
            command.env(name, self.folder("user"));
        }
        if cfg!(target_os = "macos") && store == "keyring" {
            // The keychain is found through it.
            command.envs(env::home_dir().map(|user| ("HOME", user)));
        }
        command.env("CI", "1").env_remove("DISPLAY").env_remove("WAYLAND_DISPLAY");
        command.current_dir(self.folder("user")).stdin(Stdio::null());
        command
    }

    fn attempt(&self, words: &[&str]) -> Output {
        self.command(&askfirst()).args(words).output().unwrap()
    }

    /// Runs a command that must succeed.
    pub fn run(&self, words: &[&str]) -> Vec<u8> {
        let Output { status, stdout, stderr } = self.attempt(words);
        let said = [&stdout, &stderr].map(|bytes| String::from_utf8_lossy(bytes));
        assert!(status.success(), "{words:?} ended with {status}: {said:?}");
        stdout
    }

    pub fn json(&self, words: &[&str]) -> Vec<Value> {
        serde_json::from_slice(&self.run(&[words, &["--json"]].concat())).unwrap()
    }

    fn has_gate(&self) -> bool {
        self.attempt(&["status"]).status.success()
    }

    pub fn serve(&self) -> Process {
        let mut gate = Process(self.command(&askfirst()).arg("serve").spawn().unwrap());
        until("the gate to start", || {
            assert!(!gate.has_ended(), "the gate ended at once");
            self.has_gate().then_some(())
        });
        gate
    }

    /// Waits for a question, and answers it.
    pub fn answer(&self, answer: &[&str]) {
        let question = until("a question", || self.json(&["pending"]).pop());
        assert_eq!(question["tool"], "create_draft", "{question}");
        self.run(&[&["answer", question["id"].as_str().unwrap()], answer].concat());
    }

    /// A host whose shim wraps the server.
    pub fn connect(&self) -> Host {
        let words = [["connect", "mail", "--"].map(String::from), self.server_line()].concat();
        self.launch(&json!({ "command": askfirst(), "args": words }))
    }

    /// The same for a host that keeps the shim in a job. Closing the job ends all that is in it.
    #[cfg(windows)]
    pub fn connect_in_job(&self) -> (Host, std::os::windows::io::OwnedHandle) {
        let mut command = self.command(&askfirst());
        command.args(["connect", "mail", "--"]).args(self.server_line());
        // The shim starts no gate before it has this lock.
        let lock = fs::File::create(self.folder("home").join("start.lock")).unwrap();
        lock.lock().unwrap();
        let shim = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
        let job = crate::job::killing_on_close(&shim);
        drop(lock);
        (Host::greet(shim), job)
    }

    /// Differs once another gate has taken over.
    #[cfg(windows)]
    pub fn gates_started(&self) -> usize {
        String::from_utf8(self.run(&["logs"])).unwrap().matches("the gate has started").count()
    }

    /// A host that has launched this entry of its config, and listed the tools.
    pub fn launch(&self, entry: &Value) -> Host {
        let mut command = self.command(entry["command"].as_str().unwrap());
        command.args(entry["args"].as_array().unwrap().iter().filter_map(Value::as_str));
        for (name, value) in entry["env"].as_object().into_iter().flatten() {
            command.env(name, value.as_str().unwrap());
        }
        Host::greet(command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap())
    }
}

impl Drop for Home {
    /// A gate that a shim started is no child of the test.
    fn drop(&mut self) {
        self.attempt(&["quit"]);
        // It writes to its home until it frees this lock.
        if let Ok(lock) = fs::File::open(self.folder("home").join("gate.lock")) {
            until("the gate to leave", || lock.try_lock().ok());
        }
    }
}

/// Killed when dropped.
pub struct Process(Child);

impl Process {
    pub fn has_ended(&mut self) -> bool {
        self.0.try_wait().unwrap().is_some()
    }

    pub fn kill(&mut self) {
        let _ = self.0.kill();
        let _ = self.0.wait();
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        self.kill();
    }
}

pub struct Host {
    shim: Process,
    lines: Receiver<String>,
    last_id: u32,
}

impl Host {
    fn greet(mut shim: Child) -> Self {
        let (output, (sender, lines)) = (shim.stdout.take().unwrap(), mpsc::channel());
        thread::spawn(move || {
            BufReader::new(output).lines().map_while(Result::ok).try_for_each(|it| sender.send(it))
        });
        let mut host = Self { shim: Process(shim), lines, last_id: 0 };
        let about = json!({ "name": "test-host", "version": "1" });
        let greeting =
            json!({ "protocolVersion": "2025-11-25", "capabilities": {}, "clientInfo": about });
        host.start("initialize", &greeting);
        host.result();
        host.send(&json!({ "jsonrpc": "2.0", "method": "notifications/initialized" }));
        host.start("tools/list", &json!({}));
        assert_eq!(host.result()["tools"][1]["name"], "create_draft");
        host
    }

    fn send(&mut self, message: &Value) {
        let line = format!("{message}\n");
        self.shim.0.stdin.as_mut().unwrap().write_all(line.as_bytes()).unwrap();
    }

    fn start(&mut self, method: &str, params: &Value) {
        self.last_id += 1;
        let id = self.last_id;
        self.send(&json!({ "jsonrpc": "2.0", "id": id, "method": method, "params": params }));
    }

    /// To the last request.
    fn reply(&self) -> Value {
        loop {
            let line = self.lines.recv_timeout(DEADLINE).unwrap();
            let message: Value = serde_json::from_str(&line).unwrap();
            if message["id"] == self.last_id {
                return message;
            }
        }
    }

    fn result(&self) -> Value {
        let reply = self.reply();
        assert!(reply.get("result").is_some(), "{reply}");
        reply["result"].clone()
    }

    /// Returns once the shim has noticed a gate that is gone, which fails the requests in flight.
    pub fn settle(&mut self) {
        self.start("ping", &json!({}));
        self.reply();
    }

    /// Calls the server's writing tool, and does not wait.
    pub fn start_draft(&mut self, subject: &str) {
        let arguments = json!({ "subject": subject, "body": "Hello" });
        self.start("tools/call", &json!({ "name": "create_draft", "arguments": arguments }));
    }

    /// Waits for the last call to be run or refused.
    pub fn has_run(&self) -> bool {
        self.result()["isError"] != true
    }

    /// Waits for the shim to be killed.
    #[cfg(windows)]
    pub fn await_end(mut self) {
        until("the shim to end", || self.shim.has_ended().then_some(()));
    }

    /// Closes the shim's input, and waits for the end of its output, as hosts do.
    pub fn close(mut self) {
        drop(self.shim.0.stdin.take());
        let end =
            std::iter::repeat_with(|| self.lines.recv_timeout(DEADLINE)).find_map(Result::err);
        assert_eq!(end, Some(RecvTimeoutError::Disconnected), "the shim's output stayed open");
        assert!(self.shim.0.wait().unwrap().success());
    }
}
