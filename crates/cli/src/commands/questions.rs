//! `pending` and `answer`: the approval window's job, in a terminal.

use askfirst_api::{Decide, Decision, GetDetail, GetOverview};
use askfirst_core::prompt::{Answer, Breadth, Choice, Detail, Prompt};
use askfirst_core::text;
use clap::Args;
use clap::builder::{PossibleValue, PossibleValuesParser, TypedValueParser};
use jiff::{Span, ZonedDateTime};

use super::{Context, Format, Outcome, Stop};
use crate::output::{self, say};

#[derive(Args)]
pub struct Pending {
    #[command(flatten)]
    format: Format,
}

impl Pending {
    pub async fn run(self, context: &Context) -> Outcome {
        context.check_profile_exists()?;
        let gate = context.running_gate().await?;
        let mut questions: Vec<Prompt> = match &gate {
            Some(gate) => gate.ask(GetOverview {}).await?.questions,
            None => Vec::new(),
        };
        questions.retain(|question| context.covers(&question.profile));
        match gate {
            _ if self.format.json => output::json(&questions),
            Some(gate) if !questions.is_empty() => {
                for question in questions {
                    // One that has ended in the meantime is left out.
                    if let Ok(detail) = gate.ask(GetDetail { id: question.id }).await {
                        print(&detail);
                    }
                }
                say("Answer with `askfirst answer ID ANSWER`. Add --always to remember it.");
            }
            _ => say("Nothing is waiting."),
        }
        Ok(())
    }
}

pub fn print(Detail { prompt, fields, diff, findings, read, .. }: &Detail) {
    say(format!("{}  {}", prompt.id, prompt.headline));
    say(format!("  Server: {} (profile {})", prompt.server, prompt.profile));
    if let Some(tool) = prompt.tool.as_ref().filter(|_| !prompt.effects.is_empty()) {
        say(format!("  Tool: {}, which can {}", output::name(tool), prompt.effects.abilities()));
    }
    say(format!("  Why: {}", prompt.reason));
    for target in &prompt.targets {
        let (kind, shown) = (target.kind.name(), text::line(&target.shown, 2048));
        say(format!("  Target: {kind} {shown}{}", if target.approved { "" } else { " (new)" }));
    }
    for field in fields {
        let value = field.value.replace('\n', "\n      | ");
        say(format!("    {} = {value}", text::line(&field.path.join("."), 200)));
    }
    if let Some(diff) = diff {
        output::diff::diff(diff);
    }
    output::diff::findings("Flagged", findings);
    output::diff::findings("The model read", read);
    for offer in &prompt.offers {
        say(format!("  {:8} {}", output::word(&offer.answer), offer.reach));
    }
    say("");
}

#[derive(Args)]
pub struct Reply {
    /// The question's id, from `pending`
    id: String,
    #[arg(ignore_case = true, value_parser = answers())]
    answer: Answer,
    /// Remember `within`, `tool`, `reading` or `server` until it is revoked
    #[arg(long)]
    always: bool,
    /// Remember it for this long, such as 30m, 8h or 2d
    #[arg(long = "for", value_name = "DURATION", value_parser = end_of)]
    until: Option<ZonedDateTime>,
    /// With `within`: the folder above, or the whole mail domain
    #[arg(long)]
    wider: bool,
    /// With `deny`: what to tell the model
    #[arg(long, value_name = "TEXT")]
    reason: Option<String>,
}

fn end_of(duration: &str) -> Result<ZonedDateTime, &'static str> {
    let span =
        duration.trim().to_lowercase().parse::<Span>().ok().filter(|span| span.is_positive());
    let end = span.and_then(|span| ZonedDateTime::now().checked_add(span).ok());
    end.ok_or("give a length of time with its unit, such as 90s, 30m, 8h or 2d")
}

fn answers() -> impl TypedValueParser<Value = Answer> {
    let help = |answer| match answer {
        Answer::Once => "Run this call, with these arguments",
        Answer::Within => "Grant this tool, and those like it, for this call's targets",
        Answer::Tool => "Grant this tool, for any target",
        Answer::Reading => "Grant the server's tools that only read",
        Answer::Server => {
            "Grant the server's tools as they are now, but no consequential effect that this one lacks"
        }
        Answer::Deny => "Refuse this call",
        Answer::Block => "Refuse, and hide the tool until `unblock`",
    };
    let words = Answer::ALL.map(|answer| PossibleValue::new(answer.name()).help(help(answer)));
    PossibleValuesParser::new(words).try_map(|word| {
        let named = |answer: &Answer| answer.name().eq_ignore_ascii_case(&word);
        Answer::ALL.into_iter().find(named).ok_or("it is no answer")
    })
}

impl Reply {
    pub async fn run(self, context: &Context) -> Outcome {
        let answer = self.answer;
        if self.always && matches!(answer, Answer::Once | Answer::Deny) {
            return Err(Stop::wrong_use("--always goes with within, tool, reading or server."));
        }
        if self.until.is_some() && !answer.grants() {
            return Err(Stop::wrong_use("--for goes with within, tool, reading or server."));
        }
        if self.wider && answer != Answer::Within {
            return Err(Stop::wrong_use("--wider goes with within."));
        }
        if self.reason.is_some() && answer != Answer::Deny {
            return Err(Stop::wrong_use("--reason goes with deny."));
        }
        let gate = context.running_gate().await?;
        let gate =
            gate.ok_or_else(|| Stop::failure("No gate is running, so no question waits."))?;
        let id = self.id.as_str().into();
        let prompt = gate.ask(GetDetail { id }).await?.prompt;
        let choice = Choice {
            until: self.until.as_ref().map(|end| end.timestamp().as_millisecond().unsigned_abs()),
            breadth: self.wider.then_some(Breadth::Wider),
            reason: self.reason,
            ..Choice::new(answer, self.always)
        };
        gate.ask(Decide { id: prompt.id, decision: Decision::Answer(choice) }).await?;
        let mut offers = prompt.wider.into_iter().filter(|_| self.wider).chain(prompt.offers);
        let reach =
            offers.find(|offer| offer.answer == answer).and_then(|offer| match &self.until {
                Some(end) => {
                    Some(offer.reach_for(&end.strftime("until %Y-%m-%d %H:%M:%S").to_string()))
                }
                None if self.always => offer.reach_always,
                None => Some(offer.reach),
            });
        let done = match answer {
            Answer::Once | Answer::Within | Answer::Tool | Answer::Reading | Answer::Server => {
                "Approved."
            }
            Answer::Deny => "Denied.",
            Answer::Block => "Blocked.",
        };
        say(format!("{done} {}", reach.unwrap_or_default()).trim_end());
        Ok(())
    }
}
