"""Every link in the manual leads somewhere, and the README leads to every page."""

import os
import re
from collections import Counter
from functools import cache
from pathlib import Path
from urllib.parse import unquote, urlsplit

import pytest
from markdown_it import MarkdownIt

ROOT = Path(__file__).resolve().parents[2]
# Only these folders are searched, so that an environment or a user's files beside them are not.
FOLDERS = ("benchmarks", "client", "docs", "host", "protocol", "scripts", "tests", "unoflip_net")
MARKDOWN = MarkdownIt("commonmark").enable("table")
PAGE_NAMED_IN_SOURCE = re.compile(r"\b(?:docs|protocol)/[\w/-]+\.md(?:#[\w-]+)?")


def project_files(pattern):
    files = list(ROOT.glob(pattern))
    for folder in FOLDERS:
        files += (ROOT / folder).rglob(pattern)
    return sorted(files)


def name_of(file):
    return file.relative_to(ROOT).as_posix()


@cache
def tokens_of(page):
    return MARKDOWN.parse(page.read_text(encoding="utf-8"))


def links_in(page):
    """The targets of a page's links and pictures, except those on the web."""
    targets = []
    for block in tokens_of(page):
        for token in block.children or []:
            if token.type == "link_open":
                targets.append(token.attrs["href"])
            elif token.type == "image":
                targets.append(token.attrs["src"])
    return [target for target in targets if not urlsplit(target).scheme]


def anchors_in(page):
    """The anchors that GitHub gives to a page's headings. It numbers those that repeat."""
    tokens, seen, anchors = tokens_of(page), Counter(), set()
    for place, token in enumerate(tokens):
        if token.type == "heading_open":
            parts = tokens[place + 1].children
            words = "".join(part.content for part in parts if part.type in ("text", "code_inline"))
            anchor = re.sub(r"[^\w -]", "", words.lower()).replace(" ", "-")
            anchors.add(f"{anchor}-{seen[anchor]}" if seen[anchor] else anchor)
            seen[anchor] += 1
    return anchors


def file_of(link, page):
    path = unquote(urlsplit(link).path)
    return Path(os.path.normpath(page.parent / path)) if path else page


def is_broken(link, page):
    file, anchor = file_of(link, page), unquote(urlsplit(link).fragment)
    if not file.exists():
        return True
    return bool(anchor) and file.suffix == ".md" and anchor not in anchors_in(file)


def reachable_from(start):
    """Every file to which a reader can click from this page."""
    reached, waiting = {start}, [start]
    while waiting:
        page = waiting.pop()
        for link in links_in(page):
            file = file_of(link, page)
            if file not in reached and file.is_file():
                reached.add(file)
                if file.suffix == ".md":
                    waiting.append(file)
    return reached


@pytest.mark.parametrize("page", project_files("*.md"), ids=name_of)
def test_every_link_leads_to_a_file_and_a_heading(page):
    assert [link for link in links_in(page) if is_broken(link, page)] == []


def test_every_page_that_the_source_names_exists():
    named = []
    for source in *project_files("*.py"), ROOT / "pyproject.toml":
        for link in PAGE_NAMED_IN_SOURCE.findall(source.read_text(encoding="utf-8")):
            named.append((name_of(source), link))
    assert named
    assert [(source, link) for source, link in named if is_broken(link, ROOT / "README.md")] == []


def test_the_readme_leads_to_every_page_and_picture():
    manual = {ROOT / "protocol" / "README.md"}
    for pattern in "*.md", "*.png", "*.gif":
        manual.update((ROOT / "docs").rglob(pattern))
    assert sorted(map(name_of, manual - reachable_from(ROOT / "README.md"))) == []


def test_the_check_finds_missing_files_pictures_and_headings(tmp_path):
    page = tmp_path / "page.md"
    lines = [
        "# The `host`'s keys",
        "## Again",
        "## Again",
        "[good](#the-hosts-keys) [good](page.md#again-1) [web](https://example.org/gone)",
        "`[code](gone.md)` ![picture](gone.png) [heading](#again-2)",
        "| table |\n|---|\n| [file](gone.md) |",
    ]
    page.write_text("\n\n".join(lines), encoding="utf-8")
    broken = [link for link in links_in(page) if is_broken(link, page)]
    assert broken == ["gone.png", "#again-2", "gone.md"]
