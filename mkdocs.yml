site_name: Sayso
site_description: Which document has the say-so? Roles, routing and validators for repositories shared with coding agents.
site_url: !ENV SITE_URL
docs_dir: kb
exclude_docs: /images/

theme:
  name: material
  font: false
  icon:
    logo: material/gavel
  features: [content.code.copy, navigation.footer, navigation.prune, navigation.sections]
  palette:
    - media: "(prefers-color-scheme: light)"
      scheme: default
      primary: black
      toggle: {icon: material/weather-night, name: Use the dark theme}
    - media: "(prefers-color-scheme: dark)"
      scheme: slate
      primary: black
      toggle: {icon: material/weather-sunny, name: Use the light theme}

markdown_extensions:
  - pymdownx.superfences
  - toc: {permalink: true}

plugins:
  - search
  - sayso:
      publish: [skills]

validation:
  anchors: warn
  omitted_files: warn

nav:
  - index.md
  - tutorial.md
  - Every day: [routing.md, checking.md, stale-names.md, roles.md, evidence.md, proving.md]
  - Keeping the documents: [conventions.md, editing.md, specs.md, consistency.md]
  - Changing code: [plans-and-reports.md, baselines.md, baseline-behaviour.md, consolidating.md]
  - Approving changes: [risk.md, forced-review.md, review-page.md, reviewing.md, gate.md, gate-on-github.md, provenance.md]
  - Publishing: [site.md, site-pages.md, preflight.md]
  - Setting up agents: [agents.md, hooks.md, guard.md]
  - Agents at work: [running.md, sandbox.md, keys.md, team.md]
  - Skills:
      - Knowledge routing:
          - skills/knowledge-routing/index.md
          - skills/knowledge-routing/references/doubtful-answers.md
          - skills/knowledge-routing/references/writing-back.md
      - skills/consistency/index.md
      - skills/planning/index.md
      - Sanity check:
          - skills/sanity-check/index.md
          - skills/sanity-check/references/ordering.md
          - skills/sanity-check/references/retries.md
          - skills/sanity-check/references/cancellation.md
          - skills/sanity-check/references/partial-writes.md
          - skills/sanity-check/references/stored-formats.md
          - skills/sanity-check/references/caches.md
          - skills/sanity-check/references/clocks.md
      - Refactoring:
          - skills/refactor-baseline/index.md
          - skills/refactor-baseline/references/errors.md
          - skills/refactor-baseline/references/lifecycle.md
          - skills/refactor-baseline/references/stored-formats.md
          - skills/refactor-baseline/references/ownership.md
          - skills/refactor-baseline/references/completion-review.md
      - skills/repo-restructure/index.md
      - Main consolidation:
          - skills/main-consolidation/index.md
          - skills/main-consolidation/references/classifying.md
          - skills/main-consolidation/references/integrating.md
          - skills/main-consolidation/references/finishing.md
      - skills/teamwork/index.md
      - Change review: [skills/change-review/index.md, skills/change-review/references/findings.md]
      - skills/design-review/index.md
      - skills/seo/index.md
      - skills/publication/index.md
  - Reference:
      - glossary.md
      - configuration.md
      - command-line.md
      - cache.md
      - reference/commands.md
      - reference/rules.md
      - renderers.md
      - generators.md
      - public-surface.md
      - python-api.md
      - figures.md
  - Project:
      - architecture.md
      - extending.md
      - decisions/0001-three-answers.md
      - decisions/0002-compatibility.md
      - owners/maintainers.md
