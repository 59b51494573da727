"""A file that is chosen in the window is read as a command would read it."""

from desk.main_window import MainWindow

from rig.waiting import until

CONFIG = '{"mcpServers": {\n"notes": {"command": "notes", "args": ["café", "%s"]}}}'
FIELD = "return document.querySelector('textarea').value"


def test_a_byte_order_mark_tells_the_encoding_and_no_other_is_guessed(app, host):
    window = MainWindow.open(app, "Servers").choose("Paste settings")
    for encoding in ("utf-8", "utf-8-sig", "utf-16"):
        window.give_file("Choose a file…", text := CONFIG % encoding, encoding)
        until(lambda text=text: window.script(FIELD) == text, f"the text in {encoding}")
    for encoding, line in [("latin-1", 2), ("utf-16-le", 1)]:
        window.give_file("Choose a file…", CONFIG % encoding, encoding)
        window.wait(f"The file is not UTF-8 text, on line {line}. Save it as UTF-8.")
        assert window.script(FIELD) == text
