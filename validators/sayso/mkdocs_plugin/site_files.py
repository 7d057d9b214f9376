"""The files that MkDocs does not find or write by itself."""

from collections.abc import Collection, Mapping
from pathlib import Path

from mkdocs.config.defaults import MkDocsConfig
from mkdocs.structure.files import File, Files, InclusionLevel

from sayso.publish.site.content import fixed_files
from sayso.publish.site.late_marks import marks_file
from sayso.publish.site.layout import UNPUBLISHED_PAGE, Layout
from sayso.publish.site.llms_txt import LLMS_TXT, llms_txt
from sayso.publish.site.pages import SitePage


def add_files(files: Files, layout: Layout, pages: Mapping[str, SitePage], config: MkDocsConfig) -> None:
    """Add the files that Sayso generates, and those that it publishes from outside `docs_dir`."""
    paths = {place: path for path, place in layout.places.items()}
    generated = {place: page.text() for place, page in pages.items() if place not in paths}
    generated.update(fixed_files())
    generated.update(marks_file(layout))
    for place, text in generated.items():
        if place not in paths and not files.get_file_from_path(place):
            inclusion = InclusionLevel.NOT_IN_NAV if place == UNPUBLISHED_PAGE else InclusionLevel.UNDEFINED
            files.append(File.generated(config, place, content=text, inclusion=inclusion))

    for place, path in paths.items():
        if not files.get_file_from_path(place) and not Path(config.docs_dir, place).exists():
            files.append(File.generated(config, place, abs_src_path=layout.project.tree.location(path)))


def write_markdown(files: Files, pages: Mapping[str, SitePage], skipped: Collection[str], config: MkDocsConfig) -> None:
    """Write the Markdown of each page that was built into the site, where language models read it."""
    for file in files.documentation_pages():
        place = file.src_uri
        if place in pages and place not in skipped:
            _write(place, pages[place].without_pictures().text(), config)


def write_llms_txt(files: Files, layout: Layout, config: MkDocsConfig) -> None:
    """Write the list of the current documents that were built, unless the site has a list of its own."""
    if files.get_file_from_path(LLMS_TXT):
        return
    built = {file.src_uri for file in files.documentation_pages()}
    layout.pages = [path for path in layout.pages if layout.places[path] in built]
    text = llms_txt(layout, config.site_name, summary=config.site_description or "", base_url=config.site_url or "")
    _write(LLMS_TXT, text, config)


def _write(place: str, text: str, config: MkDocsConfig) -> None:
    file = Path(config.site_dir, place)
    file.parent.mkdir(parents=True, exist_ok=True)
    file.write_bytes(text.encode(errors="replace"))
