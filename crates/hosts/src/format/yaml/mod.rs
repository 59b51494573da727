//! YAML. No kept library edits it in place, so edits are spliced in at the parser's positions.

mod spell;
mod splice;
mod tree;

use serde_json::Value;

use super::{Draft, Scalars, Syntax};

pub(super) fn parse(text: &str, section: Option<&str>, scalars: Scalars) -> Result<Value, Syntax> {
    if let Some((at, _)) = text.match_indices('\r').find(|(at, _)| !text[*at..].starts_with("\r\n"))
    {
        return Err(Syntax::at(text, at, "a line ends in CR alone, where LF or CRLF is needed"));
    }
    let top = tree::parse(text, scalars)?;
    top.refuse_repeats(text, section)?;
    Ok(top.value)
}

pub(super) fn edit(text: &str, drafts: &[&Draft]) -> Option<String> {
    let mut text = text.to_owned();
    for draft in drafts {
        for step in &draft.steps {
            let (range, new) =
                splice::find(&text, &tree::parse(&text, Scalars::Typed).ok()?, draft, step)?;
            text.get(range.clone())?;
            text.replace_range(range, &new);
        }
    }
    Some(text)
}
