"""What a path says about a file. Whole words count, so `AUTHORS` is not auth."""

import re
from itertools import pairwise

from sayso.base.paths import basename
from sayso.symbols.languages.table import is_test

# Ground on which any change needs a person.
_FORCING = {
    "authentication": (
        *("auth", "authn", "authz", "authentication", "authenticate", "authenticated", "authenticator"),
        *("authorization", "authorisation", "authorize", "authorizer", "permission", "rbac", "acl", "securityconfig"),
        *("oauth", "oidc", "openid", "saml", "sso", "ldap", "jwt", "mfa", "totp", "twofactor", "webauthn", "passkey"),
        *("login", "logout", "signin", "signout", "signup", "password", "passwd", "nextauth", "accesscontrol"),
    ),
    "secrets": ("secret", "credential", "keystore", "keychain", "apikey", "privatekey"),
    "payments": ("payment", "billing", "payout", "refund", "invoice", "invoicing", "stripe", "paypal", "braintree"),
    "migrations": ("migration", "migrate", "alembic", "flyway", "liquibase"),
}
_SENSITIVE = (
    *("security", "crypto", "encryption", "session", "token", "admin"),
    *("deploy", "infra", "terraform", "k8s", "helm"),
)
_PROSE = re.compile(r"(?i)\.(?:mdx?|markdown|rst|adoc|png|jpe?g|gif|svg|webp|css|scss)$")
_BY_PATH = {
    "secrets": (
        r"\.env(?![^/]*\.(?:example|sample|template|dist)\Z)(?:\.[^/]+)?|[^/]*\.(?:env|pem|key|p12|pfx|jks|tfstate)"
        r"|id_(?:rsa|ecdsa|ed25519)|\.(?:npmrc|pypirc|netrc|envrc|htpasswd)"
    ),
    "migrations": r"V\d[\d._]*__[^/]+\.sql|[^/]+\.(?:up|down)\.sql|drizzle/[^/]+\.sql|db/changelog/.*",
    "ci": (
        r"\.(?:github|gitea|forgejo)/(?:workflows|actions|scripts)/.*|\.?ci/.*(?<!\.md)|[^/]*Jenkinsfile[^/]*"
        r"|\.(?:circleci|buildkite|husky|githooks|woodpecker|gitlab-ci|azure-pipelines|teamcity|tekton|semaphore)/.*"
        r"|(?:action|[^/]*\.gitlab-ci|azure-pipelines[^/]*|bitbucket-pipelines|cloudbuild|buildspec|\.?appveyor)\.ya?ml"
        r"|\.(?:travis|drone|cirrus|woodpecker|pre-commit-config)\.ya?ml"
    ),
    "dependencies": (
        r"package(?:-lock)?\.json|npm-shrinkwrap\.json|pnpm-(?:lock|workspace)\.yaml|bun\.lockb?|composer\.json|deno\.jsonc?"
        r"|(?:yarn|poetry|uv|pdm|Pipfile|Cargo|Gemfile|composer|flake|mix|pubspec|Podfile|deno)\.lock"
        r"|pyproject\.toml|setup\.(?:py|cfg)|Pipfile|[\w-]*(?:requirements|constraints)(?:[\w.-]*|/[^/]+)\.(?:txt|in)"
        r"|go\.(?:mod|sum|work)|Cargo\.toml|Gemfile|[^/]+\.(?:gemspec|csproj)|pom\.xml|build\.gradle(?:\.kts)?|libs\.versions\.toml"
        r"|environment\.ya?ml|pubspec\.yaml|mix\.exs|Podfile|Package\.swift|Dockerfile[^/]*|\.gitmodules"
        r"|[^/]+\.(?:[Dd]ockerfile|fsproj|vbproj|cabal)|Containerfile|pixi\.(?:toml|lock)|pylock(?:\.[\w-]+)?\.toml"
        r"|settings\.gradle(?:\.kts)?|gradle\.lockfile|(?:gradle|maven)-wrapper\.properties|build\.sbt|MODULE\.bazel"
        r"|Directory\.Packages\.props|packages\.(?:config|lock\.json)|Package\.resolved|conanfile\.(?:txt|py)|vcpkg\.json"
        r"|flake\.nix|\.terraform\.lock\.hcl|\.yarnrc(?:\.yml)?|dependabot\.ya?ml|renovate\.json5?"
    ),
    "policy": r"sayso\.(?:toml|lock)|\.sayso/.*|CODEOWNERS|\.gitattributes",
    "instructions": (
        r"(?:AGENTS?|CLAUDE|GEMINI)(?:\.\w+)?\.md|SKILL\.md|\.(?:cursor|windsurf|cline)rules|\.?mcp\.json|opencode\.jsonc?"
        r"|\.(?:claude|claude-plugin|agents|codex|cursor|gemini|opencode|windsurf|clinerules|roo|junie|kiro)/.*"
        r"|\.github/(?:copilot-instructions\.md|(?:instructions|skills|hooks|prompts|agents|chatmodes)/.*)"
    ),
}
_RECIPES = {
    "make": ("makefile", "gnumakefile"),
    "just": ("justfile", ".justfile"),
    "task": ("taskfile.yml", "taskfile.yaml"),
    "rake": ("rakefile",),
    "tox": ("tox.ini", "tox.toml"),
    "nox": ("noxfile.py",),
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
    is_recipe = any(basename(path).lower() in _RECIPES.get(word, ()) for word in words)
    return is_recipe or (
        not words.isdisjoint((path, f"./{path}")) and not re.match(r"test_|.*[._]test\.", basename(path))
    )


def _words(path: str) -> set[str]:
    """A page or a test about such ground is not on it."""
    if _PROSE.search(path) or is_test(path):
        return set()
    words = [word.lower() for word in re.findall(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+", path)]
    words += [first + second for first, second in pairwise(words)]  # as in `SignIn` and `api_keys`
    return {*words, *(word.removesuffix("s") for word in words), *re.findall(r"k8s", path)}
