"""Checkouts that share one cache get the answers that each would get with none.

For a longer search, name the seeds: SAYSO_TEST_SEEDS=100:200 pytest tests/base/test_shared_cache.py
"""

import os
import subprocess
import sys

import pytest

from sayso.base import cache
from tests.support.checkouts import WORDS, Checkouts

SEEDS = range(*map(int, os.environ.get("SAYSO_TEST_SEEDS", "0:2").split(":")))
STEPS = 24


def questions(chance):
    task = " ".join(chance.sample(WORDS, 2))
    options = chance.choice([[], ["--path", "src/shop.py"], ["--history"]])
    return chance.sample([["check", "--json"], ["route", "--json", task, *options]], 2)


def answer(box, question):
    result = box.run(*question)
    assert '"code":"internal"' not in result.stdout
    return result.exit_code, result.stdout


def uncached_answer(box, question):
    with cache.switched_off():
        return answer(box, question)


@pytest.mark.parametrize("seed", SEEDS)
def test_checkouts_in_turn(box, seed):
    checkouts = Checkouts(box, seed)
    chance = checkouts.chance
    story = []
    for _ in range(STEPS):
        checkout = chance.choice(checkouts.all)
        story += [f"{checkout.root.name}: {checkouts.change(checkout)}" for _ in range(chance.randint(0, 3))]
        if chance.random() < 0.8:
            checkout.settle()
        for question in questions(chance):
            assert answer(checkout, question) == uncached_answer(checkout, question), (question, story)


@pytest.mark.parametrize("seed", SEEDS[::3])
def test_checkouts_at_once_while_one_of_them_changes(box, seed):
    checkouts = Checkouts(box, seed)
    chance = checkouts.chance
    for _ in range(2):
        for checkout in checkouts.all * 2:
            checkouts.change(checkout)
        box.settle()
        runs = [(checkout, question) for checkout in checkouts.all for question in questions(chance)]
        processes = [start(checkout, question) for checkout, question in runs]
        restless = chance.choice(checkouts.all)
        answers = []
        for process in processes:
            chance.choice([checkouts.edit, checkouts.configure])(restless)
            output, _ = process.communicate()
            answers.append((process.returncode, output))

        box.settle()
        for (checkout, question), answered in zip(runs, answers, strict=True):
            expected = uncached_answer(checkout, question)
            assert answer(checkout, question) == expected, (checkout.root.name, question)
            if checkout is not restless:
                assert answered == expected, (checkout.root.name, question)


def start(box, question):
    command = [sys.executable, "-m", "sayso", "-C", box.root, *question]
    return subprocess.Popen(command, stdout=subprocess.PIPE, text=True)
