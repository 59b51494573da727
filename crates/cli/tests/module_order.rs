//! In no crate may the modules import each other in a circle.
#![allow(clippy::unwrap_used, reason = "a test")]

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::Path;

type Imports = BTreeMap<String, BTreeSet<String>>;

/// The first segment of each path that starts with `crate::`, those in braces included.
fn imported(source: &str) -> BTreeSet<String> {
    let first_word = |text: &str| -> String {
        text.trim_start().chars().take_while(|c| c.is_alphanumeric() || *c == '_').collect()
    };
    let mut names = BTreeSet::new();
    for rest in source.split("crate::").skip(1) {
        names.insert(first_word(rest));
        let mut depth = 0;
        for (at, c) in rest.char_indices() {
            depth += i32::from(c == '{') - i32::from(c == '}');
            if depth <= 0 {
                break;
            } else if depth == 1 && matches!(c, '{' | ',') {
                names.insert(first_word(&rest[at + 1..]));
            }
        }
    }
    names.remove("");
    names
}

/// A module's file, or all the files in its folder, without the lines of comment.
fn source_of(path: &Path) -> String {
    match path.read_dir() {
        Ok(files) => files.map(|file| source_of(&file.unwrap().path())).collect(),
        Err(_) if path.extension().is_none_or(|extension| extension != "rs") => String::new(),
        Err(_) => {
            let source = fs::read_to_string(path).unwrap();
            source.split_inclusive('\n').filter(|line| !line.trim().starts_with("//")).collect()
        }
    }
}

/// What each module in a crate's folder imports. A path through one of the crate's own exports
/// counts for the module that it leads to.
fn imports_in(folder: &Path) -> Imports {
    let mut sources = BTreeMap::new();
    for file in folder.read_dir().unwrap() {
        let path = file.unwrap().path();
        sources.insert(path.file_stem().unwrap().to_str().unwrap().to_owned(), source_of(&path));
    }
    let root = sources.remove("lib").or(sources.remove("main")).unwrap();
    let mut exports = BTreeMap::new();
    for statement in root.split("use ").skip(1).map(|rest| rest.split(';').next().unwrap()) {
        let words = statement.split(|c: char| !c.is_alphanumeric() && c != '_');
        let mut words = words.filter(|word| !["", "self", "crate"].contains(word));
        let module = words.next().unwrap();
        exports.extend(words.map(|name| (name, module)));
    }
    let resolve = |name: String| match exports.get(name.as_str()) {
        Some(module) if !sources.contains_key(&name) => (*module).to_owned(),
        Some(_) | None => name,
    };
    let of = |source| imported(source).into_iter().map(resolve).collect();
    sources.iter().map(|(module, source)| (module.clone(), of(source.as_str()))).collect()
}

/// The modules that are part of a circle, or import one that is.
fn in_circles(mut imports: Imports) -> Imports {
    loop {
        let left: BTreeSet<String> = imports.keys().cloned().collect();
        imports.retain(|module, used| {
            used.retain(|other| other != module && left.contains(other));
            !used.is_empty()
        });
        if imports.len() == left.len() {
            return imports;
        }
    }
}

#[test]
fn no_modules_import_each_other_in_a_circle() {
    let crates = Path::new(env!("CARGO_MANIFEST_DIR")).join("..");
    assert!(imports_in(&crates.join("gate/src"))["service"].contains("control"));
    // It imports `crate::Host`.
    assert!(imports_in(&crates.join("hosts/src"))["places"].contains("hosts"));
    let folders = crates.read_dir().unwrap().map(|folder| folder.unwrap().path().join("src"));
    for folder in folders.filter(|it| it.is_dir()).chain([crates.join("../src-tauri")]) {
        assert_eq!(in_circles(imports_in(&folder)), Imports::new(), "in {}", folder.display());
    }
}

#[test]
fn a_circle_is_found_however_its_imports_are_written() {
    let sources = [
        ("a", "use crate::b::Thing;"),
        ("b", "use crate::{leaf::{x, a}, c};"),
        ("c", "fn f() { crate::a::g() }"),
        ("leaf", "use crate::leaf::inner;"),
    ];
    let imports = sources.map(|(module, source)| (module.to_owned(), imported(source)));
    assert_eq!(Vec::from_iter(in_circles(imports.into()).into_keys()), ["a", "b", "c"]);
}
