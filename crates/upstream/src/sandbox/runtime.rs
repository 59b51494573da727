//! Works out the files that a command needs just to run: itself, its interpreter, its script and
//! their libraries. The person then lists only their own data.

use std::io::Read as _;
use std::path::{Path, PathBuf};

use super::plan::Plan;
use super::{Confinement, SandboxError, os};
use crate::process::{Program, lookup};

const INTERPRETERS: &[&str] =
    &["node", "python", "pypy", "bun", "deno", "ruby", "perl", "php", "java", "sh", "bash"];
/// Beside `bin`, each shows that the folder holds one runtime and nothing else.
const INSTALLATIONS: &[&str] =
    &["pyvenv.cfg", "conda-meta", "lib/node_modules", "include/node", "lib/ruby", "release"];
const CODE: &[&str] = &["js", "mjs", "cjs", "ts", "py", "rb"];
const CERTIFICATES: &[&str] =
    &["SSL_CERT_FILE", "SSL_CERT_DIR", "NODE_EXTRA_CA_CERTS", "REQUESTS_CA_BUNDLE"];
const MOST_SIBLINGS: usize = 200;

/// Enough to run the program, and nothing more.
pub fn bare_plan(program: &Program, confinement: &Confinement) -> Result<Plan, SandboxError> {
    let mut plan = Plan::empty(program, confinement)?;
    // A link that the server could have made must not lead it anywhere.
    let writable = confinement.sandbox.write.iter().map(|path| plan.expand(path));
    plan.write = writable.filter_map(|path| path.canonicalize().ok()).collect();
    for path in os::SYSTEM.iter().map(PathBuf::from).chain(needs(&plan)) {
        plan.show(&path);
    }
    plan.write.clear();
    Ok(plan)
}

fn needs(plan: &Plan) -> Vec<PathBuf> {
    let Program { command, args, directory, .. } = &plan.program;
    let mut needs = Vec::new();
    executable(plan, Path::new(command), &mut needs, 0);
    let name = name(Path::new(command));
    if INTERPRETERS.contains(&name.trim_end_matches(|c: char| c.is_ascii_digit() || c == '.')) {
        let mut operands = args.iter().filter(|arg| !arg.as_encoded_bytes().starts_with(b"-"));
        let file = operands.next().map(|arg| directory.join(arg)).filter(|file| file.is_file());
        if let Some(file) = file {
            script(&file, &mut needs);
        }
    } else if name == "npx" {
        needs.extend(directory.ancestors().map(|folder| folder.join("node_modules")));
        needs.push(directory.join("package.json"));
    } else if name == "uvx" {
        needs.push(Path::new(command).with_file_name("uv"));
        needs.push(plan.home().join(".local/share/uv/python"));
        on_path(plan, "python3", &mut needs, 0);
    }
    needs.extend(CERTIFICATES.iter().filter_map(|name| plan.variable(name)).map(PathBuf::from));
    // Whatever it looks like, a folder that holds the person's own files is no runtime.
    needs.retain(|path| {
        let real = path.canonicalize().unwrap_or_default();
        !plan.user.join(".local").starts_with(real)
    });
    needs
}

pub fn name(command: &Path) -> &str {
    command.file_name().and_then(|name| name.to_str()).unwrap_or_default()
}

fn on_path(plan: &Plan, command: &str, needs: &mut Vec<PathBuf>, depth: usize) {
    if let Ok(file) = lookup::find(&Program { command: command.into(), ..plan.program.clone() }) {
        executable(plan, &file, needs, depth + 1);
    }
}

fn executable(plan: &Plan, file: &Path, needs: &mut Vec<PathBuf>, depth: usize) {
    let Some(real) = file.canonicalize().ok().filter(|_| depth < 4) else { return };
    needs.push(file.to_owned());
    needs.extend([file, &real].into_iter().filter_map(installation));
    let mut start = [0; 256];
    let length = std::fs::File::open(file).and_then(|mut own| own.read(&mut start)).unwrap_or(0);
    let start = String::from_utf8_lossy(&start[..length]);
    let Some(line) = start.strip_prefix("#!").and_then(|rest| rest.lines().next()) else { return };
    needs.extend(modules_around(&real));
    let mut words = line.split_whitespace().filter(|word| !word.starts_with('-'));
    if let Some(interpreter) = words.next() {
        executable(plan, Path::new(interpreter), needs, depth + 1);
        if let Some(command) = words.next().filter(|_| interpreter.ends_with("/env")) {
            on_path(plan, command, needs, depth);
        }
    }
}

fn installation(file: &Path) -> Option<PathBuf> {
    let prefix = file.parent().filter(|folder| folder.ends_with("bin"))?.parent()?;
    let is_python = |entry: std::fs::DirEntry| entry.path().join("os.py").is_file();
    let holds_runtime = INSTALLATIONS.iter().any(|sign| prefix.join(sign).exists())
        || prefix.join("lib").read_dir().is_ok_and(|entries| entries.flatten().any(is_python));
    holds_runtime.then(|| prefix.to_owned())
}

/// The outermost `node_modules` that holds a file.
fn modules_around(file: &Path) -> Option<PathBuf> {
    file.ancestors().filter(|folder| folder.ends_with("node_modules")).last().map(Path::to_owned)
}

/// Only code is taken from beside a script, since its folder may hold anything.
fn script(file: &Path, needs: &mut Vec<PathBuf>) {
    needs.push(file.to_owned());
    let Ok(real) = file.canonicalize() else { return };
    if let Some(modules) = modules_around(&real) {
        return needs.push(modules);
    }
    let Some(folder) = real.parent() else { return };
    needs.extend(folder.ancestors().map(|own| own.join("node_modules")));
    needs.extend(folder.ancestors().take(3).map(|own| own.join("package.json")));
    let is_package = folder.join("__init__.py").exists()
        || (folder.with_file_name("package.json").exists()
            && matches!(name(folder), "dist" | "build" | "lib" | "src" | "out"));
    if is_package {
        return needs.push(folder.to_owned());
    }
    let entries = folder.read_dir().into_iter().flatten().flatten().map(|entry| entry.path());
    let is_code = |own: &PathBuf| {
        let same_language = own.extension() == real.extension()
            && CODE.iter().any(|code| own.extension().is_some_and(|own| own == *code));
        !own.is_symlink() && (same_language || own.join("__init__.py").exists())
    };
    needs.extend(entries.filter(is_code).take(MOST_SIBLINGS));
}
