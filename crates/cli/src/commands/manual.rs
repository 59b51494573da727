//! `completions` and `man`: both are made from the command line's own definition.

use clap::{Args, CommandFactory};
use clap_complete::Shell;

use super::{Outcome, Stop};
use crate::{Arguments, output};

#[derive(Args)]
pub struct Completions {
    /// The shell to print them for
    shell: Shell,
}

impl Completions {
    pub fn run(self) -> Outcome {
        let mut script = Vec::new();
        clap_complete::generate(self.shell, &mut Arguments::command(), "askfirst", &mut script);
        output::raw(&String::from_utf8_lossy(&script));
        Ok(())
    }
}

/// One page, with a section for each command.
pub fn man() -> Outcome {
    let mut top = Arguments::command().disable_help_subcommand(true);
    top.build();
    let mut page = Vec::new();
    write_page(&top, &mut page).map_err(Stop::failure)?;
    output::raw(&String::from_utf8_lossy(&page));
    Ok(())
}

fn write_page(top: &clap::Command, page: &mut Vec<u8>) -> std::io::Result<()> {
    let man = clap_mangen::Man::new(top.clone());
    man.render_title(page)?;
    man.render_name_section(page)?;
    man.render_synopsis_section(page)?;
    man.render_options_section(page)?;
    page.extend(b".SH COMMANDS\n");
    top.get_subcommands().for_each(|command| write_command(command, page));
    man.render_extra_section(page)
}

fn write_command(command: &clap::Command, page: &mut Vec<u8>) {
    if command.is_hide_set() {
        return;
    }
    let escaped = |text: String| text.replace('\\', "\\e").replace('-', "\\-").replace('\n', " ");
    let sentence = |text: Option<&clap::builder::StyledStr>| {
        format!("\\&{}\n", escaped(text.map(ToString::to_string).unwrap_or_default()))
    };
    let usage = command.clone().render_usage().to_string();
    let usage = escaped(usage.trim_start_matches("Usage: ").to_owned());
    let mut text = format!(".SS \"{usage}\"\n{}", sentence(command.get_about()));
    for argument in command.get_arguments() {
        if !argument.is_hide_set() && !argument.is_global_set() && argument.get_id() != "help" {
            let name = escaped(argument.to_string());
            text += &format!(".TP\n\\fB{name}\\fR\n{}", sentence(argument.get_help()));
        }
    }
    if command.get_after_help().is_some() {
        text += &format!(".PP\n{}", sentence(command.get_after_help()));
    }
    page.extend(text.bytes());
    command.get_subcommands().for_each(|command| write_command(command, page));
}
