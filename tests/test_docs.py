"""The manual names only what exists."""

import re

from rig.home import PROJECT

PAGES = [PROJECT / "README.md", *sorted((PROJECT / "docs").glob("*.md"))]


def test_each_test_that_the_security_page_names_exists():
    named = re.findall(r"\| `(\w+)` \|$", (PROJECT / "docs/security.md").read_text(), re.M)
    sources = "".join(file.read_text() for file in (PROJECT / "tests").glob("**/test_*.py"))

    assert len(named) > 20
    assert [name for name in named if f"def test_{name}(" not in sources] == []


def test_each_link_leads_to_a_file():
    links = [
        (page, to) for page in PAGES for to in re.findall(r"\]\(([^)#:]+)[)#]", page.read_text())
    ]

    assert [(page.name, to) for page, to in links if not (page.parent / to).exists()] == []


def test_the_readme_lists_every_page():
    readme = PAGES[0].read_text()

    assert [page.name for page in PAGES[1:] if f"docs/{page.name}" not in readme] == []
