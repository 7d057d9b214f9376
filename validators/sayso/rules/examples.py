"""Short ways to write the projects that rules carry as examples."""

OWNER = {"kb/platform.md": "---\nrole: owner\n---\n# Platform\n"}


def document(role: str, *keys: str, body: str = "") -> str:
    return "\n".join(["---", f"role: {role}", *keys, "---", "# Title", body]).rstrip("\n") + "\n"


def canonical(topic: str, *keys: str, body: str = "") -> str:
    return document("canonical", "owner: platform", f"topics: [{topic}]", *keys, body=body)


def built(
    name: str = "index.html",
    *,
    language: str = "en",
    title: str = "Shop",
    description: str = "What we sell.",
    head: str = "",
    body: str = "",
) -> dict[str, str]:
    """A page of a site that has been built into `site/`."""
    lines = [
        f'<html lang="{language}">',
        f"<title>{title}</title>",
        f'<meta name="description" content="{description}">',
    ]
    return {f"site/{name}": "\n".join(filter(None, [*lines, head, "<h1>Shop</h1>", body])) + "\n"}
