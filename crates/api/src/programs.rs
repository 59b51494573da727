//! Finds Askfirst's programs, which are installed side by side.

use std::path::{Path, PathBuf};
use std::{env, io};

/// Where `askfirst` is, if it is installed.
pub fn command() -> io::Result<PathBuf> {
    beside("askfirst")
}

/// Where the tray app is, if it is installed.
pub fn app() -> io::Result<PathBuf> {
    beside("askfirst-tray")
}

fn beside(name: &str) -> io::Result<PathBuf> {
    let own = env::current_exe()?;
    // Only macOS gives the link that a program was started through.
    let own = if cfg!(target_os = "macos") { own.canonicalize()? } else { own };
    Ok(own.with_file_name(format!("{name}{}", env::consts::EXE_SUFFIX)))
}

/// The macOS app that holds this program.
pub fn bundle_of(program: &Path) -> Option<&Path> {
    let folder = program.parent().filter(|folder| folder.ends_with("Contents/MacOS"))?;
    folder.ancestors().nth(2).filter(|bundle| bundle.extension().is_some_and(|it| it == "app"))
}

/// Whether it runs from the disk image, or from the copy that macOS makes of an app that was never
/// moved. Nothing may be made to point there.
pub fn is_passing(program: &Path) -> bool {
    let volume =
        program.strip_prefix("/Volumes").ok().and_then(|rest| rest.iter().next()?.to_str());
    // A second image that is opened is mounted as "Askfirst 1".
    let is_image =
        |name: &str| name.trim_end_matches(|c: char| c.is_ascii_digit()).trim_end() == "Askfirst";
    volume.is_some_and(is_image) || program.iter().any(|part| part == "AppTranslocation")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_program_inside_an_app_has_a_bundle() {
        let bundle = |path| bundle_of(Path::new(path));
        let app = Some(Path::new("/Applications/Askfirst.app"));
        assert_eq!(bundle("/Applications/Askfirst.app/Contents/MacOS/askfirst"), app);
        assert_eq!(bundle("/Users/jo/Contents/MacOS/askfirst"), None);
        assert_eq!(bundle("/usr/local/bin/askfirst"), None);
    }

    #[test]
    fn a_disk_image_is_no_place_to_stay_and_another_disk_is() {
        for (folder, expected) in [
            ("/Volumes/Askfirst", true),
            ("/Volumes/Askfirst 1", true),
            ("/private/var/folders/x/T/AppTranslocation/1F/d", true),
            ("/Volumes/Apps", false),
            ("/Applications", false),
        ] {
            let program = Path::new(folder).join("Askfirst.app/Contents/MacOS/askfirst");
            assert_eq!(is_passing(&program), expected, "{folder}");
        }
    }
}
