"""What a path says about a file. Whole words count, so `AUTHORS` is not auth."""

import re

from sayso.paths import basename
from sayso.symbols.languages import is_test

# Ground on which any change needs a person.
_FORCING = {
    "authentication": (
        *(
            "auth",
            "authn",
            "authz",
            "authentication",
            "authenticate",
            "authenticator",
            "authorization",
            "authorisation",
        ),
        *(
            "authorize",
            "oauth",
            "oidc",
            "saml",
            "sso",
            "jwt",
            "login",
            "logout",
            "signin",
            "password",
            "permission",
            "rbac",
            "acl",
        ),
    ),
    "secrets": ("secret", "credential", "keystore", "keychain"),
    "payments": ("payment", "billing", "payout", "refund", "invoice", "stripe", "paypal"),
    "migrations": ("migration", "migrate", "alembic", "flyway", "liquibase"),
}
_SENSITIVE = (
    "security",
    "crypto",
    "encryption",
    "session",
    "token",
    "admin",
    "deploy",
    "infra",
    "terraform",
    "k8s",
    "helm",
)
_PROSE = re.compile(r"(?i)\.(?:mdx?|markdown|rst|adoc|png|jpe?g|gif|svg|webp|css|scss)$")
_BY_PATH = {
    "secrets": r"\.env(?:\..+)?|.*\.(?:pem|key|p12|pfx|jks)|id_(?:rsa|ecdsa|ed25519)|\.(?:npmrc|pypirc|netrc)",
    "ci": (
        r"\.github/(?:workflows|actions)/.*|\.(?:circleci|buildkite|ci|husky|githooks|woodpecker)/.*|\.gitlab/ci/.*"
        r"|(?:action|\.gitlab-ci|\.travis|\.drone|azure-pipelines|bitbucket-pipelines|cloudbuild|\.pre-commit-config)\.ya?ml"
        r"|Jenkinsfile"
    ),
    "dependencies": (
        r"package(?:-lock)?\.json|npm-shrinkwrap\.json|pnpm-(?:lock|workspace)\.yaml|bun\.lockb?|composer\.json|deno\.jsonc?"
        r"|(?:yarn|poetry|uv|pdm|Pipfile|Cargo|Gemfile|composer|flake|mix|pubspec|Podfile|deno)\.lock"
        r"|pyproject\.toml|setup\.(?:py|cfg)|Pipfile|[\w-]*(?:requirements|constraints)(?:[\w.-]*|/[^/]+)\.(?:txt|in)"
        r"|go\.(?:mod|sum|work)|Cargo\.toml|Gemfile|[^/]+\.(?:gemspec|csproj)|pom\.xml|build\.gradle(?:\.kts)?|libs\.versions\.toml"
        r"|environment\.ya?ml|pubspec\.yaml|mix\.exs|Podfile|Package\.swift|Dockerfile[^/]*|\.gitmodules"
    ),
    "policy": r"sayso\.(?:toml|lock)|\.sayso/.*|CODEOWNERS|\.gitattributes",
    "instructions": (
        r"(?:AGENTS|CLAUDE|GEMINI)(?:\.\w+)?\.md|SKILL\.md|\.cursorrules|\.?mcp\.json|opencode\.jsonc?"
        r"|\.(?:claude|claude-plugin|agents|codex|cursor|gemini|opencode)/.*"
        r"|\.github/(?:copilot-instructions\.md|(?:instructions|skills|hooks|prompts|agents)/.*)"
    ),
}
_PATTERNS = {name: re.compile(rf"(?s)(?:^|/)(?:{pattern})\Z") for name, pattern in _BY_PATH.items()}


def forcing(path: str) -> list[str]:
    """The kinds of ground that it is on."""
    found = _words(path)
    by_word = [name for name, words in _FORCING.items() if not found.isdisjoint(words)]
    return list(dict.fromkeys([*by_word, *(name for name, pattern in _PATTERNS.items() if pattern.search(path))]))


def sensitive_word(path: str) -> str | None:
    found = _words(path)
    return next((word for words in (*_FORCING.values(), _SENSITIVE) for word in words if word in found), None)


def is_run_by(path: str, command: str) -> bool:
    """Whether editing the file changes what a declared check does."""
    words = set(re.findall(r"[\w./-]+", command))
    recipes = {"make": ("Makefile", "GNUmakefile"), "just": ("justfile",), "tox": ("tox.ini",), "nox": ("noxfile.py",)}
    is_recipe = any(basename(path) in recipes.get(word, ()) for word in words)
    return is_recipe or (
        not words.isdisjoint((path, f"./{path}")) and not re.match(r"test_|.*[._]test\.", basename(path))
    )


def _words(path: str) -> set[str]:
    """A page or a test about such ground is not on it."""
    if _PROSE.search(path) or is_test(path):
        return set()
    words = [word.lower() for word in re.findall(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+", path)]
    return {*words, *(word.removesuffix("s") for word in words), *re.findall(r"k8s", path)}
