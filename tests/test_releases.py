"""The real releases of the filesystem server, in order, each give the right diff."""

import copy

from rig import real

FIRST = [
    "read_file",
    "read_multiple_files",
    "write_file",
    "create_directory",
    "list_directory",
    "move_file",
    "search_files",
    "get_file_info",
    "list_allowed_directories",
]
SECOND = ["edit_file", "list_directory_with_sizes", "directory_tree"]
THIRD = ["read_text_file", "read_media_file"]
UPGRADES = {
    "2025.7.1": (SECOND, ["read_file", "search_files"]),
    "2025.11.25": (THIRD, FIRST + SECOND),
    "2026.8.31": ([], FIRST + SECOND + THIRD),
}
# Their results have a new form, which a host would check against the old schema.
OTHER_OUTPUT = {"2026.8.31": ["read_media_file"]}


def test_each_upgrade_gives_its_diff_and_is_held_back_until_acknowledged(gate):
    script = gate.work / "files"

    def connect(release):
        # The launch line stays the same, as it does for `npx -y PACKAGE`.
        script.write_text("exec " + " ".join(f"'{w}'" for w in real.filesystem(gate.work, release)))
        return gate.connect(["sh", script], server="files")

    accepted = connect("0.5.1").listed
    assert list(accepted) == FIRST
    assert gate.changes() == {}

    for release, (added, changed) in UPGRADES.items():
        host = connect(release)
        assert gate.changes() == dict.fromkeys(added, "added") | dict.fromkeys(changed, "changed")
        expected = copy.deepcopy(accepted)
        for name in OTHER_OUTPUT.get(release, []):
            del expected[name]["outputSchema"]
        assert {name: host.listed[name] for name in accepted} == expected
        gate.run("ack", "files")
        assert gate.changes() == {}
        listed = host.tools()
        assert {name for name in listed if listed[name] != accepted.get(name)} == {*added, *changed}
        accepted = listed
        host.close()
