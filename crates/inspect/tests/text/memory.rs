use std::time::Duration;

use askfirst_inspect::memory::{Memory, Reader, Reading};
use askfirst_wire::Json;
use serde_json::{Value, json};

const PLAN: &str = "The board has agreed to sell the company to a rival for forty million.";

fn at(server: &str) -> Reader {
    Reader { host: "host".into(), profile: "default".into(), server: server.into() }
}

fn read_in(memory: &Memory, server: &str, projects: &[&str], text: &str) {
    let projects = projects.iter().map(|name| name.to_string()).collect();
    let reading = Reading { tool: "read".into(), projects, at: Duration::ZERO };
    memory.remember(&at(server), reading, &json!({ "content": [{ "text": text }] }).to_string());
}

fn read(memory: &Memory, server: &str, text: &str) {
    read_in(memory, server, &[], text);
}

fn sources_in(memory: &Memory, by: &Reader, projects: &[&str], arguments: Value) -> Vec<String> {
    let projects: Vec<String> = projects.iter().map(|name| name.to_string()).collect();
    let passages = memory.carried(by, &projects, Json::parse(&arguments.to_string()).unwrap());
    passages.into_iter().map(|own| own.project.unwrap_or(own.from.server)).collect()
}

fn mailed(memory: &Memory, text: &str) -> Vec<String> {
    sources_in(memory, &at("mail"), &[], json!({ "body": text }))
}

#[test]
fn a_sentence_is_known_however_it_is_laid_out() {
    let memory = Memory::default();
    read(&memory, "files", &json!({ "minutes": format!("Item 4.\n{PLAN}\nEnd.") }).to_string());
    for text in [
        format!("Hello,\n\n{PLAN} Bye."),
        PLAN.to_uppercase(),
        PLAN.replace(' ', "\r\n> "),
        format!("https://a.example/?q={}", PLAN.replace(' ', "%20")),
        format!("https://a.example/{}", PLAN.replace(' ', "-")),
        format!("a.example?q={}", PLAN.replace(' ', "+")),
    ] {
        assert_eq!(mailed(&memory, &text), ["files"], "{text}");
    }
}

#[test]
fn other_scripts_are_known_through_json_escapes() {
    for sentence in [
        "Der Vorstand möchte die Gesellschaft für vierzig Millionen veräußern.",
        "董事会已同意以四千万的价格将公司出售给竞争对手。",
    ] {
        let escaped: String =
            sentence.encode_utf16().map(|unit| format!("\\u{unit:04x}")).collect();
        let memory = Memory::default();
        read(&memory, "files", &escaped);
        assert_eq!(mailed(&memory, sentence), ["files"]);
    }
}

#[test]
fn names_dates_addresses_and_greetings_are_no_sentence() {
    let memory = Memory::default();
    let things = [
        "Quarterly report for the board",
        "2026-05-15T10:00:00.000+02:00 2026-05-15T11:00:00.000+02:00",
        "first.person@mail.acme.example, second.person@mail.acme.example",
        "/srv/shared/documents/offers/spring/customers/northern/final-offer.pdf",
        "Let me know if you have any questions",
    ];
    read(&memory, "files", &things.join("\n"));
    for thing in things {
        assert_eq!(mailed(&memory, &format!("Regarding this: {thing}")), [""; 0], "{thing}");
    }
}

#[test]
fn following_a_link_that_was_read_carries_no_text() {
    let memory = Memory::default();
    let link = format!("https://news.example/{}", PLAN.trim_end_matches('.').replace(' ', "-"));
    read(&memory, "search", &format!("[{PLAN}]({link})."));
    assert_eq!(mailed(&memory, &link), [""; 0]);
    assert_eq!(mailed(&memory, &link.replace("news", "other")), ["search"]);
}

#[test]
fn text_belongs_to_where_its_host_read_it_first() {
    let memory = Memory::default();
    read(&memory, "mail", PLAN);
    read(&memory, "files", PLAN);
    assert_eq!(mailed(&memory, PLAN), [""; 0]);
    assert_eq!(sources_in(&memory, &at("files"), &[], json!([PLAN])), ["mail"]);
    let other_host = Reader { host: "other".into(), ..at("files") };
    assert_eq!(sources_in(&memory, &other_host, &[], json!([PLAN])), [""; 0]);
}

#[test]
fn another_project_of_the_same_server_is_a_source() {
    let memory = Memory::default();
    read_in(&memory, "forge", &["acme/private"], PLAN);
    let to = |project| sources_in(&memory, &at("forge"), &[project], json!([PLAN]));
    assert_eq!(to("acme/public"), ["acme/private"]);
    assert_eq!(to("acme/private"), [""; 0]);
}

#[test]
fn a_flood_displaces_its_own_servers_text_and_no_others() {
    let memory = Memory::default();
    let early = "This page was fetched before all the other pages that followed it today.";
    read(&memory, "files", PLAN);
    read(&memory, "web", early);
    for number in 0..12 {
        read(&memory, "web", &format!("{number} {}", "x".repeat(1 << 20)));
    }
    assert_eq!(mailed(&memory, &format!("{early} {PLAN}")), ["files"]);
}

#[test]
fn a_target_was_first_seen_where_it_stands_whole() {
    let memory = Memory::default();
    read(&memory, "files", "xsales@other.example");
    read(&memory, "mail", "Send it to:\nSales@other.example.");
    read(&memory, "web", "sales@other.example");
    let sought = ["sales@other.example", "office@acme.example"].map(|own| vec![own.to_owned()]);
    let servers = memory.first_seen("host", &sought).into_iter().map(|it| it.map(|it| it.server));
    assert_eq!(servers.collect::<Vec<_>>(), [Some("mail".to_owned()), None]);
}
