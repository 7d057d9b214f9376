"""Short ways to write the projects that rules carry as examples."""

OWNER = {"kb/platform.md": "---\nrole: owner\n---\n# Platform\n"}


def document(role: str, *keys: str, body: str = "") -> str:
    return "\n".join(["---", f"role: {role}", *keys, "---", "# Title", body]).rstrip("\n") + "\n"


def canonical(topic: str, *keys: str, body: str = "") -> str:
    return document("canonical", "owner: platform", f"topics: [{topic}]", *keys, body=body)
