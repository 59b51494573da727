"""Whole jobs under bounded grants, on the real filesystem, git and SQLite servers."""

import sqlite3
import subprocess

from rig import real
from rig.real import repository


def test_one_answer_lets_the_filesystem_server_work_in_a_folder(gate, person):
    notes, private = gate.work / "Notes", gate.work / "Notes-private"
    for folder in (notes, private):
        folder.mkdir()
    (notes / "door").symlink_to(private)

    def connect():
        return gate.connect(real.filesystem(gate.work), server="files")

    first = {"path": str(notes / "a.md"), "content": "one"}
    assert person.decide(connect(), "write_file", "within", first, always=True).ok
    gate.restart()
    host = connect()
    edits = [{"oldText": "one", "newText": "two"}]
    for name, arguments in [
        ("create_directory", {"path": f"{notes}/May"}),
        ("edit_file", {"path": f"{notes}/a.md", "edits": edits}),
        ("move_file", {"source": f"{notes}/a.md", "destination": f"{notes}/May/a.md"}),
    ]:
        assert not person.is_asked(host, name, arguments), name
    assert (notes / "May/a.md").read_text() == "two"

    for path in [f"{private}/b", f"{notes}/../b", f"{notes}/door/b", "Notes/b"]:
        assert person.is_asked(host, "write_file", {"path": path, "content": "x"}), path
        # A fourth denial in a row would not be asked about.
        gate.run("new-session")
    moved = {"source": f"{notes}/May/a.md", "destination": f"{private}/a.md"}
    assert person.is_asked(host, "move_file", moved)
    assert list(private.iterdir()) == []

    gate.run("revoke", "files", "--target", notes)
    assert person.is_asked(host, "write_file", first)


def test_the_git_server_is_bounded_by_its_repository(gate, person):
    shop, other = repository(gate.work / "shop"), repository(gate.work / "shop/other")
    host = gate.connect(real.git(), server="git")
    assert person.decide(host, "git_add", "within", shop | {"files": ["a.txt"]}).ok
    assert not person.is_asked(host, "git_commit", shop | {"message": "Add a"})
    assert not person.is_asked(host, "git_create_branch", shop | {"branch_name": "next"})
    assert person.is_asked(host, "git_add", other | {"files": ["a.txt"]})
    log = subprocess.check_output(["git", "-C", shop["repo_path"], "log", "--format=%s", "next"])
    assert log == b"Add a\n"


def test_the_sqlite_server_is_bounded_by_the_kind_of_statement(gate, person):
    file = gate.work / "shop.db"
    with sqlite3.connect(file) as database:
        database.execute("CREATE TABLE orders (id)")
    host = gate.connect(real.sqlite(file), server="shop")

    def asks(query):
        return person.is_asked(host, "write_query", {"query": query})

    assert person.decide(
        host, "write_query", "within", {"query": "INSERT INTO orders VALUES (1)"}
    ).ok
    assert not asks("insert into orders values ('; DROP TABLE orders')")
    assert asks("INSERT INTO orders VALUES (3); DROP TABLE orders")
    assert asks("WITH gone AS (SELECT 1) DELETE FROM orders")
    assert database.execute("SELECT count(*) FROM orders").fetchone() == (2,)
    database.close()
