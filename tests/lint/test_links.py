"""Links between the manual's pages, and references to the manual in source files, name files and headings that
exist."""
import re

import pytest

from support.paths import ROOT

MANUAL_PAGES = sorted(ROOT.glob("docs/**/*.md"))
SOURCE_DIRECTORIES = "cli deploy docker examples lib mk npm schema scripts server tests wasm".split()


def read_prose(page):
    return re.sub(r"^```.*?^```", "", page.read_text(), flags=re.DOTALL | re.MULTILINE)


def list_anchors(page):
    headers = re.findall(r"^#+ (.*)", read_prose(page), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", header.lower()).replace(" ", "-") for header in headers}


def list_relative_links(page):
    """Returns (file, anchor) for each link without a URL scheme."""
    prose = re.sub(r"`[^`\n]*`", "", read_prose(page))
    links = re.findall(r"\]\((?!\w+:)([^)#\s]*)#?([^)\s]*)\)", prose)
    return [((page.parent / path).resolve() if path else page, anchor) for path, anchor in links]


@pytest.mark.parametrize("page", MANUAL_PAGES + sorted(ROOT.glob("*.md")), ids=lambda page: str(page.relative_to(ROOT)))
def test_relative_links_resolve(page):
    broken_links = [(file, anchor) for file, anchor in list_relative_links(page)
                    if not file.exists() or (anchor and anchor not in list_anchors(file))]
    assert broken_links == []


def test_index_links_every_page():
    index = ROOT / "docs/README.md"
    assert set(MANUAL_PAGES) - {index} - {file for file, _ in list_relative_links(index)} == set()


def test_source_files_name_existing_pages():
    files = [file for directory in SOURCE_DIRECTORIES for file in (ROOT / directory).rglob("*")
             if file.is_file() and file.suffix != ".pyc"]
    missing_pages = [(file, page) for file in files for page in re.findall(rb"docs/[\w/-]+\.md", file.read_bytes())
                     if not (ROOT / page.decode()).exists()]
    assert missing_pages == []
