import pytest

SKILL = '---\nname: tidy\ndescription: "Tidies imports."\n---\n\n# Tidy\n'


@pytest.mark.parametrize(
    ("text", "rule", "agent"),
    [
        ("\ufeff" + SKILL, "skill/unloadable", "Codex"),
        (SKILL.encode("utf-16"), "skill/unloadable", "Gemini CLI"),
        (SKILL.replace("---", "--- ", 1), "skill/unloadable", "Gemini CLI"),
        ("\n" + SKILL, "skill/unloadable", "Gemini CLI"),
        ("# Tidy\n", "skill/unloadable", "Gemini CLI"),
        (SKILL.replace("name: tidy", "name: tidy\nname: tidy"), "skill/unloadable", "Claude Code"),
        (SKILL.replace("name: tidy", "name: team:tidy"), "skill/name", "Copilot"),
        (SKILL.replace("name: tidy\n", ""), "skill/name", "Gemini CLI"),
        (SKILL.replace("Tidies", "x" * 1024), "skill/description", "OpenCode"),
        (SKILL.replace('"Tidies imports."', "[a, b]"), "skill/description", "Codex"),
    ],
    ids=range(10),
)
def test_a_dropped_skill_is_an_error_that_names_the_agent(box, text, rule, agent):
    [found] = box.write({"skills/tidy/SKILL.md": text}).json("check", code=1)["findings"]
    assert (found["rule"], agent in found["message"]) == (rule, True)


def test_an_agents_own_keys_are_fine_in_its_own_folder(box):
    text = SKILL.replace("name:", "argument-hint: file\nname:").replace("\n", "\r\n")
    box.write(
        {".claude/skills/tidy/SKILL.md": text, ".agents/skills/tidy/SKILL.md": text, "docs/skill.md": "# Skill\n"}
    )
    assert box.findings() == [(".agents/skills/tidy/SKILL.md", 2, "skill/not-portable")]


def test_a_description_cut_at_a_hash(box):
    box.write({"tidy/SKILL.md": SKILL.replace('"Tidies imports."', "Fixes issue #12 and more")})
    assert box.findings() == [("tidy/SKILL.md", 3, "skill/not-portable")]


def test_skills_that_are_not_found(box):
    box.write(
        {
            ".agents/skills/team/tidy/SKILL.md": SKILL,
            "skills/tidy/SKILL.md": "-> ../../.agents/skills/team/tidy/SKILL.md",
        }
    )
    assert [rule for *_, rule in box.findings()] == ["skill/not-found"] * 2


def test_paths_in_instructions(box):
    lines = [
        "Notes on addresses: `src/gone.py`",
        "`src/m.py` `lib/other.py` `src/*.py` `src/foo.py` `src/m.log`",
        "Create `src/next.py`.",
    ]
    skill = SKILL + "\n`{baseDir}/x.py`, `src/users.py`\n`scripts/gone.py`\n"
    files = {"src/m.py": "x", ".gitignore": "*.log\n", "tidy/SKILL.md": skill, "tidy/scripts/run.py": "x"}
    box.write({"AGENTS.md": "\n".join(lines), **files})
    assert box.findings() == [("AGENTS.md", 1, "agent/dead-path"), ("tidy/SKILL.md", 9, "agent/dead-path")]


def test_imports_go_four_hops(box):
    box.write({"CLAUDE.md": "@1.md\n", **{f"{n}.md": f"@{n + 1}.md\n" for n in range(1, 5)}, "5.md": "@1.md\n"})
    assert box.findings() == [("4.md", 1, "agent/not-loaded")]


def test_the_length_of_a_description_leaves_out_the_spaces_around_it(box):
    box.write({"skills/tidy/SKILL.md": f'---\nname: tidy\ndescription: "  {"x" * 1025}  "\n---\n'})
    [finding] = box.json("check")["findings"]
    assert "has 1,025 characters" in finding["message"]
