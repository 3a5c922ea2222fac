"""Checks that the links in the project's Markdown files lead to files and headings that exist."""
import re
from urllib.parse import unquote, urlsplit

from program import ROOT, ProgramTest


def prose_of(page):
    """Returns the page's text without its fenced code blocks."""
    return re.sub(r"^ *```.*?^ *```", "", page.read_text(), flags=re.M | re.S)


def anchors_of(page):
    """Returns the anchors that GitHub gives to the page's headings."""
    return {re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-")
            for heading in re.findall(r"^#+ (.*)", prose_of(page), re.M)}


def broken_links(page):
    """Returns each relative link of the page whose file or heading is missing."""
    broken = []
    for link in re.findall(r"\]\(([^)\s]+)", re.sub(r"`[^`]*`", "", prose_of(page))):
        parts = urlsplit(link)
        if parts.scheme:
            continue
        target = page.parent / unquote(parts.path) if parts.path else page
        if not target.exists() or (parts.fragment and parts.fragment not in anchors_of(target)):
            broken.append(link)
    return broken


class Manual(ProgramTest):
    def test_every_relative_link_and_anchor_resolves(self):
        pages = [*ROOT.glob("*.md"), *(ROOT / "docs").rglob("*.md")]
        self.assertIn(ROOT / "docs/reference/commands.md", pages)
        self.assertEqual([f"{page.relative_to(ROOT)}: {link}"
                          for page in pages for link in broken_links(page)], [])

    def test_every_source_path_that_the_manual_names_exists(self):
        folders = "app|calibration|common|controller|motion|rigs|scripts|solver|tests|twin|vision"
        paths = {path for page in (ROOT / "docs").rglob("*.md")
                 for path in re.findall(rf"`((?:{folders})/[\w./-]*)`", prose_of(page))}
        self.assertIn("app/core/app.h", paths)
        self.assertEqual([path for path in sorted(paths) if not (ROOT / path).exists()], [])

    def test_the_program_has_every_message_that_troubleshooting_quotes(self):
        sources = "".join(path.read_text() for folder in ROOT.iterdir()
                          if folder.name not in ("build", "tests") and folder.is_dir()
                          for path in folder.rglob("*") if path.suffix in (".c", ".h", ".cpp"))
        said = re.sub(r'"\s*\\?\s*"', "", sources)
        before_scans = (ROOT / "docs/guides/troubleshooting.md").read_text().split("## Why was")[0]
        quoted = [words for cell in re.findall(r"^\| (`.*?) \|", before_scans, re.M)
                  for words in re.findall("`(.*?)`", cell)]
        self.assertGreater(len(quoted), 30)
        self.assertEqual([words for words in quoted if words not in said], [])

    def test_a_missing_file_picture_or_heading_is_found(self):
        page = self.folder() / "page.md"
        page.write_text("# [arm] and `slide`\n```\n# Comment\n[code](no.md)\n```\n"
                        "[a](#arm-and-slide) [b](page.md#arm-and-slide) [c](https://example.com/)\n"
                        "[d](gone.md) ![](gone.png) [e](page.md#gone) [`f`](#comment)\n")
        self.assertEqual(broken_links(page), ["gone.md", "gone.png", "page.md#gone", "#comment"])
