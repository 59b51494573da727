"""Reads a server's card and check, and sets up a server that needs a credential."""

from rig.profiles import profile
from rig.server import text_result

TOKEN = "mail-7c1e52d09b"


def card(home, server="mail"):
    [only] = home.json("review", server)
    return only


def statuses(home):
    return {line["topic"]: line["status"] for line in card(home)["review"]}


def check(home, code=0, **options):
    """Each test's report, by name."""
    [report] = home.json("check", "mail", code=code, **options)
    return {test["test"]: test for test in report["tests"]}


def save_example(home, *words):
    home.run("review", "mail", "--example", "read_message", *words)


def needing_token(server):
    """Has `read_message` refuse a launch that was not given the token."""

    def read(run, call):
        if run.env.get("MAIL_TOKEN") == TOKEN:
            return text_result("Inbox")
        return text_result("401: no token") | {"isError": True}

    server.on_call["read_message"] = read
    return server


def with_stored_token(home, server):
    home.run("secret", "set", "MAIL_TOKEN", input=TOKEN)
    home.write_profile(profile(needing_token(server), env={"MAIL_TOKEN": "${MAIL_TOKEN}"}))
    home.run("test", "mail")
    save_example(home, "--expect", "Inbox")
    return server
