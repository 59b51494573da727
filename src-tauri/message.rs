//! Fits a message that a terminal may show too for a menu or a notification.

/// Leaves out the sentences that tell of a command, and the backticks around any other name.
pub fn without_commands(message: &str) -> String {
    let sentences = message.split_inclusive(". ").flat_map(|part| part.split_inclusive('\n'));
    let plain: String = sentences.filter(|sentence| !sentence.contains("`askfirst ")).collect();
    let kept = if plain.trim().is_empty() { message } else { plain.trim_end() };
    kept.replace('`', "")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn no_backtick_stays_and_a_command_only_if_nothing_else_is_said() {
        for (message, plain) in [
            ("It is open. See `askfirst pin a.b`. Nothing ran.", "It is open. Nothing ran."),
            ("Its `env` is odd. Run `askfirst doctor`.", "Its env is odd."),
            ("Run `askfirst doctor`.", "Run askfirst doctor."),
        ] {
            assert_eq!(without_commands(message), plain);
        }
    }
}
