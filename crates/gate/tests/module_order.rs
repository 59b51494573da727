//! The gate's modules must not import each other in a circle.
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

/// A module's file, or all the files in its folder.
fn source_of(path: &Path) -> String {
    match path.read_dir() {
        Ok(files) => files.map(|file| source_of(&file.unwrap().path())).collect(),
        Err(_) => fs::read_to_string(path).unwrap(),
    }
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
    let mut imports = Imports::new();
    for file in Path::new(env!("CARGO_MANIFEST_DIR")).join("src").read_dir().unwrap() {
        let path = file.unwrap().path();
        let module = path.file_stem().unwrap().to_str().unwrap().to_owned();
        imports.insert(module, imported(&source_of(&path)));
    }
    for (module, used) in &imports {
        // A path through one of the crate's own exports would hide where it leads.
        let hidden: Vec<_> = used.iter().filter(|name| !imports.contains_key(*name)).collect();
        assert!(hidden.is_empty(), "{module} must import {hidden:?} from their modules");
    }
    assert!(imports["service"].contains("control"));
    assert_eq!(in_circles(imports), Imports::new());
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
