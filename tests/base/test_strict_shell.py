import os

import pytest

from sayso.base import run_command
from sayso.base.errors import CannotTell
from sayso.base.shell import strict
from tests.support.sandbox import program

# A plain shell passes each of these.
HIDDEN_FAILURES = [
    "false\ntrue",
    "false; true",
    "false | tee log",
    "true | false | cat",
    "false |\n  cat # why",
    "false 2>&1 | tail -n 5 && echo fine",
    "false | tee log || exit 1",
    "if false | tee log; then :; else exit 1; fi",
    "sh -c 'seq 200000; exit 1' | head -n 1",
    "sh -c 'seq 200000; exit 1' | grep -q 1",
    "(false; true)",
    "(false; true) | cat",
    "{ false; true; } >log",
    "true && (false; true)",
    "echo $(false)",
    'echo "a $(echo "$(false)") b"',
    "echo `false`",
    "echo ${unset_name:-$(false)}",
    "export A=$(false)",
    "A=$(false) true",
    "A=$(false; true)",
    "exec echo $(false)",
    'test -z "$(no-such-formatter -l .)"',
    'test -z "$(false | grep -v vendor)" || exit 1',
    'test -z "$(grep x no-such-file)"',
    "for a in $(false); do :; done",
    "false && true\ntrue",
    "false &&\n  true # why\ntrue",
    "cd nowhere && true; true",
    "test -f a && test -f b\ntrue",
    "false && exit 0\ntrue",
    "! true\ntrue",
    "! echo a | grep -q a\ntrue",
    "for a in false true; do $a; done",
    "for a in false true; do $a && :; done",
    "for a in 1; do false; done | cat",
    "echo a | while read a; do false; true; done",
    "if true; then false && true; true; fi",
    "case a in (b|a) false | cat ;; *) : ;; esac",
    "f() { false; true; }; f",
    "f() {\n  false | cat\n}\nf",
    "cat <<E | false | cat\nit's\nE",
    "cat <<-'E'\n\t) a && b\n\tE\nfalse && true\ntrue",
    "false; echo exit code $?",
    "false; code=$?; echo $code",
    "false & true & wait",
    "false & a=$!; true & wait $a $!",
    "false & true",
    "(sleep 0.1; false) &",
    "sh -c 'kill -9 $$' | cat",
    "sh -c 'kill -9 $$'; true",
    "(false; true) && echo fine",
    "{ false; true; } || exit 1",
    "(false; true) | cat && true",
    "for a in false true; do $a; done || { echo why; false; }",
    "A=$(false; true) && true",
    "bash -c 'false; true'",
    'cd . && sh -c "false | cat"',
    "echo `false | cat`",
    "if ! false | tee log; then exit 1; fi",
    "if false | tail -n 1; then :; else exit 1; fi",
    'if [ -n "$(no-such-formatter -l .)" ]; then echo why; exit 1; fi',
    '[ -n "$(false)" ] && exit 1; true',
    "! grep -r TODO no-such-folder",
    "if no-such-linter | grep error; then exit 1; fi",
    "found=$(grep x no-such-file); true",
    "found=$(false | grep x); true",
    "(sleep 1.5; test a = b) & true",
    "$UNSET_RUNNER",
    "# only a comment",
]
SOUND_SCRIPTS = [
    "false || true\ntrue",
    "false | cat || true\ntrue",
    "{ false || true; } | cat",
    "false && true || true\ntrue",
    "echo $(false) || true",
    "A=$(false) || A=b; test $A = b",
    "! grep -q a /dev/null\ntrue",
    "! false | grep a",
    "if false; then false; elif false && true; then false; else true; fi; true",
    "if (echo error; false) | grep -q error; then true; else false; fi",
    "while false; do :; done; until true; do :; done",
    "yes | head -n 1",
    "yes | tr y n | head -n 1 | cat",
    "seq 300000 | grep -q 1",
    "while :; do echo y; done | head -n 1",
    "[ -f nothing ] && . ./nothing\ntrue",
    "command -v no-such-tool >/dev/null && no-such-tool\ntrue",
    "grep -q a /dev/null && { echo found; exit 1; }\ntrue",
    "for a in false true; do $a && break; done; true",
    'test -z "$(grep a /dev/null)"',
    'test "$(grep a /dev/null | wc -l)" -eq 0',
    'test -z "$(echo a | grep b)"',
    'echo "$(command -v no-such-tool)" $([ -f a ] && echo b)',
    "false; test $? -eq 1",
    "false\nif [ $? -ne 1 ]; then exit 1; fi",
    'false; code=$?; echo done; [ "$code" = 1 ]',
    "set +e; false; false | cat; echo $(false); set -e; true",
    'echo $UNSET_FLAGS; [ -z "$UNSET_FLAGS" ]',
    "cd $(echo /); test $PWD = /",
    "set -- $(echo a b); test $2 = b",
    'test $((1 + (2 * $(echo 3)))) = 7; echo \'a | b; $(false)\' "&& \\" " a#b \\\n c',
    "test \"$(cat <<E\na | b\nE\n)\" = 'a | b'",
    'found=$(grep a /dev/null); test -z "$found"',
    "number=$(echo a | grep -c b); test $number = 0",
    "tool=$(command -v no-such-tool); true",
    'test -z "`grep a /dev/null`"',
    "echo a | grep -v a | (! read line)",
    "grep a /dev/null | wc -l",
    "false\n# why\ntest $? = 1",
    "false; code=$?; exit $((code - 1))",
    "false || echo $? | grep 1",
    "(false; true) || true",
    "{ false || true; [ -f x ] && false; true; } || true",
    "{ grep -q a /dev/null && exit 1; true; } && true",
    "if grep -q a no-such-file 2>/dev/null; then exit 1; fi",
    'if [ -n "$(false)" ]; then echo a; fi; if no-such-tool; then echo b; fi',
    "if ! command -v sh; then exit 1; fi",
    "sh -c 'echo $0 | cat' \"it's\"",
    "true & trap 'kill $! 2>/dev/null' EXIT; wait",
    "trap 'echo bye' EXIT; echo a | cat",
    "true & true & wait; wait",
    "sleep 60 & true",
    "sleep 60 & a=$!; kill $a; wait $a; true",
    "sleep 60 & trap 'kill $!' EXIT; (true & wait)",
]
# A plain shell fails each of these, since the linter has something to say.
REFUSALS = [
    "lint | grep -q error && exit 1 || exit 0",
    "lint | grep -q error; test $? -ne 0",
    "complains() { lint | grep -q error; }; ! complains",
    "lint || exit $(echo $?)",
]


@pytest.fixture(params=[["sh"], ["bash"], ["bash", "--posix"]], ids=" ".join)
def shell(request, monkeypatch):
    name, *flags = request.param
    if flags:
        monkeypatch.setenv("POSIXLY_CORRECT", "1")
    return program(name)


@pytest.mark.parametrize("script", HIDDEN_FAILURES)
def test_a_failure_anywhere_fails_the_script(tmp_path, shell, script):
    assert run_command.run([shell, "-c", script], tmp_path, os.environ, 60).passed
    run = run_command.run_strictly([shell, "-c", script], tmp_path, os.environ, 60)
    assert run.exit_code not in (0, None)
    assert "syntax" not in run.text.lower()
    assert strict.is_stricter(script)


@pytest.mark.parametrize("script", SOUND_SCRIPTS)
def test_a_failure_that_the_script_expects_is_none(tmp_path, shell, script):
    plain = run_command.run([shell, "-c", script], tmp_path, os.environ, 60)
    run = run_command.run_strictly([shell, "-c", script], tmp_path, os.environ, 60)
    assert run.passed, run.text
    assert set(plain.text.split()) - {"Terminated"} <= set(run.text.split())


@pytest.mark.parametrize("script", REFUSALS)
def test_rewriting_turns_no_failure_into_a_pass(tmp_path, shell, script):
    command = [shell, "-c", f"lint() {{ echo error; return 1; }}; {script}"]
    assert not run_command.run_strictly(command, tmp_path, os.environ, 60).passed


@pytest.mark.parametrize(
    "script",
    [
        "true | true; test ${PIPESTATUS[1]} = 0",
        "read a <<<b\nyes | head -n 1",
        "a=(b ')' $(echo c)); a+=(d); yes | head -n 1; test ${#a[@]} = 4",
    ],
)
def test_what_only_bash_has_keeps_working(tmp_path, script):
    command = [program("bash"), "-c", script]
    assert run_command.run_strictly(command, tmp_path, os.environ, 60).passed


def test_both_streams_go_to_a_file_in_any_shell(tmp_path):
    run = run_command.run_strictly("sh -c 'echo a >&2; exit 4' &>log", tmp_path, os.environ, 60)
    assert (run.exit_code, (tmp_path / "log").read_text()) == (4, "a\n")


@pytest.mark.parametrize("script", ["a=(1 2); false | cat", "((false) | cat)", "echo 'open", "(" * 5000, "a | | b"])
def test_a_script_that_cannot_be_read_is_no_pass(tmp_path, shell, script):
    assert not run_command.run_strictly([shell, "-c", script], tmp_path, os.environ, 60).passed


@pytest.mark.parametrize("script", ["pytest -q\n", "cd web && A=1 npm test >log 2>&1", "a || b", "grep 'a|b;' c # d"])
def test_a_simple_command_runs_as_it_is_written(tmp_path, script):
    assert not strict.is_stricter(script)
    assert strict.for_sh(script, tmp_path) == script


def test_cmd_runs_every_line_and_is_given_no_pipe():
    assert strict.for_cmd('a "|" 2>&1\r\nrem why\nb || c\n') == '(a "|" 2>&1) && (b || c)'
    with pytest.raises(CannotTell):
        strict.for_cmd("a | b")
