"""Three working days on real servers, with only the notifications' lasting buttons."""

import sqlite3

from desk.main_window import MainWindow

from rig import real
from rig.tools import FULL_MAIL
from rig.waiting import until

OFFICE, CLIENT, STRANGER = "office@acme.example", "orders@client.example", "info@other.example"


def work(day, notes, shop):
    """One day's calls, by server. Each day has its own files, words and branch."""
    folder, name = notes / f"day-{day}", f"Client {day}"
    minutes = {"path": str(notes / f"minutes-{day}.md")}
    entity = {"name": name, "entityType": "client", "observations": ["Pays late"]}
    fact = {"entityName": name, "contents": [f"Called on day {day}"]}
    return {
        "files": [
            ("list_directory", {"path": str(notes)}),
            ("write_file", minutes | {"content": "draft"}),
            ("read_text_file", minutes),
            ("edit_file", minutes | {"edits": [{"oldText": "draft", "newText": "final"}]}),
            ("create_directory", {"path": str(folder)}),
            ("move_file", {"source": minutes["path"], "destination": str(folder / "minutes.md")}),
            *(("write_file", {"path": f"{folder}/{n}.md", "content": "x"}) for n in range(12)),
            ("search_files", {"path": str(notes), "pattern": "*.md"}),
        ],
        "memory": [
            ("search_nodes", {"query": name}),
            ("create_entities", {"entities": [entity]}),
            ("create_entities", {"entities": [entity | {"name": f"Lead {day}"}]}),
            *[("add_observations", {"observations": [fact]})] * 3,
            ("open_nodes", {"names": [name]}),
            ("read_graph", {}),
        ],
        "git": [
            ("git_status", shop),
            ("git_add", shop | {"files": [f"day-{day}.txt"]}),
            ("git_diff_staged", shop),
            ("git_commit", shop | {"message": f"Day {day}"}),
            ("git_create_branch", shop | {"branch_name": f"day-{day}"}),
            ("git_checkout", shop | {"branch_name": f"day-{day}"}),
            ("git_log", shop),
        ],
        "hours": [
            ("list_tables", {}),
            ("describe_table", {"table_name": "hours"}),
            *(
                ("write_query", {"query": f"INSERT INTO hours VALUES ({day}, {n})"})
                for n in range(6)
            ),
            ("write_query", {"query": f"UPDATE hours SET n = n + 1 WHERE day = {day}"}),
            *[("read_query", {"query": f"SELECT sum(n) FROM hours WHERE day <= {day}"})] * 3,
        ],
        "mail": [
            ("search_messages", {"query": f"day {day}"}),
            *(("read_message", {"id": f"{day}-{n}"}) for n in range(6)),
            ("create_draft", {"subject": f"Offer {day}"}),
            ("send_message", {"to": OFFICE, "body": f"Hours of day {day}"}),
            ("send_message", {"to": CLIENT, "body": f"Offer {day}"}),
            ("send_message", {"to": f"The Office <{OFFICE}>", "cc": CLIENT, "body": "Thanks"}),
        ],
    }


def is_asked(notes, host, tool, arguments):
    """Makes a call, which must succeed, and presses the lasting button if it asks."""
    call = host.start_call(tool, arguments)
    note = until(
        lambda: call.answered or next((it for it in notes.up if "wants to" in it.title), None),
        f"{tool} to ask or to end",
    )
    if note is not True:
        lasting = [label for label in note.buttons if label.startswith("Always")]
        assert len(lasting) == 1, note
        notes.click(lasting[0])
    assert call.reply().ok, (tool, call.reply())
    return note is not True


def test_one_day_of_answers_serves_the_next_two_and_a_stranger_still_asks(idle_app, home, notes):
    folder, database = home.root / "user/Notes", home.work / "hours.db"
    folder.mkdir()
    shop, mail = real.repository(home.work / "shop"), home.mock(FULL_MAIL)
    hours = sqlite3.connect(database, isolation_level=None)
    hours.execute("CREATE TABLE hours (day, n)")
    hours.close()
    servers = {
        "files": real.filesystem(folder),
        "memory": real.memory(home.work / "memory.jsonl"),
        "git": real.git(),
        "hours": real.sqlite(database),
        "mail": mail,
    }

    asked, hosts = {}, {}
    for day in (1, 2, 3):
        for host in hosts.values():
            host.close()
        if hosts:
            home.quit()
        app = idle_app.start()
        (home.work / f"shop/day-{day}.txt").write_text("work")
        asked[day], posted = [], len(notes.posted)
        for name, calls in work(day, folder, shop).items():
            hosts[name] = host = home.connect(servers[name], server=name, name="claude-ai")
            if day == 1:
                until(lambda: notes.up, f"the news of {name}")
                notes.dismiss_all()
            asked[day] += [
                tool for tool, arguments in calls if is_asked(notes, host, tool, arguments)
            ]
        assert day == 1 or notes.posted[posted:] == []

    assert asked[1] == [
        *["list_directory", "write_file"],
        *["search_nodes", "create_entities", "add_observations"],
        *["git_status", "git_add"],
        # One for inserting and one for updating, and one for each address.
        *["list_tables", "write_query", "write_query"],
        *["search_messages", "create_draft", "send_message", "send_message"],
    ]
    assert asked[2] == asked[3] == []

    call = hosts["mail"].start_call("send_message", {"to": OFFICE, "bcc": STRANGER, "body": "Hi"})
    notes.wait(f"{STRANGER} (new)")
    notes.click("Deny")
    assert call.reply().refused and mail.ran.count("send_message") == 9

    window = MainWindow.open(app).wait("You stopped 1.")
    assert window.heading == "Today" and "to 2 addresses." in window.text
