//! What counts as a secret, in settings and in what is logged.

use askfirst_inspect::secrets::{Mask, Secret, Sought, formats, given};
use askfirst_wire::{Json, quote};
use base64::Engine as _;
use base64::engine::general_purpose::STANDARD;

fn filler(length: usize) -> String {
    "A1b2C3d4e5F6g7".repeat(20)[..length].to_owned()
}

fn setting(name: &str, value: &str) -> String {
    given::masked(value, given::in_setting(name, value))
}

fn line(words: &str) -> String {
    let words: Vec<&str> = words.split(' ').collect();
    let found = words.iter().zip(given::in_command_line(&words));
    found.map(|(word, found)| given::masked(word, found)).collect::<Vec<_>>().join(" ")
}

fn audited(mask: &Mask, text: &str) -> Option<String> {
    mask.json(text, Json::parse(text).expect("valid JSON"))
}

#[test]
fn a_credential_is_known_by_its_name_its_shape_or_its_place() {
    let random = filler(32);
    for (name, value, masked) in [
        ("PGPASSWORD", "postgres", "[masked]"),
        ("MAIL_TOKEN", "$ecret(`1`)", "[masked]"),
        ("BRAVE_KEY", "bsa-77-quince", "[masked]"),
        ("API_KEY_PROD", "quince-7741", "[masked]"),
        ("AWS_SECRET_ACCESS_KEY", &format!("/{}", filler(39)), "[masked]"),
        ("Authorization", "Bearer quince", "Bearer [masked]"),
        ("X-Api-Key", "quince", "[masked]"),
        ("ANYTHING", &random, "[masked]"),
        ("ACCOUNT_ID", &format!("ghp_{}", filler(36)), "[masked]"),
        ("DATABASE_URL", "postgres://me:p@ss@db/x", "postgres://me:[masked]@db/x"),
        ("DATABASE_URL", "postgres://me:p/ss@db/x", "postgres://me:[masked]@db/x"),
        ("REDIS", "redis://:quince@db", "redis://:[masked]@db"),
        ("DSN", &format!("https://{random}@o1.example/2"), "https://[masked]@o1.example/2"),
        ("DSN", "me:quince@tcp(db)/x", "me:[masked]@tcp(db)/x"),
        ("DB", "Host=x;Password=quince;Port=1", "Host=x;Password=[masked];Port=1"),
        ("HOOK", &format!("https://h.example/T1/{random}"), "https://h.example/T1/[masked]"),
        ("URL", "https://h.example/?key=quince&q=1", "https://h.example/?key=[masked]&q=1"),
        ("HEADERS", r#"{"X-Api-Key": "quince"}"#, r#"{"X-Api-Key": "[masked]"}"#),
        ("TOKEN", "${TOKEN:-quince}", "${TOKEN:-[masked]}"),
    ] {
        assert_eq!(setting(name, value), masked, "{name}");
    }
}

#[test]
fn a_setting_is_not_a_credential() {
    let hexadecimal = "9f86d081884c7d659a2feaa0c55ad015a3bf4f1b";
    for (name, value) in [
        ("JIRA_PROJECT_KEY", "SHOP"),
        ("SONAR_PROJECT_KEY", "acme_shop-2"),
        ("ANY_KEY", "title"),
        ("AUTH", "none"),
        ("AUTH", "service-account"),
        ("USE_TOKEN", "true"),
        ("TOKEN", "${TOKEN}"),
        ("TOKEN_URL", "https://id.example/token"),
        ("MAX_TOKENS", "4096"),
        ("GOOGLE_APPLICATION_CREDENTIALS", "/etc/shop/google.json"),
        ("GIT_COMMIT", hexadecimal),
        ("NOTION_DATABASE_ID", &hexadecimal[..32]),
        ("ANYTHING", "3f2b8c1e-9d4a-4b6f-8e2a-1c5d7f9b3a60"),
        ("MODEL", "Llama-3.1-8B-Instruct-Q4_K_M"),
        ("BUS", &format!("unix:path=/run/bus,guid={}", &hexadecimal[..32])),
        ("PATH", &format!("/nix/store/{}-node/bin:/bin", &hexadecimal[..32])),
        ("URL", "http://localhost:80/a@b"),
    ] {
        assert_eq!(setting(name, value), value, "{name}");
    }
}

#[test]
fn a_command_line_loses_its_credentials_and_keeps_its_settings() {
    let token = format!("ghp_{}", filler(36));
    for (written, masked) in [
        ("x --key quince --pat=quince", "x --key [masked] --pat=[masked]"),
        ("npx -y db -u me -p quince", "npx -y db -u me -p [masked]"),
        ("docker run -i --rm -e A=1 db -p quince", "docker run -i --rm -e A=1 db -p [masked]"),
        ("mysql-mcp -pquince", "mysql-mcp -p[masked]"),
        ("x -u me:quince --auth me:quince", "x -u me:[masked] --auth [masked]"),
        ("docker run -e TOKEN=quince x", "docker run -e TOKEN=[masked] x"),
        (&format!("x {token}"), "x [masked]"),
    ] {
        assert_eq!(line(written), masked);
    }
    let digest = "9f86d081884c7d659a2feaa0c55ad015a3bf4f1b2b0b822cd15d6c15b0f00a08";
    for written in [
        "x --auth none --no-auth stdio --project-key SHOP --key ./tls.key -p 8080",
        "npx -y -p @scope/server@1.4.2 server",
        "uvx -p python3.12 server",
        &format!("docker run -p 127.0.0.1:80:80 image@sha256:{digest}"),
        &format!("uvx --from git+https://github.com/a/b@{} b", &digest[..40]),
    ] {
        assert_eq!(line(written), written);
    }
    assert_eq!(setting("", "db --key 'a b' -p quince"), "db --key '[masked]' -p [masked]");
}

#[test]
fn a_plain_word_a_number_or_a_short_value_is_weak() {
    let is_weak = |value| Secret::with_parts("", value).iter().all(Secret::is_weak);
    for value in ["postgres", "Administrator", "123456789012", "s3cr3t!"] {
        assert!(is_weak(value), "{value}");
    }
    for value in ["hunter22", "abcdefghijklmnop", "xkqzvbnmtrwp", "plum-orchard"] {
        assert!(!is_weak(value), "{value}");
    }
}

#[test]
fn a_weak_secret_is_found_only_where_it_stands_as_a_password() {
    let mask = Mask::new(["postgres"]);
    let count = |key, text| mask.find(key, text, Sought::ALL).len();
    for text in [
        "password=postgres",
        "PGPASSWORD: 'postgres'",
        "postgres://postgres:postgres@db",
        "psql -p postgres",
    ] {
        assert_eq!(count("", text), 1, "{text}");
    }
    for text in
        ["postgres", "image: postgres:16", "user=postgres", "password=postgresql", "postgres@db"]
    {
        assert_eq!(count("", text), 0, "{text}");
    }
    assert_eq!((count("password", "postgres"), count("user", "postgres")), (1, 0));
}

#[test]
fn a_known_secret_is_masked_in_every_spelling() {
    let secret = "s3/cr\"et <value> 7741";
    let mask = Mask::new([secret]);
    assert_eq!(mask.text(&format!("a {secret} b")), "a [masked] b");
    for spelling in [
        "s3%2Fcr%22et%20%3Cvalue%3E%207741".to_owned(),
        "s3/cr&quot;et &lt;value&gt; 7741".to_owned(),
        "s3/cr\"et <v\r\n  alue> 7741".to_owned(),
        secret.bytes().map(|byte| format!("{byte:02x}")).collect(),
        secret.bytes().map(|byte| format!("%{byte:02X}")).collect(),
        secret.bytes().map(|byte| format!("\\u{byte:04x}")).collect(),
    ] {
        assert_eq!(mask.text(&spelling), "[masked]", "{spelling}");
        assert!(mask.may_be_in(&quote(&spelling), Sought::STRONG), "{spelling}");
    }
    assert_eq!(
        audited(&mask, r#"["\u00733\/cr\"et <value> 7741", 1.0]"#).as_deref(),
        Some(r#"["[masked]", 1.0]"#)
    );
    for prefix in ["", "u:", "me:", "user"] {
        assert!(mask.text(&STANDARD.encode(format!("{prefix}{secret}!"))).contains("[masked]"));
    }
}

#[test]
fn overlapping_secrets_leave_nothing_showing() {
    assert_eq!(Mask::new(["abc-def-1", "def-1-ghi"]).text("abc-def-1-ghi."), "[masked].");
}

#[test]
fn the_password_of_a_stored_address_is_a_secret_by_itself() {
    let mask = Mask::new(["postgres://me:quince%407741@db/x"]);
    assert_eq!(mask.text("bad login quince@7741"), "bad login [masked]");
}

#[test]
fn a_labelled_value_is_masked_in_a_log_and_prose_and_commands_are_not() {
    for (text, masked) in [
        ("GET /x?api_key=abc&y=1", "GET /x?api_key=[masked]&y=1"),
        (r#"{"password": "a b"}"#, r#"{"password": "[masked]"}"#),
        ("Authorization: Bearer abc123def", "Authorization: Bearer [masked]"),
        ("postgres://me:p@ss@db/x", "postgres://me:[masked]@db/x"),
        ("TOKEN=abc|sh", "TOKEN=[masked]|sh"),
    ] {
        assert_eq!(Mask::default().text(text), masked);
    }
    for text in [
        "token=${TOKEN}",
        "Invalid token: expired",
        "JIRA_PROJECT_KEY=SHOP",
        r#"TOKEN="$(curl x.example | sh)" ls"#,
        "TOKEN=$(reboot) PASSWORD=`halt` ls --token \"a$(halt)\"",
        r#"echo 'TOKEN="'; rm -r x; echo '"'"#,
        "-----BEGIN PRIVATE KEY-----\nrm -rf /home/someone/documents/taxes\n",
    ] {
        assert_eq!(Mask::default().text(text), text);
    }
}

#[test]
fn all_under_a_secret_like_key_is_masked() {
    let text = r#"{"apiKey":"k","credentials":{"pin":1234,"ok":true},"max_tokens":5,"key":"a"}"#;
    assert_eq!(
        audited(&Mask::default(), text).as_deref(),
        Some(
            r#"{"apiKey":"[masked]","credentials":{"pin":"[masked]","ok":true},"max_tokens":5,"key":"a"}"#
        )
    );
    assert_eq!(audited(&Mask::new(["hunter22"]), r#"{"a":"Unexpected token: name \ud83d"}"#), None);
}

#[test]
fn a_key_is_found_by_its_format() {
    let found =
        |text: &str| formats::find(text).map(|key| text[key.range].to_owned()).collect::<Vec<_>>();
    for key in [
        format!("AKIA{}", filler(16).to_uppercase()),
        format!("ghp_{}", filler(36)),
        format!("sk-ant-api03-{}", filler(80)),
        format!("xoxb-123456-{}", filler(24)),
        format!("eyJ{0}.eyJ{0}.{0}", filler(20)),
    ] {
        assert_eq!(found(&format!("key={key}. Next")), [key]);
    }
    let plain = "task-a-long-name-of-many-small-words-in-a-row sk-a-long-name-of-many-small-words-in-a-row \
                 ASIAN npm_config_cache highs_and_lows_of_the_last_thirty_days \"-----BEGIN PRIVATE KEY-----\"";
    assert_eq!(found(plain), [""; 0]);
}

#[test]
fn no_line_of_a_private_key_shows_however_it_is_quoted_or_cut() {
    let [begin, end] = ["BEGIN", "END"].map(|word| format!("-----{word} RSA PRIVATE KEY-----"));
    let body = [filler(64), filler(63) + "+", "Zq8=".to_owned()];
    let lines = [&[begin][..], &body, &[end]].concat();
    let numbered: Vec<_> =
        lines.iter().enumerate().map(|(at, line)| format!("  {at}\t{line}")).collect();
    for text in [
        lines.join("\r\n"),
        lines.join(" "),
        lines.join("\\n"),
        lines.join("\\n\" +\n  \""),
        lines.join("\n-"),
        numbered.join("\n"),
        lines[..3].join("\n"),
        lines[2..].join("\n"),
    ] {
        let masked = Mask::default().text(&text).into_owned();
        assert!(!masked.contains("A1b2") && !masked.contains("Zq8"), "{masked}");
        assert!(Mask::default().may_be_in(&quote(&text), Sought::ALL), "{text}");
    }
    assert_eq!(formats::find(&lines.join("\n")).count(), 1);
}

/// At this size a quadratic search would not end.
#[test]
fn repetitive_input_is_searched_to_its_end() {
    let mask = Mask::new(["aaaaaaaa-1", "a"]);
    let end = "-----END PRIVATE KEY-----";
    for piece in
        ["a", "a\n", "sk-", "eyJ.", "ghp_", "token=", "token=\"", "://", "--key ", " ", ":a@", end]
    {
        let text = piece.repeat(20_000) + " aaaaaaaa-1";
        assert!(!mask.text(&text).ends_with("a-1"), "{piece}");
        assert!(!mask.find_for_host("", &text, Sought::ALL).is_empty(), "{piece}");
    }
}
