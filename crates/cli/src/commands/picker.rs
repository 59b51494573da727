//! Lets the person pick the tools of a server that is being added.

use askfirst_api::Client;
use askfirst_api::ToolView;
use askfirst_core::names::ServerName;
use askfirst_core::profile::Pattern;
use askfirst_core::text;
use clap::Args;

use super::{Context, Outcome, Stop, servers};
use crate::output;

#[derive(Args)]
pub struct Picker {
    /// Pick these tools instead of the readers: a name, a glob or effect:NAME
    #[arg(long, value_name = "PATTERN", value_delimiter = ',', value_parser = pattern)]
    pub include: Vec<Pattern>,
    /// Do not ask: take the tools that would be ticked
    #[arg(short, long)]
    pub yes: bool,
    #[arg(skip)]
    pub all: bool,
}

impl Picker {
    pub fn check_terminal(&self) -> Outcome {
        if self.yes || output::can_ask() {
            return Ok(());
        }
        Err(Stop::wrong_use("There is no terminal to pick tools in. Add --yes."))
    }

    /// The rules for what has been chosen before any tool is known. `None` for every tool.
    pub fn chosen_so_far(&self) -> Option<Vec<String>> {
        match self.include.as_slice() {
            _ if !self.yes => Some(Vec::new()),
            [] if self.all => None,
            [] => Some(vec!["effect:read".to_owned()]),
            patterns => Some(patterns.iter().map(Pattern::to_string).collect()),
        }
    }

    /// Starts the server, shows its tools with some ticked, and lets the person change that.
    pub async fn pick(
        &self,
        context: &Context,
        gate: &Client,
        server: &ServerName,
    ) -> Outcome<Vec<ToolView>> {
        let view = servers::tools(context, gate, server, true).await?;
        view.warnings.iter().for_each(|warning| output::warn(format!("Warning: {warning}")));
        let ticked: Vec<bool> = view.tools.iter().map(|tool| self.ticks(tool)).collect();
        let picked: Vec<usize> = if self.yes || view.tools.is_empty() {
            let rows = view.tools.iter().zip(&ticked).map(|(tool, ticked)| {
                let mark = if *ticked { "[x]" } else { "[ ]" }.to_owned();
                [mark, tool.name.to_string(), output::effects(tool.effects), servers::summary(tool)]
            });
            output::table(["", "tool", "effects", "description"], rows, "It has no tools.");
            (0..ticked.len()).filter(|index| ticked[*index]).collect()
        } else {
            let label = |tool: &ToolView| {
                format!(
                    "{:32} {}",
                    text::line(tool.name.as_str(), 48),
                    output::effects(tool.effects)
                )
            };
            let list = dialoguer::MultiSelect::new()
                .with_prompt("Tools that hosts may see (Space ticks, Enter accepts, Esc cancels)")
                .items(view.tools.iter().map(label))
                .defaults(&ticked)
                .report(false);
            let picked = output::prompt::guarded(|| list.interact_opt());
            picked.ok().flatten().ok_or_else(|| Stop::failure("Cancelled."))?
        };
        Ok(picked.into_iter().map(|index| view.tools[index].clone()).collect())
    }

    fn ticks(&self, tool: &ToolView) -> bool {
        match self.include.as_slice() {
            [] => self.all || tool.effects.is_reader(),
            patterns => patterns.iter().any(|it| it.matches(tool.name.as_str(), tool.effects)),
        }
    }
}

fn pattern(text: &str) -> Result<Pattern, askfirst_core::profile::BadPattern> {
    text.to_owned().try_into()
}
