"""A small, sound knowledge base, and ways to add to it."""


def page(title, body="Text.", /, **keys):
    head = "".join(f"{key}: {value}\n" for key, value in keys.items())
    return (f"---\n{head}---\n\n" if keys else "") + f"# {title}\n\n{body}\n"


def canonical(title, topics, body="Text.", /, **keys):
    return page(title, body, **{"role": "canonical", "owner": "platform", "topics": topics, **keys})


OWNER = {"kb/owners/platform.md": page("Platform", role="owner", contact='"#platform"')}
BASE = {
    **OWNER,
    "sayso.toml": 'kb = ["kb"]\n',
    "src/auth/login.py": "TTL = 30\n",
    "kb/0001-jwt.md": page("Sign in with JWT", "Bearer tokens sit in local storage.", role="historical"),
    "kb/0002-sessions.md": canonical(
        "Server-side sessions",
        "[auth]",
        "A cookie names a row that expires after 30 minutes.",
        supersedes="[0001-jwt.md]",
        applies_to='["src/auth/**"]',
    ),
    "kb/0003-rollout.md": canonical("Rollout", "[deploy]", "Ship to one canary first.", consumes="[auth]"),
}
CONSUMER = {
    "sayso.toml": 'kb = ["kb"]\n[sources]\nstandards = "../standards"\n',
    "kb/shop.md": page("Shop", role="owner", contact="shop@example.org"),
    "kb/release.md": canonical(
        "Release", "[release]", "Ship to one canary.", owner="shop", consumes='["standards:deploy"]'
    ),
}
