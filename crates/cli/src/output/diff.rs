//! Shows a change in a terminal. Marks carry the meaning, and colour only repeats it.

use askfirst_api::ChangeView;
use askfirst_core::diff::{Diff, Span, SpanKind};
use askfirst_core::text;
use askfirst_inspect::scan::Finding;
use dialoguer::console::style;

use super::{effects, name, raw, say};

pub fn change(change: &ChangeView) {
    let mut heading = format!("{}: {} {}", change.server, change.change, name(&change.tool));
    if !change.effects.is_empty() {
        heading += &format!(" ({})", effects(change.effects));
    }
    say(heading);
    if !change.new_effects.is_empty() {
        say(format!("  New: it can {}.", change.new_effects.abilities()));
    }
    diff(&change.diff);
    findings("Flagged", &change.findings);
}

pub fn findings(heading: &str, findings: &[Finding]) {
    for Finding { reason, place, before, found, after, .. } in findings {
        let [before, found, after] = [before, found, after].map(|own| text::line(own, 300));
        say(format!("  {heading}: {reason}"));
        raw(&format!(
            "    {place}: {before}{}{after}\n",
            style(format!(">>{found}<<")).yellow().bold()
        ));
    }
}

pub fn diff(diff: &Diff) {
    for prose in &diff.prose {
        let words: String = prose.spans.iter().map(span).collect();
        raw(&format!("  {}: {words}\n", name(&prose.label)));
    }
    for parameter in &diff.parameters {
        value("parameter ", &parameter.name, &parameter.before, &parameter.after);
    }
    for (kind, values) in [("annotation ", &diff.annotations), ("", &diff.other)] {
        values
            .iter()
            .for_each(|changed| value(kind, &changed.name, &changed.before, &changed.after));
    }
}

fn value(kind: &str, label: &str, before: &Option<String>, after: &Option<String>) {
    let sides = [(SpanKind::Removed, before), (SpanKind::Added, after)];
    let sides = sides
        .into_iter()
        .filter_map(|(kind, text)| Some(span(&Span { kind, text: text.clone()? })));
    raw(&format!("  {kind}{}: {}\n", name(&label), sides.collect::<Vec<_>>().join(" ")));
}

/// Each further line gets a bar, so that a server's text cannot pass for a line of ours.
fn span(span: &Span) -> String {
    let text = text::visible(&span.text).replace('\n', "\n    | ");
    match span.kind {
        SpanKind::Same => text,
        SpanKind::Added => style(format!("{{+{text}+}}")).green().to_string(),
        SpanKind::Removed => style(format!("[-{text}-]")).red().to_string(),
    }
}
