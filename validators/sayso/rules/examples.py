"""Helpers for writing the small projects that rules carry as examples."""

# The owner that `canonical_text` names.
OWNER_FILE = {"kb/platform.md": "---\nrole: owner\n---\n# Platform\n"}


def document_text(role: str, *front_matter: str, body: str = "") -> str:
    """Return a document with this role, any further lines of front matter, and a title."""
    lines = ["---", f"role: {role}", *front_matter, "---", "# Title", body]
    return "\n".join(lines).rstrip("\n") + "\n"


def canonical_text(topic: str, *front_matter: str, body: str = "") -> str:
    """Return a document that is canonical for `topic`."""
    return document_text("canonical", "owner: platform", f"topics: [{topic}]", *front_matter, body=body)


def built_page(
    name: str = "index.html",
    *,
    language: str = "en",
    title: str = "Shop",
    description: str = "What we sell.",
    head: str = "",
    body: str = "",
) -> dict[str, str]:
    """Return one page of a site that has been built into `site/`, as its content by its path."""
    lines = [
        f'<html lang="{language}">',
        f"<title>{title}</title>",
        f'<meta name="description" content="{description}">',
        head,
        "<h1>Shop</h1>",
        body,
    ]
    return {f"site/{name}": "".join(f"{line}\n" for line in lines if line)}
