"""The ways in which an author might write an address or an anchor. Each is right for some generator, or nearly."""

import posixpath
import re
import unicodedata
from random import Random
from urllib.parse import quote

INDEX_NAMES = ("index", "_index", "readme")
ENDINGS = (".md", ".html", "", "/")


def without_markup(heading: str) -> str:
    """Return the text that a reader sees of a heading."""
    text = re.sub(r"\s*\{\s*#[^}]*\}$", "", heading)
    text = re.sub(r"\b_([^_]+)_\b", r"\1", text)
    return text.replace("`", "").replace("*", "").replace("&amp;", "&")


def without_accents(text: str) -> str:
    return "".join(letter for letter in unicodedata.normalize("NFKD", text) if not unicodedata.combining(letter))


def github_slug(text: str) -> str:
    return re.sub(r"[^\w\- ]", "", text.lower()).replace(" ", "-")


def python_markdown_slug(text: str) -> str:
    kept = re.sub(r"[^\w\- ]", "", without_accents(text), flags=re.ASCII)
    return re.sub(r"[- ]+", "-", kept.strip().lower())


def vitepress_slug(text: str) -> str:
    slug = re.sub(r"[\W_]+", "-", without_accents(text).lower()).strip("-")
    return re.sub(r"^(?=\d)", "_", slug)


def docutils_slug(text: str) -> str:
    slug = re.sub(r"[^a-z0-9]+", "-", without_accents(text).lower())
    return slug.lstrip("-0123456789").rstrip("-")


def slug_with_capitals(text: str) -> str:
    return re.sub(r"[^\w\- ]", "", text).replace(" ", "-")


# Most generators follow GitHub, so that style is drawn most often.
SLUG_STYLES = (*[github_slug] * 3, python_markdown_slug, vitepress_slug, docutils_slug, slug_with_capitals)


def spell_anchor(random: Random, heading: str) -> str:
    """Return a fragment, without its `#`, that is meant for a heading or for a repeat of it."""
    explicit_id = re.search(r"\{\s*#([^}\s]+)\s*\}$", heading)
    if explicit_id and random.random() < 0.5:
        return explicit_id[1]
    slug = random.choice(SLUG_STYLES)(without_markup(heading)) or "section"
    if random.random() < 0.2:
        slug += random.choice(["-1", "-1", "_1", "-2"])
    if random.random() < 0.3:
        return quote(slug)
    return slug


def spell_name(random: Random, name: str) -> str:
    """Return a path without ending as it is, or as some generator turns it into a route."""
    slugged = "/".join(github_slug(part) for part in name.split("/"))
    return random.choice([name, name, name, name.lower().replace(" ", "-"), slugged])


def spell_address(random: Random, source: str, target: str) -> str:
    """Return an address by which the page `source` might name the page `target`. Both are paths from the site's top."""
    name, own_ending = posixpath.splitext(target)
    name = spell_name(random, name)
    ending = random.choice(ENDINGS).replace(".md", own_ending)
    folder, stem = posixpath.split(name)
    if stem.lower() in INDEX_NAMES:
        as_index = (posixpath.join(folder, "index"), ending)
        name, ending = random.choice([(name, ending), as_index, (folder, "/"), (folder, "")])
    return spell_path(random, source, name, ending)


def spell_path(random: Random, source: str, name: str, ending: str = "") -> str:
    """Return a path from the site's top, from the folder of `source`, or from `source` served as a folder."""
    start = random.choice(["top", "top", "folder", "folder", "folder", "page"])
    if start == "top":
        return quote(f"/{name}{ending}".replace("//", "/"))
    origin = posixpath.dirname(source)
    if start == "page":
        origin = posixpath.splitext(source)[0]
    if ending.startswith("."):
        name, ending = name + ending, ""
    path = posixpath.relpath(f"/{name}", f"/{origin}")
    if not path.startswith(".") and random.random() < 0.4:
        path = f"./{path}"
    return quote(path + ending)
