"""Uninstalling gives back every byte of a JSON file, wherever its comments and trailing commas stand."""

import json
import random

from sayso import Project
from sayso.agents.setup import json_entries, jsonc
from sayso.agents.setup.shared_file import SharedFile
from sayso.documents.editing.transaction import Transaction
from sayso.project.installed import Addition

GAPS = ["", "", " ", "\n", "\n  ", "\n\n\t", " /* a, } */", "/* // */ ", "/* b\n c */", " // d, ]\n", "\n// e /*\n"]
ENTRIES = [
    Addition(at=["a", "sayso"], value={"command": ["sayso"]}),
    Addition(at=["b", "list"], value="AGENTS.md", is_item=True),
    Addition(at=["b", "other"], value="AGENTS.md", is_item=True),
    Addition(at=["c"], value=1),
]
SETTINGS = [{}, {"x": 1}, {"a": {}}, {"a": {"x": "//"}, "b": {"list": []}}, {"b": {"list": ["x", "y"]}, "x": [{}]}]


def written(value, chance):
    """Return a value as JSON with comments, spaces and trailing commas at random."""

    def gap():
        return chance.choice(GAPS) + chance.choice(GAPS[:4])

    if isinstance(value, dict):
        members = [f"{json.dumps(key)}{gap()}:{written(item, chance)}" for key, item in value.items()]
    elif isinstance(value, list):
        members = [written(item, chance) for item in value]
    else:
        return gap() + json.dumps(value) + gap()
    opener, closer = json.dumps(type(value)())
    comma = chance.choice(["", ","]) if members else ""
    return gap() + opener + ",".join(gap() + member for member in members) + comma + gap() + closer + gap()


def test_uninstalling_gives_back_the_bytes(box):
    project = Project(box.root)
    for seed in range(500):
        chance = random.Random(seed)
        text = written(chance.choice(SETTINGS), chance).replace("\n", chance.choice(["\n", "\r\n"]))
        transaction = Transaction(project)
        transaction.write("a.jsonc", text.encode())
        entries = chance.sample(ENTRIES, chance.randint(1, len(ENTRIES)))
        file = SharedFile(transaction, "a.jsonc")
        json_entries.update(file, entries)
        assert all(jsonc.parse(file.text).at(entry.at) for entry in entries), seed
        file.save()
        file = SharedFile(transaction, "a.jsonc", file.record)
        assert json_entries.remove_all(file) == []
        file.save()
        assert transaction.content("a.jsonc").decode() == text, seed
