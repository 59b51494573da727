//! A notification as Windows takes it.

use super::Toast;

pub fn of(toast: &Toast) -> String {
    let button = |(key, (label, _)): (String, &(String, _))| {
        format!(r#"<action content="{}" arguments="{key}"/>"#, literal(label))
    };
    let buttons: String = toast.keys().zip(&toast.buttons).map(button).collect();
    // A reminder stays on the screen until it is answered.
    let (scenario, audio) = match toast.asks {
        true => (r#" scenario="reminder""#, r#"src="ms-winsoundevent:Notification.Reminder""#),
        false => ("", r#"silent="true""#),
    };
    let actions =
        if buttons.is_empty() { buttons } else { format!("<actions>{buttons}</actions>") };
    let (title, body) = (literal(&toast.title), literal(&toast.body));
    format!(
        r#"<toast{scenario}><visual><binding template="ToastGeneric"><text>{title}</text><text>{body}</text></binding></visual>{actions}<audio {audio}/></toast>"#
    )
}

fn literal(text: &str) -> String {
    let escape = |c: char| match c {
        '&' | '<' | '>' | '"' | '\n' => format!("&#{};", u32::from(c)),
        // XML has no way to write these, and one would cost the whole notification.
        '\0'..' ' | '\u{fffe}' | '\u{ffff}' => char::REPLACEMENT_CHARACTER.to_string(),
        plain => plain.to_string(),
    };
    // Windows would look such a text up, and show what it finds. The joiner has no width.
    let is_reference =
        text.starts_with('{') || text.to_ascii_lowercase().starts_with("ms-resource:");
    is_reference.then_some('\u{2060}').into_iter().chain(text.chars()).map(escape).collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::fixtures::question;

    #[test]
    fn a_question_stays_up_sounds_and_has_a_key_for_each_label() {
        let toast = Toast::question(&question("q"));
        let xml = of(&toast);
        assert!(xml.starts_with(r#"<toast scenario="reminder">"#) && xml.contains("Reminder\"/>"));
        for (key, label) in toast.keys().zip(["Approve tool", "Review"]) {
            assert!(xml.contains(&format!(r#"content="{label}" arguments="{key}""#)), "{xml}");
        }
    }

    #[test]
    fn text_adds_no_button_and_is_never_looked_up() {
        let xml = of(&Toast::news("{title}", "ms-resource:a\u{1}</text><action content=\"&\"/>"));
        assert!(!xml.contains("<action") && !xml.contains('\u{1}'), "{xml}");
        assert!(!xml.contains("<text>{") && !xml.contains("<text>ms-resource"), "{xml}");
        assert_eq!(xml.matches("</text>").count(), 2);
    }
}
