"""Judging, offline, the URLs that lead into this repository's default branch or into its own site."""

import re
from typing import NamedTuple
from urllib.parse import quote, unquote

from sayso.base.paths import child, is_markdown, is_within, relative
from sayso.documents.stale.inquiry import Inquiry, joined
from sayso.documents.stale.records import Cited, Fate
from sayso.git import GitError, commits
from sayso.git.commits import Checkout
from sayso.renderers.mkdocs.config import MkDocsConfig
from sayso.renderers.mkdocs.urls import Urls

_REMOTE = re.compile(r"(?:\w+://)?(?:[^/@]+@)?(?P<host>[\w-]+(?:\.[\w-]+)+)(?::\d+)?[:/](?P<name>.+?)(?:\.git)?/?")
_VIEWS = r"(?:-/)?(?:blob|tree|raw|edit|blame|src/branch|raw/branch|src)"
_PLACEHOLDER = re.compile(r"[{}$*…]|\.\.\.|path/to|\b[A-Z]{4,}_[A-Z]+$")
_CURRENT_VERSION = re.compile(r"(?:[a-z]{2}/)?(?:latest|stable|dev)(?:/|$)")
_OTHER_VERSION_OR_LANGUAGE = re.compile(r"(?:v?\d[\w.]*|[a-z]{2}(?:-\w{2,4})?)(?:/|$)")
_REDIRECT_FILES = ("_redirects", "vercel.json", "netlify.toml", ".htaccess")
_PLUGINS_THAT_ADD_NO_PAGES = re.compile(r"search|redirects|sayso|mkdocstrings|autorefs|minify|git-|social|glightbox")


class _Missing(NamedTuple):
    """One of our own addresses that leads to nothing."""

    cited: Cited
    prefix: str  # the part of the URL that stays when the file moves
    files: list[str]  # what would be served there, likeliest first
    site: MkDocsConfig | None = None


def judge_addresses(inquiry: Inquiry, citations: list[Cited]) -> None:
    """Report our own addresses that lead to nothing."""
    in_repository = _repository_pattern(inquiry.history.checkout)
    configs = [renderer.config for renderer in inquiry.project.renderers]
    sites = [config for config in configs if isinstance(config, MkDocsConfig) and config.base_path]
    missing = []
    for cited in citations:
        url = re.split(r"[?#]", cited.citation.name)[0]
        if _PLACEHOLDER.search(url):
            continue
        match = in_repository.match(url) if in_repository else None
        if match:
            missing += _in_repository(inquiry, cited, match[0], url)
        for site in sites:
            missing += _on_site(inquiry, cited, site, url)

    excused = inquiry.made_or_left_out(sorted({file for address in missing for file in address.files}))
    for address in missing:
        if excused.isdisjoint(address.files):
            _judge_missing(inquiry, address)


def _repository_pattern(checkout: Checkout) -> re.Pattern[str] | None:
    """Return a pattern for the start of a URL into the default branch, on the host of `origin` or `upstream`."""
    starts = []
    for remote, url in checkout.remote_urls.items():
        match = _REMOTE.fullmatch(url)
        if not match or (remote not in ("origin", "upstream") and len(checkout.remote_urls) > 1):
            continue
        branch = rf"(?:refs/heads/)?(?:{'|'.join(map(re.escape, _default_branches(checkout, remote)))})/"
        name = re.escape(match["name"])
        starts.append(rf"(?i:(?:www\.)?{re.escape(match['host'])}/{name})/{_VIEWS}/{branch}")
        if match["host"] == "github.com":
            starts.append(rf"(?i:raw\.githubusercontent\.com/{name})/{branch}")
    return re.compile(rf"https?://(?:{'|'.join(starts)})") if starts else None


def _default_branches(checkout: Checkout, remote: str) -> list[str]:
    """Return the names that lead to the default branch. Hosts send `master` there once that branch is renamed."""
    default = checkout.branches.get(f"{remote}/HEAD")
    if not default:
        known = [name for name in ("main", "master", "trunk") if f"{remote}/{name}" in checkout.branches]
        default = known[0] if known else "main"
    if f"{remote}/master" in checkout.branches:
        return ["HEAD", default]
    return ["HEAD", default, "master"]


def _in_repository(inquiry: Inquiry, cited: Cited, prefix: str, url: str) -> list[_Missing]:
    path = joined("", unquote(url.removeprefix(prefix)).replace("\\_", "_"))
    if path is None or "\0" in path:
        return []
    if inquiry.present.has(path):
        _count_as_judged(inquiry, cited)
        return []
    return [_Missing(cited=cited, prefix=prefix, files=[path])]


def _on_site(inquiry: Inquiry, cited: Cited, site: MkDocsConfig, url: str) -> list[_Missing]:
    tree = inquiry.project.tree
    _, _, home = site.text("site_url").rstrip("/").partition("://")
    _, _, address = url.partition("://")
    if not is_within(address, home):
        return []
    urls = Urls(tree, site)
    route = address.removeprefix(home).lstrip("/")
    version = _CURRENT_VERSION.match(route)
    if version and not tree.is_folder(child(site.docs, version[0].rstrip("/"))):
        route = route[version.end() :]
    prefix = url.removesuffix(route)
    if "\0" in unquote(route) or ".." in unquote(route).split("/"):
        return []
    route = unquote(route).strip("/")
    stem = route.removesuffix("index.html").removesuffix(".html").removesuffix("index.md").rstrip("/")
    names = [f"{stem}.md", child(stem, "index.md"), child(stem, "README.md")]
    inquiry.present.note_probes(child(site.docs, name) for name in (route, *names))
    for blog in urls.blogs:
        # A post's front matter says where it is served and whether it is, and any address may be redirected to it.
        inquiry.present.consulted.update(filter(tree.is_file, blog.post_files))
    if urls.file_at(route) or (is_markdown(route) and any(tree.is_file(child(site.docs, name)) for name in names)):
        _count_as_judged(inquiry, cited)
        return []
    if not route or urls.why_unchecked(route, route, None):
        return []
    if "." in stem.rpartition("/")[2]:
        names.insert(0, route)
    files = [tree.to_top(child(site.docs, name)) for name in names]
    if any(map(inquiry.present.has, files)):
        return []
    return [_Missing(cited=cited, prefix=prefix, files=files, site=site)]


def _judge_missing(inquiry: Inquiry, address: _Missing) -> None:
    cited = address.cited
    if address.site and _may_be_redirected(inquiry, address):
        return
    former = [file for file in address.files if inquiry.departures.files_of(file)]
    if former:
        fate = _with_new_url(inquiry, inquiry.departures.fate(former[0]), address)
    elif _is_surely_dead(inquiry, address):
        fate = Fate(file=address.files[0])
    else:
        return
    _count_as_judged(inquiry, cited)
    inquiry.report(cited, fate)


def _may_be_redirected(inquiry: Inquiry, address: _Missing) -> bool:
    """Return whether the host's own list of redirects names the address."""
    route = re.split(r"[?#]", address.cited.citation.name.removeprefix(address.prefix))[0].strip("/")
    files = [file for name in _REDIRECT_FILES for file in inquiry.present.by_name.get(name, ())]
    return any(route.encode(errors="replace") in inquiry.present.read(file) for file in files)


def _is_surely_dead(inquiry: Inquiry, address: _Missing) -> bool:
    """Return whether an address that history does not explain cannot lead to anything either."""
    site = address.site
    if address.cited.citation.qualifier != "link":
        return False  # outside a link, it may be an example
    if site:
        route = address.cited.citation.name.removeprefix(address.prefix)
        adds_pages = site.has_hooks or not all(map(_PLUGINS_THAT_ADD_NO_PAGES.match, site.plugins))
        is_page = address.files[0].endswith(".md")
        is_elsewhere = _OTHER_VERSION_OR_LANGUAGE.match(route) or ("sayso" in site.plugins)
        return is_page and not adds_pages and not is_elsewhere
    # This checkout may be behind the default branch.
    history = inquiry.history
    for name, commit in history.checkout.branches.items():
        if not name.endswith("/HEAD") and commit != history.checkout.head:
            try:
                files = commits.files_at(history.top, commit)
            except GitError:
                history.has_failed = True
                return False
            if any(is_within(file, address.files[0]) for file in files):
                return False
    return True


def _with_new_url(inquiry: Inquiry, fate: Fate, address: _Missing) -> Fate:
    if not fate.successor:
        return fate
    route = fate.successor
    if address.site:
        tree = inquiry.project.tree
        file = tree.from_top(fate.successor)
        if relative(file, address.site.docs).startswith("../") or not address.site.publishes(file):
            return fate._replace(is_certain=False)
        route = Urls(tree, address.site).of(file)
    ending = re.search(r"[?#].*|$", address.cited.citation.name)
    assert ending
    return fate._replace(successor=address.prefix + quote(route, errors="surrogateescape") + ending[0])


def _count_as_judged(inquiry: Inquiry, cited: Cited) -> None:
    """Take a link out of the count of external ones. One with an anchor stays, since that is not judged."""
    if cited.citation.qualifier == "link" and "#" not in cited.citation.name:
        inquiry.judged_links[inquiry.project.tree.from_top(cited.document)] += 1
