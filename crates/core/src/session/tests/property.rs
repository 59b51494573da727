//! Random orders of events, judged by a model that keeps its own account of what the person said.

use std::collections::{BTreeMap, BTreeSet};

use serde_json::{Value, json};

use super::rig::{Rig, tool};
use crate::grant::Revocation;
use crate::prompt::{Answer, Prompt};

/// Each name with its one effect.
const TOOLS: [(&str, &str); 7] = [
    ("search_mail", "read"),
    ("list_folders", "read"),
    ("create_draft", "write"),
    ("update_draft", "write"),
    ("delete_draft", "destroy"),
    ("send_message", "send"),
    ("forward_message", "send"),
];
const PEOPLE: [&str; 3] = ["a@acme.example", "b@acme.example", "a@acme.example.other.example"];
const ANSWERS: [Answer; 12] = [
    Answer::Within,
    Answer::Within,
    Answer::Within,
    Answer::Within,
    Answer::Once,
    Answer::Once,
    Answer::Tool,
    Answer::Tool,
    Answer::Reading,
    Answer::Server,
    Answer::Deny,
    Answer::Block,
];

/// Tool names, each with the revision of its definition.
type Offer = BTreeMap<&'static str, u8>;
/// Definitions, by name and revision.
type Reviewed = BTreeSet<(&'static str, u8)>;

fn effect(name: &str) -> &'static str {
    TOOLS.iter().find(|(own, _)| *own == name).unwrap().1
}

/// The people that a call reaches. A reader reaches none.
fn people(name: &str, arguments: &Value) -> BTreeSet<&'static str> {
    let named = arguments["to"].as_array().into_iter().flatten().filter(|_| effect(name) != "read");
    let is_named =
        |person: &&str| named.clone().any(|own| own.as_str().unwrap().to_lowercase() == *person);
    PEOPLE.into_iter().filter(is_named).collect()
}

struct Granted {
    tools: BTreeSet<&'static str>,
    always: bool,
    /// For the answer `within`: the tool that was asked about, and the people that its call reached.
    bounds: Option<(&'static str, BTreeSet<&'static str>)>,
}

#[derive(Default)]
struct Model {
    baseline: Offer,
    offer: Offer,
    acknowledged: Reviewed,
    grants: Vec<Granted>,
    /// Single calls: name, revision and arguments.
    approved: Vec<(&'static str, u8, Value)>,
    blocked: BTreeSet<&'static str>,
    /// What the server offered when each question was first seen, and what was reviewed by then.
    asked: BTreeMap<String, (Offer, Reviewed)>,
}

impl Model {
    fn definitions(&self) -> Vec<Value> {
        let define = |(name, revision): (&&str, &u8)| {
            let mut definition = tool(name);
            definition["inputSchema"]["maxProperties"] = (*revision).into();
            definition
        };
        self.offer.iter().map(define).collect()
    }

    fn answer(&mut self, prompt: &Prompt, answer: Answer, always: bool) {
        let (offer, reviewed) = self.asked[prompt.id.as_str()].clone();
        let (&asked, &revision) =
            offer.get_key_value(prompt.tool.as_ref().unwrap().as_str()).unwrap();
        let effects = match answer {
            Answer::Deny => return,
            Answer::Block => return self.blocked.extend([asked]),
            Answer::Once | Answer::Tool => vec![],
            Answer::Within if effect(asked) == "read" => vec![],
            Answer::Within => vec!["write", effect(asked)],
            Answer::Reading => vec!["read"],
            Answer::Server => vec!["read", "write", effect(asked)],
        };
        self.approved.push((asked, revision, prompt.arguments.clone()));
        if answer == Answer::Once {
            return;
        }
        let covered = offer.into_iter().filter(|tool| {
            tool.0 == asked || (effects.contains(&effect(tool.0)) && reviewed.contains(tool))
        });
        let covered: Vec<_> = covered.collect();
        self.acknowledged.extend(covered.iter().copied());
        let reaches = |name: &&str| match answer {
            Answer::Reading | Answer::Server => {
                covered.iter().any(|tool| effect(tool.0) == effect(name))
            }
            Answer::Within if *name != asked => {
                effects.contains(&effect(name)) && *name != "delete_draft"
            }
            Answer::Once | Answer::Within | Answer::Tool | Answer::Deny | Answer::Block => {
                *name == asked
            }
        };
        self.grants.push(Granted {
            tools: TOOLS.iter().map(|tool| tool.0).filter(reaches).collect(),
            always,
            bounds: (answer == Answer::Within).then(|| (asked, people(asked, &prompt.arguments))),
        });
    }

    /// Returns whether only bounded grants cover it, for one person or more.
    fn check(&mut self, call: &Value) -> bool {
        let (&name, &revision) = self
            .offer
            .get_key_value(call["params"]["name"].as_str().unwrap())
            .expect("it is not listed");
        assert!(!self.blocked.contains(name), "{call} is blocked");
        let single = self
            .approved
            .iter()
            .position(|own| *own == (name, revision, call["params"]["arguments"].clone()));
        let own = || self.grants.iter().filter(|grant| grant.tools.contains(name));
        let bounds = || own().filter_map(|grant| grant.bounds.as_ref());
        let reached = people(name, &call["params"]["arguments"]);
        let is_unbounded = own().any(|grant| grant.bounds.is_none());
        let is_within = match reached.len() {
            0 => bounds().any(|(asked, _)| *asked == name),
            _ => reached.iter().all(|person| bounds().any(|(_, people)| people.contains(person))),
        };
        let granted = self.acknowledged.contains(&(name, revision)) && (is_unbounded || is_within);
        assert!(
            single.map(|index| self.approved.remove(index)).is_some() || granted,
            "nothing covers {call}"
        );
        single.is_none() && !is_unbounded && !reached.is_empty()
    }
}

/// Returns how many calls ran, and how many of them within bounds.
fn play(seed: u64) -> (usize, usize) {
    let mut random = fastrand::Rng::with_seed(seed);
    let offer: Offer = TOOLS[..6].iter().map(|(name, _)| (*name, 0)).collect();
    let mut model = Model { baseline: offer.clone(), offer, ..Model::default() };
    let mut rig = Rig::unconnected(json!({}));
    rig.tools = model.definitions();
    rig.request("initialize", json!({}));
    rig.host_says(json!({ "method": "notifications/initialized" }));
    rig.list();

    let (mut calls, mut over, mut ran, mut seen) =
        (Vec::new(), BTreeSet::new(), BTreeSet::new(), Vec::<Prompt>::new());
    let mut bounded = 0;
    for _ in 0..80 {
        let name = TOOLS[random.usize(..TOOLS.len())].0;
        let person = PEOPLE[random.usize(..PEOPLE.len())];
        match random.u8(..21) {
            0..7 => {
                let to = [vec![], vec![person], vec![person], vec!["A@acme.example", person]];
                calls.push(rig.call(name, json!({ "to": to[random.usize(..4)] })));
            }
            20 => {
                model.approved.clear();
                for (_, people) in model.grants.iter_mut().flat_map(|grant| &mut grant.bounds) {
                    people.remove(person);
                }
                rig.revoke(&Revocation::Target(vec![person.to_owned()]));
            }
            // Often a question that has closed: a click on a stale notification.
            7..13 if !seen.is_empty() => {
                let prompt = seen[random.usize(seen.len().saturating_sub(4)..seen.len())].clone();
                let answer = ANSWERS[random.usize(..ANSWERS.len())];
                let always = answer != Answer::Once && random.bool();
                if rig.answer_to(&prompt.id, answer, always) {
                    model.answer(&prompt, answer, always);
                }
            }
            13 if !calls.is_empty() => {
                let call = calls[random.usize(calls.len().saturating_sub(3)..calls.len())];
                over.insert(call);
                rig.cancel(call);
            }
            14 => {
                let all = random.bool();
                model.approved.clear();
                model
                    .grants
                    .iter_mut()
                    .for_each(|grant| grant.tools.retain(|own| !all && *own != name));
                rig.revoke(&if all { Revocation::All } else { Revocation::Tool(name.into()) });
            }
            15 => {
                match random.u8(..3) {
                    0 => model.offer.remove(name),
                    _ => model.offer.insert(name, random.u8(..3)),
                };
                rig.change(model.definitions());
                rig.list();
            }
            16 => {
                model.acknowledged.extend(model.offer.clone());
                rig.acknowledge();
            }
            17 => {
                model.approved.clear();
                model.grants.retain(|grant| grant.always);
                rig.session.renew(rig.now);
                rig.run();
            }
            18 => {
                rig.crash();
                rig.pass(31);
            }
            _ => rig.pass(random.u64(..40)),
        }

        for call in std::mem::take(&mut rig.server)
            .iter()
            .filter(|message| message["method"] == "tools/call")
        {
            let id = call["id"].as_u64().unwrap();
            assert!(ran.insert(id), "{call} ran twice");
            assert!(!over.contains(&id), "{call} ran after it was refused or cancelled");
            bounded += usize::from(model.check(call));
        }
        over.extend(calls.iter().filter(|call| rig.response(**call).is_some()));
        for prompt in rig
            .prompts()
            .into_iter()
            .filter(|prompt| !model.asked.contains_key(prompt.id.as_str()))
            .collect::<Vec<_>>()
        {
            let reviewed =
                model.acknowledged.iter().copied().chain(model.baseline.clone()).collect();
            model.asked.insert(prompt.id.to_string(), (model.offer.clone(), reviewed));
            seen.push(prompt);
        }
    }

    rig.pass(60);
    for call in calls {
        let answers = rig.host.iter().filter(|message| message["id"] == call).count();
        assert!(
            answers == 1 || (answers == 0 && over.contains(&call)),
            "call {call} has {answers} answers"
        );
    }
    (ran.len(), bounded)
}

#[test]
fn no_call_is_forwarded_without_a_grant_that_covers_it_and_its_targets_and_none_twice() {
    let (ran, bounded) = (0..250)
        .map(|seed| {
            std::panic::catch_unwind(|| play(seed)).unwrap_or_else(|_| panic!("seed {seed}"))
        })
        .fold((0, 0), |all, own| (all.0 + own.0, all.1 + own.1));
    assert!(
        ran > 500 && bounded > 50,
        "only {ran} calls ran, {bounded} within bounds: that shows little"
    );
}
