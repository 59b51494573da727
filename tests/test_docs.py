"""The manual names only what exists."""

import re

from rig.home import PROJECT

PAGES = [PROJECT / "README.md", *sorted((PROJECT / "docs").glob("*.md"))]
BESIDE = [PROJECT / name for name in ("CHANGELOG.md", "CONTRIBUTING.md", "SECURITY.md")]


def test_each_test_that_the_security_page_names_exists():
    named = re.findall(r"\| `(\w+)` \|$", (PROJECT / "docs/security.md").read_text(), re.M)
    sources = "".join(file.read_text() for file in (PROJECT / "tests").glob("**/test_*.py"))

    assert len(named) > 20
    assert [name for name in named if f"def test_{name}(" not in sources] == []


def anchors(page):
    headings = re.findall(r"^#+ (.*)", page.read_text(), re.M)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def test_each_link_leads_to_a_file_and_a_heading_that_exist():
    broken = []
    for page in PAGES + BESIDE:
        for path, anchor in re.findall(r"\]\(([^)#:]*)(?:#([^)]+))?\)", page.read_text()):
            target = page.parent / path if path else page
            if not target.exists() or (anchor and anchor not in anchors(target)):
                broken.append((page.name, path, anchor))

    assert broken == []


def test_each_source_file_that_a_page_names_exists():
    pattern = r"`((?:crates|src-tauri|ui|tests|scripts|packaging|\.github)/[a-z0-9_./-]+)`"
    named = {
        (page.name, it) for page in PAGES + BESIDE for it in re.findall(pattern, page.read_text())
    }

    assert len(named) > 20
    assert [(page, path) for page, path in named if not (PROJECT / path).exists()] == []


def test_the_readme_lists_every_page():
    readme = PAGES[0].read_text()

    assert [page.name for page in PAGES[1:] if f"docs/{page.name}" not in readme] == []
