//! Turns allow, ask, ask always or hide for one tool into rules. Only rules that name that tool
//! alone are changed: where a wider one stands in the way, the choice is refused with that rule.

use askfirst_api::ToolChoice;
use askfirst_core::effects::Effects;
use askfirst_core::names::ToolName;
use askfirst_core::profile::{Mode, Pattern, Tools};
use askfirst_core::terms::Terms;
use serde_json::{Value, json};

use super::baseline;
use super::plan::Plan;
use crate::error::{EditError, Error, Obstacle, Result};
use crate::key::Key;

pub(super) fn choose(
    plan: &mut Plan,
    key: Key,
    terms: &Terms,
    tool: &ToolName,
    choice: ToolChoice,
) -> Result<()> {
    let server = &key.server;
    let seen = terms.record.latest(tool).ok_or_else(|| Error::no_tool(server, tool))?;
    let assessed = terms.assess(&seen.content);
    let forbidden = terms.rules.ruling(&seen.content).hidden_by == Some("forbidden");
    let obstacle = match choice {
        ToolChoice::Hide => None,
        _ if forbidden => Some(Obstacle::Forbidden),
        _ if terms.record.blocked.contains(tool) => Some(Obstacle::Blocked),
        ToolChoice::Allow => assessed.standing.is_unreviewed().then_some(Obstacle::Unreviewed),
        ToolChoice::Ask | ToolChoice::AskAlways => {
            (plan.before.mode == Mode::Unattended).then_some(Obstacle::Unattended)
        }
    };
    let before = plan.before.server(server).cloned().unwrap_or_default().tools;
    let (rules, content) = (&terms.rules, &seen.content);
    let namesake = match choice {
        ToolChoice::Hide => None,
        ToolChoice::AskAlways => rules.hidden_under(content),
        ToolChoice::Allow | ToolChoice::Ask => {
            rules.hidden_under(content).or_else(|| rules.consent_required_under(content))
        }
    };
    let after = match (obstacle, namesake) {
        (Some(obstacle), _) => Err(obstacle),
        (None, Some(other)) => {
            Err(Obstacle::Namesake { server: server.clone(), other: other.clone() })
        }
        (None, None) => rules_for(&before, tool.as_str(), assessed.effects, choice),
    };
    let after = after.map_err(|obstacle| EditError::ToolStays { tool: tool.clone(), obstacle })?;

    let (before, after) = (json!(before), json!(after));
    for list in ["include", "exclude", "allow", "consent_required"] {
        if before[list] != after[list] {
            let rules = if after[list] == json!([]) { &Value::Null } else { &after[list] };
            plan.draft.set_for(server, &["tools", list], rules);
        }
    }
    if choice == ToolChoice::Ask {
        plan.revoke = Some((key, tool.clone()));
    } else if choice == ToolChoice::Allow {
        baseline::acknowledge(plan, key, [assessed]);
    }
    Ok(())
}

fn rules_for(
    before: &Tools,
    name: &str,
    effects: Effects,
    choice: ToolChoice,
) -> Result<Tools, Obstacle> {
    let own = Pattern::exactly(name);
    let opens = |rule: &Pattern| rule.matches(name, effects);
    let closes = |rule: &Pattern| rule.matches_in_any_case(name, effects);
    if !opens(&own) || own.to_string().trim() != own.to_string() {
        return Err(Obstacle::Unspellable);
    }
    let put = |rules: &mut Vec<Pattern>, covers: &dyn Fn(&Pattern) -> bool| {
        if !rules.iter().any(covers) {
            rules.push(own.clone());
        }
    };
    let take = |list: &'static str, rules: &mut Vec<Pattern>, covers: &dyn Fn(&Pattern) -> bool| {
        rules.retain(|rule| *rule != own);
        rules
            .iter()
            .find(|rule| covers(rule))
            .map_or(Ok(()), |rule| Err(Obstacle::WiderRule { list, rule: rule.to_string() }))
    };

    let mut tools = before.clone();
    if choice != ToolChoice::Hide {
        take("exclude", &mut tools.exclude, &closes)?;
        if let Some(include) = &mut tools.include {
            put(include, &opens);
        }
    }
    match choice {
        ToolChoice::Hide => put(&mut tools.exclude, &closes),
        ToolChoice::AskAlways => put(&mut tools.consent_required, &closes),
        ToolChoice::Ask => {
            take("consent_required", &mut tools.consent_required, &closes)?;
            take("allow", &mut tools.allow, &opens)?;
        }
        ToolChoice::Allow => {
            take("consent_required", &mut tools.consent_required, &closes)?;
            put(&mut tools.allow, &opens);
        }
    }
    Ok(tools)
}

#[cfg(test)]
mod tests {
    use askfirst_core::definition::Definition;
    use askfirst_core::profile::Profile;
    use askfirst_core::rules::Rules;

    use super::*;

    const CHOICES: [ToolChoice; 4] =
        [ToolChoice::Allow, ToolChoice::Ask, ToolChoice::AskAlways, ToolChoice::Hide];

    fn result(tools: &Tools, name: &str) -> ToolChoice {
        let profile = json!({"mcp_servers": {"mail": {"tools": tools}}});
        let profile: Profile = serde_json::from_value(profile).unwrap();
        let tool = json!({"name": name, "annotations": {"readOnlyHint": true}});
        let tool = Definition::parse(&tool.to_string()).unwrap();
        ToolChoice::of(Rules::new(&profile, &"mail".parse().unwrap()).ruling(&tool))
    }

    #[test]
    fn a_choice_has_its_result_and_no_other_or_names_the_rule_in_its_way() {
        let lists = [json!([]), json!(["get_a"]), json!(["get_*"]), json!(["effect:read"])];
        for index in 0..5 * 64 {
            let tools = json!({
                "exclude": lists[index % 4], "allow": lists[index / 4 % 4],
                "consent_required": lists[index / 16 % 4], "include": lists.get(index / 64),
            });
            let before: Tools = serde_json::from_value(tools.clone()).unwrap();
            for choice in CHOICES {
                match rules_for(&before, "get_a", Effects::READ, choice) {
                    Ok(after) => {
                        assert_eq!(result(&after, "get_a"), choice, "{tools}");
                        assert_eq!(result(&after, "get_b"), result(&before, "get_b"), "{tools}");
                    }
                    Err(why) => {
                        let why = why.to_string();
                        assert!(why.contains("get_*") || why.contains("effect:read"));
                    }
                }
            }
        }
    }

    #[test]
    fn allowing_a_tool_named_like_a_glob_allows_no_other() {
        let tools = rules_for(&Tools::default(), "*", Effects::READ, ToolChoice::Allow).unwrap();
        assert_eq!(result(&tools, "*"), ToolChoice::Allow);
        assert_eq!(result(&tools, "get_b"), ToolChoice::Ask);
    }
}
