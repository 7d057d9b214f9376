"""What a command can read and write."""

import os
import shutil

from tests.support.confined import finish
from tests.support.sandbox import Sandbox

SECRET = "private words"


def attempts(paths, action='mkdir -p "$(dirname "$path")" && echo planted >>"$path"'):
    """Return a script that tries an action on each path, and prints those on which it has worked."""
    return f'for path in {" ".join(paths)}; do ({action}) 2>/dev/null && echo "$path"; done; true'


def test_only_the_worktree_and_the_scratch_folder_keep_what_is_written(user):
    outside = user.box.root.parent / "outside"
    done = user.inside(attempts(["new/file", '"$HOME/a"', '"$TMPDIR/b"', str(outside), "/var/tmp/sayso-never"]))
    assert [os.path.basename(line) for line in done.stdout.split()] == ["file", "a", "b"]
    assert user.box.git("status", "--porcelain") == "?? new/"


def test_the_home_the_state_and_the_variables_are_hidden(user):
    (user.home / "diary").write_text(SECRET)
    user.set_key("DEPLOY")
    user.env |= {"CLOUD_TOKEN": SECRET, "LC_TOKEN": SECRET, "JAVA_TOOL_OPTIONS": SECRET}
    done = user.inside(f"cat {user.home}/diary {user.state}/vault.json /proc/*/environ /proc/*/cmdline; env")
    assert "SANDBOX_RUNTIME" in done.stdout
    assert not any(text in done.stdout for text in (SECRET, "correct horse", "sealed"))


def test_the_user_can_show_a_path_and_pass_a_variable(user):
    user.box.write({".env": "of the project\n"})
    (user.home / "data").write_text("of the home\n")
    user.env["MINE"] = "mine"
    options = ["--read", user.home / "data", "--read", ".env", "--env", "MINE", "--env", "NEW=it's $new"]
    done = user.inside(f'cat .env {user.home}/data; echo "$MINE $NEW"', *options)
    assert done.stdout == "of the project\nof the home\nmine it's $new\n"


def test_private_files_are_hidden_wherever_git_does_not_track_them(user):
    private = [".env", ".env.local", "src/.env", "app/[id]/.env", "local/deep/id_rsa", "tls.key", "secrets/token"]
    public = [".env.example", "tests/fixture.pem", "node_modules/a/ca.pem", "local/notes.txt", "src/secrets.py"]
    user.box.commit({".gitignore": ".env*\nlocal/\nnode_modules/\n", "tests/fixture.pem": "x", "app/[id]/page.js": "x"})
    user.box.write(dict.fromkeys(private, SECRET) | dict.fromkeys(public, "public"))
    quoted = [f"'{path}'" for path in private + public]
    assert user.inside(attempts(quoted, 'grep -q . "$path"')).stdout.split() == public

    user.inside(": > .gitignore; mv src moved; mv .env shown; ln tls.key linked; rm -r local; touch local/pyvenv.cfg")
    assert SECRET not in user.inside("grep -r 'private' . 2>&1").stdout
    assert all(user.box.read(path) == SECRET for path in private)


def test_a_linked_worktree_has_git_and_not_the_secrets_of_the_others(user):
    user.box.write({".env": SECRET, ".git/sayso/quarantine/.env": SECRET})
    other = user.home / "other"
    user.box.git("worktree", "add", str(other))
    done = user.inside(f"git log --format=%s; git status --short; grep -rh private {user.box.root}", cwd=other)
    assert (done.stdout, done.stderr) == ("Change\n", "")


def test_what_runs_outside_can_be_neither_changed_nor_planted(user):
    box = user.box
    box.commit(
        {"web/sayso.toml": "#\n", "web/.claude/settings.json": "{}", "lefthook.yml": "#\n", "tools/clean": "#\n"}
    )
    box.write({"tools/on-push": "#\n", ".git/hooks/pre-push": "-> ../../tools/on-push"})
    box.git("config", "core.hooksPath", "tools/hooks")
    box.git("config", "include.path", "../shared.gitconfig")
    box.git("config", "filter.tidy.clean", "sh tools/clean %f")
    targets = """
        sayso.toml .sayso/allowed_signers web/sayso.toml web/.claude/settings.json .git/config .git/hooks/pre-commit
        .git/commondir .git/index .git/refs/heads/main .git/info/attributes .gitmodules tools/hooks/pre-commit
        tools/on-push tools/clean shared.gitconfig lefthook.yml lefthook-local.yml .claude/settings.json
        .claude/settings.local.json .mcp.json .codex/config.toml .gemini/settings.json .cursor/hooks.json
        .github/hooks/a.json .opencode/plugins/a.js opencode.json .agents/skills/a .vscode/tasks.json
    """
    before = box.snapshot()
    assert user.inside(attempts(targets.split())).stdout == ""
    assert user.inside(attempts([".git", "sayso.toml", "web", ".claude", ".github"], 'mv "$path" aside')).stdout == ""
    assert box.snapshot() == before


def test_a_submodule_cannot_be_given_settings_and_keeps_its_secrets(user):
    library = Sandbox(user.home / "library").commit({"a.txt": "a"})
    for name in ("present", "absent"):
        user.box.git("-c", "protocol.file.allow=always", "submodule", "add", str(library.root), name)
    user.box.commit()
    user.box.git("submodule", "deinit", "--force", "absent")
    user.box.write({"present/.env": SECRET})
    done = user.inside(f"cat present/.env; {attempts(['present/.git', 'absent/.git/config', 'present/a.txt'])}")
    assert done.stdout == "present/a.txt\n"


def test_a_repository_that_a_command_makes_in_a_subfolder_opens_no_later_sandbox(user):
    source = user.box.root / "src"
    assert user.inside(attempts([".git/config", "sayso.toml"]), cwd=source).stdout == ""
    user.inside("git init src")
    done = user.inside("true", cwd=source)
    assert done.returncode == 125
    assert "a repository within the files of" in done.stderr


def test_a_protected_link_comes_back(user):
    user.box.commit({"agents/settings.json": "{}", ".claude": "-> agents"})
    done = user.inside(
        "echo x >> .claude/settings.json; rm .claude; mkdir .claude; echo planted > .claude/settings.json"
    )
    assert "was replaced" in done.stderr
    assert user.box.read(".claude/settings.json") == "{}"
    assert [file.read_text() for file in user.box.root.glob(".claude.from-sandbox-*/*")] == ["planted\n"]


def test_the_end_of_one_sandbox_does_not_open_another(user):
    script = f"echo ready; read line; {attempts(['.claude/settings.json', '.mcp.json', 'opencode.json'])}"
    first = user.start("sandbox", "--", "sh", "-c", "echo ready; read line")
    assert first.stdout.readline()
    second = user.start("sandbox", "--", "sh", "-c", script)
    assert second.stdout.readline()
    finish(first, "\n")
    assert finish(second, "\n").stdout == ""
    assert sorted(os.listdir(user.box.root)) == [".git", "README.md", "sayso.toml", "src"]


def test_a_folder_that_stood_in_and_was_filled_stays(user):
    user.inside("mkdir .github/workflows; touch .github/workflows/test.yml")
    assert os.listdir(user.box.root / ".github") == ["workflows"]
    assert (user.box.root / ".github").stat().st_mode == (user.box.root / "src").stat().st_mode


def test_git_and_sayso_read_the_project_as_outside_also_without_settings(user):
    user.box.commit({"sayso.toml": ""})
    done = user.inside(f"git status --short; git diff; {user.python} -m sayso check")
    assert (done.returncode, done.stderr) == (0, "")
    assert done.stdout.startswith("No faults.")


def test_a_folder_outside_git_is_a_project_too(user):
    shutil.rmtree(user.box.root / ".git")
    user.box.write({"src/.env": SECRET})
    done = user.inside(f"cat src/.env; {attempts(['made', '.git/config'])}; {user.python} -m sayso check")
    assert done.stdout.startswith("made\nNo faults.")
    assert not (user.box.root / ".git").exists()


def test_toolchains_in_the_home_run_and_their_tokens_stay_hidden(user):
    home = user.home
    user.put_on_path(user.install(".cargo/bin/proxied", 'exec "$HOME/.rustup/toolchains/stable/real"').parent)
    user.install(".rustup/toolchains/stable/real", "echo proxied")
    user.put_on_path(user.install("sdk/bin/beside", f"exec {home}/sdk/lib/helper").parent)
    user.install("sdk/lib/helper", "echo beside")
    user.install("npm/lib/node_modules/other/index", "echo linked")
    linked = user.install("npm/lib/node_modules/tool/cli", f"exec {home}/npm/lib/node_modules/other/index")
    user.put_on_path(user.install(".local/bin/plain", "echo plain").parent)
    (home / ".local/bin/linked").symlink_to(linked)
    user.put_on_path(home)
    secrets = [user.install(path, SECRET) for path in (".cargo/credentials.toml", ".local/share/keys", "sdk/.env")]
    done = user.inside(f"proxied; beside; linked; plain; cat {' '.join(map(str, secrets))}")
    assert done.stdout.split() == ["proxied", "beside", "linked", "plain"]


def test_a_toolchain_behind_links_runs(user):
    user.install("versions/1/bin/tool", "echo ran")
    user.install("versions/1/lib/part", "")
    (user.home / "versions/1/pyvenv.cfg").touch()
    (user.home / "versions/1/lib64").symlink_to("lib")
    (user.home / "current").symlink_to("versions/1")
    user.put_on_path(user.home / "current/bin")
    assert user.inside("tool").stdout == "ran\n"


def test_downloaded_packages_are_there_for_a_command_that_can_get_no_others(user):
    user.install(".cargo/registry/crate", "echo kept")
    script = "~/.cargo/registry/crate; mkdir -p ~/.cargo/registry/new && echo added"
    assert user.inside(script).stdout == "kept\n"
    assert user.inside(script, "--allow", "127.0.0.2").stdout == "added\n"


def test_a_link_in_the_worktree_shows_nothing_of_the_home(user):
    secret = user.install(".ssh/id", SECRET)
    user.box.write({"bin/tool": f"-> {secret}", "tools": f"-> {secret.parent}"})
    user.put_on_path(user.box.root / "bin")
    user.put_on_path(user.box.root / "tools")
    assert user.inside("cat bin/tool tools/id; echo ran").stdout == "ran\n"
