//! `profile` and `reload`.

use askfirst_api::{CreateProfile, DeleteProfile, Reload};
use askfirst_core::names::ProfileName;
use askfirst_core::profile::Profile;
use askfirst_store::profiles::edit::{Draft, TEMPLATE};
use askfirst_store::profiles::{self, secrets};
use clap::Subcommand;
use serde_json::{Value, json};

use super::context::in_force;
use super::{Context, Format, Outcome, Stop};
use crate::output::{self, say};

#[derive(Subcommand)]
pub enum Action {
    /// Create an empty profile
    Create {
        /// Its name, which is also its file's
        name: ProfileName,
    },
    /// List the profiles
    List(Format),
    /// Show a profile's settings, with secret-like values masked
    Show {
        /// [default: the selected profile]
        name: Option<ProfileName>,
        #[command(flatten)]
        format: Format,
    },
    /// Delete a profile with its grants, acknowledgements and secrets
    Delete {
        /// The profile
        name: ProfileName,
        /// Do not ask first
        #[arg(short, long)]
        yes: bool,
    },
    /// Print the JSON Schema of a profile file
    Schema,
}

impl Action {
    pub async fn run(self, context: &Context) -> Outcome {
        match self {
            Self::Create { name } => {
                let gate = context.running_gate().await?;
                match &gate {
                    Some(gate) => drop(gate.ask(CreateProfile { name: name.to_string() }).await?),
                    None => profiles::create(&context.home, &name, TEMPLATE)?,
                }
                say(format!("Created {}.", context.home.profile_file(&name).display()));
                match gate {
                    Some(gate) => context.apply(&gate, &name).await,
                    None => Ok(()),
                }
            }
            Self::List(format) => list(context, format),
            Self::Show { name, format } => {
                show(context, name.as_ref().unwrap_or(&context.profile), format)
            }
            Self::Delete { name, yes } => {
                delete(Context::new(context.home.clone(), Some(name)), yes).await
            }
            Self::Schema => {
                output::json(&schema());
                Ok(())
            }
        }
    }
}

fn list(context: &Context, format: Format) -> Outcome {
    let names = profiles::list(&context.home)?;
    let loaded = names.iter().map(|name| (name, profiles::load(&context.home, name)));
    if format.json {
        let rows = loaded.map(|(name, profile)| {
            let error = profile.as_ref().err().map(ToString::to_string);
            let profile = profile.as_ref().ok();
            json!({
                "name": name, "file": context.home.profile_file(name).display().to_string(),
                "mode": profile.map(|profile| profile.mode), "error": error,
                "servers": profile.iter().flat_map(|p| p.mcp_servers.keys()).collect::<Vec<_>>(),
            })
        });
        output::json(&rows.collect::<Vec<_>>());
        return Ok(());
    }
    let rows = loaded.map(|(name, profile)| match profile {
        Ok(profile) => {
            let servers: Vec<&str> = profile.mcp_servers.keys().map(|name| name.as_str()).collect();
            [name.to_string(), output::word(&profile.mode), servers.join(", ")]
        }
        Err(_) => [name.to_string(), "error".into(), format!("see `askfirst profile show {name}`")],
    });
    output::table(["profile", "mode", "servers"], rows, "");
    Ok(())
}

/// The file's comments are left out: an old token is often among them.
fn show(context: &Context, name: &ProfileName, format: Format) -> Outcome {
    let mut profile = profiles::load(&context.home, name)?;
    profile.mcp_servers.values_mut().for_each(|server| *server = secrets::masked(server));
    let file = context.home.profile_file(name).display().to_string();
    if format.json {
        let mut row = json!(profile);
        (row["name"], row["file"]) = (name.as_str().into(), file.into());
        output::json(&[row]);
    } else {
        say(format!("# {file}"));
        say(Draft::from_profile(&context.home, name, &profile).text().trim_end());
    }
    Ok(())
}

async fn delete(context: Context, yes: bool) -> Outcome {
    let name = &context.profile;
    context.check_profile_exists()?;
    if !yes && output::can_ask() {
        let question = format!("Delete {name} with its grants, acknowledgements and secrets?");
        let confirm = dialoguer::Confirm::new().with_prompt(question).default(false);
        if !output::prompt::guarded(|| confirm.interact()).map_err(Stop::failure)? {
            return Err(Stop::failure("Nothing was deleted."));
        }
    }
    context.gate()?.ask(DeleteProfile { profile: name.clone() }).await?;
    say(format!("Deleted the profile {name}."));
    Ok(())
}

pub async fn reload(context: &Context) -> Outcome {
    let gate = context.gate()?;
    let mut problems = Vec::new();
    for profile in gate.ask(Reload {}).await?.iter().filter(|view| context.covers(&view.name)) {
        match in_force(&gate, profile).await {
            Ok(()) => say(format!("The profile {} is in force.", profile.name)),
            Err(stop) => problems.push(stop.message),
        }
    }
    if problems.is_empty() { Ok(()) } else { Err(Stop::failure(problems.join("\n"))) }
}

fn schema() -> Value {
    let mut schema = schemars::schema_for!(Profile).to_value();
    drop_null_defaults(&mut schema);
    schema
}

/// TOML has no null, so an editor must not offer it.
fn drop_null_defaults(schema: &mut Value) {
    if let Some(keys) = schema.as_object_mut() {
        keys.retain(|_, value| !value.is_null());
        keys.values_mut().for_each(drop_null_defaults);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_shipped_schema_is_current() {
        let shipped = include_str!("../../../../docs/profile.schema.json");
        let fix = "run `askfirst profile schema > docs/profile.schema.json`";
        assert!(serde_json::from_str::<Value>(shipped).unwrap() == schema(), "{fix}");
    }

    #[test]
    fn the_manual_has_every_key() {
        let (manual, schema) = (include_str!("../../../../docs/profiles.md"), schema());
        let tables = schema["$defs"].as_object().unwrap().values().chain([&schema]);
        for key in tables.filter_map(|table| table["properties"].as_object()).flat_map(|t| t.keys())
        {
            assert!(manual.contains(&format!("`{key}`")), "{key}");
        }
    }
}
