//! What an audit row keeps of a call's arguments and targets: no secret, and no more than fits.

use std::collections::BTreeSet;

use askfirst_core::bounds::{Bound, Form};
use askfirst_core::digest::Digest;
use askfirst_inspect::secrets::{MASKED, Mask};
use askfirst_wire::Json;

/// Of the arguments, and again of the targets.
const MOST_BYTES: usize = 64 << 10;
/// What a target takes beside its text.
const TARGET_BYTES: usize = 32;
/// With more secrets than this in a call, none of its targets is kept in the clear.
const MOST_SECRETS: usize = 1000;

/// The arguments, and the first of the targets. Larger arguments are stored as their size, digest
/// and start. They are masked before they are cut, because half a secret would not be recognised.
pub fn stored(mask: &Mask, arguments: &[u8], targets: &[Bound]) -> (String, Vec<Bound>) {
    let text = String::from_utf8_lossy(arguments);
    let masked = Json::parse(&text).ok().and_then(|json| mask.json(&text, json));
    let mut room = MOST_BYTES;
    let fits = |target: &&Bound| {
        let texts = [Some(&target.value), target.to.as_ref(), target.project.as_ref()];
        let bytes: usize = texts.into_iter().flatten().map(String::len).sum();
        room = room.saturating_sub(TARGET_BYTES + bytes);
        room > 0
    };
    let mut targets: Vec<Bound> = targets.iter().take_while(fits).cloned().collect();
    if let Some(masked) = masked.as_ref().filter(|_| !targets.is_empty()) {
        mask_alike(&mut targets, secrets(&text, masked).as_ref());
    }

    let text = masked.map_or(text, Into::into);
    if text.len() <= MOST_BYTES {
        return (text.into_owned(), targets);
    }
    let (bytes, start) = (arguments.len(), &text[..text.floor_char_boundary(4096)]);
    let short = serde_json::json!({ "bytes": bytes, "sha256": Digest::of(&*text), "start": start });
    (short.to_string(), targets)
}

/// A target comes masked, but by itself it no longer shows the name that it stood under, and an
/// address is put in lower case. Either can hide that it holds a secret.
fn mask_alike(targets: &mut [Bound], secrets: Option<&BTreeSet<String>>) {
    let is_secret = |text: &str| {
        let text = text.to_lowercase();
        let overlaps = |secret: &String| text.contains(secret) || secret.contains(&text);
        !text.is_empty() && secrets.is_none_or(|secrets| secrets.iter().any(overlaps))
    };
    for Bound { value, to, project, form, .. } in targets {
        for text in [Some(value), to.as_mut(), project.as_mut()].into_iter().flatten() {
            if is_secret(text) {
                (*text, *form) = (MASKED.to_owned(), Form::Literal);
            }
        }
    }
}

/// What masking took out of a JSON text, in lower case. `None` if that cannot be told.
fn secrets(text: &str, masked: &str) -> Option<BTreeSet<String>> {
    let [before, after] = [leaves(text)?, leaves(masked)?];
    let mut secrets = BTreeSet::new();
    for (old, new) in before.iter().zip(&after).filter(|(old, new)| old.raw() != new.raw()) {
        let (old, new) = (old.as_str().unwrap_or(old.raw().into()), new.as_str()?);
        let (start, new) = new.split_once(MASKED)?;
        let (between, end) = new.rsplit_once(MASKED).unwrap_or(("", new));
        let mut rest = old.strip_prefix(start)?.strip_suffix(end)?;
        for kept in between.split(MASKED).filter(|kept| !kept.is_empty()) {
            let (secret, later) = rest.split_once(kept)?;
            secrets.insert(secret.to_lowercase());
            rest = later;
        }
        secrets.insert(rest.to_lowercase());
    }
    secrets.remove("");
    (before.len() == after.len() && secrets.len() <= MOST_SECRETS).then_some(secrets)
}

fn leaves(text: &str) -> Option<Vec<Json<'_>>> {
    let mut leaves = Vec::new();
    Json::parse(text).ok()?.leaves(|_, leaf| leaves.push(leaf));
    Some(leaves)
}

#[cfg(test)]
mod tests {
    use askfirst_core::bounds::TargetKind;

    use super::*;

    fn kept(arguments: &str, values: &[&str]) -> Vec<String> {
        let target = |value: &&str| Bound::new(TargetKind::Person, *value, Form::Usual);
        let targets: Vec<Bound> = values.iter().map(target).collect();
        let (_, targets) = stored(&Mask::new(["Hunter2-Hunter2"]), arguments.as_bytes(), &targets);
        targets.into_iter().map(|target| target.value).collect()
    }

    #[test]
    fn what_is_masked_in_the_arguments_is_masked_in_the_targets() {
        let arguments = r#"{"to": "Hunter2-Hunter2@x.example, a@x.example, Hunter2-Hunter2@y.example",
            "password": {"user": "s3cr3t-w0rd"}}"#;
        let values = ["hunter2-hunter2@x.example", "a@x.example", "s3cr3t-w0rd"];
        assert_eq!(kept(arguments, &values), [MASKED, "a@x.example", MASKED]);
    }

    #[test]
    fn only_the_first_of_very_many_targets_are_kept() {
        assert_eq!(kept("{}", &["someone@acme.example"; 1000]).len(), 1000);
        assert!(kept("{}", &["someone@acme.example"; 10_000]).len() < 2000);
    }
}
