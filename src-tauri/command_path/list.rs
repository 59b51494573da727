//! Edits a `Path` of Windows's, and leaves every other folder in it as it is spelt.

pub fn has(path: &str, folder: &str) -> bool {
    path.split(';').any(|listed| is_same(listed, folder))
}

pub fn with(path: &str, folder: &str) -> String {
    match path {
        _ if has(path, folder) => path.to_owned(),
        "" => folder.to_owned(),
        _ if path.ends_with(';') => format!("{path}{folder};"),
        _ => format!("{path};{folder}"),
    }
}

pub fn without(path: &str, folder: &str) -> String {
    Vec::from_iter(path.split(';').filter(|listed| !is_same(listed, folder))).join(";")
}

fn is_same(one: &str, other: &str) -> bool {
    let plain = |folder: &str| folder.trim_matches('"').trim_end_matches('\\').to_lowercase();
    plain(one) == plain(other)
}

#[cfg(test)]
mod tests {
    use super::*;

    const FOLDER: &str = r"C:\Users\Jo\AppData\Local\Askfirst";

    #[test]
    fn adding_twice_and_removing_gives_the_path_back() {
        for path in ["", r"%USERPROFILE%\bin", r"C:\a;;C:\b;", &format!(r"{FOLDER}\old")] {
            let added = with(path, FOLDER);
            assert!(!has(path, FOLDER) && has(&added, FOLDER));
            assert_eq!(with(&added, FOLDER), added);
            assert_eq!(without(&added, FOLDER), path);
        }
    }

    #[test]
    fn another_spelling_is_the_same_folder() {
        assert!(has(&format!(r#"C:\a;"{}\""#, FOLDER.to_uppercase()), FOLDER));
    }
}
