//! macOS draws the pages with the WebKit of whichever Safari is installed.

/// Safari 16's, which is the target in ui/vite.config.ts.
const OLDEST: u32 = 614;

/// WebKit's version starts with the system's number, and then three digits of its own.
pub fn is_too_old(version: &str) -> bool {
    let number = version.split('.').next().and_then(|number| number.parse::<u32>().ok());
    number.is_some_and(|number| number % 1000 < OLDEST)
}

#[cfg(test)]
mod tests {
    #[test]
    fn only_a_webkit_that_is_known_to_be_old_is_refused() {
        let versions = ["16611.3.10", "17613.3.9", "16614.1.25", "20621.1.15", "", "next"];
        assert_eq!(versions.map(super::is_too_old), [true, true, false, false, false, false]);
    }
}
