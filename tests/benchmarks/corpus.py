"""A seeded documentation tree, for measuring where no real one is at hand."""

import random
from itertools import accumulate
from pathlib import Path


def lay(root: Path, pages: int) -> None:
    chance = random.Random(0)
    words = ["".join(chance.choices("etaoinshrdlucmfw", k=chance.randint(3, 9))) for _ in range(20_000)]
    zipf = list(accumulate(1 / rank for rank in range(1, len(words) + 1)))

    def prose(length):
        return " ".join(chance.choices(words, cum_weights=zipf, k=length))

    for number in range(pages):
        parts = [f"---\ntitle: Page {number}\n---\n\n# {prose(4)}"]
        for section in range(10):
            parts += [f"## Part {section}", *(f"{prose(14)}\n{prose(14)} `{prose(1)}`\n{prose(14)}." for _ in range(3))]
            if section % 3 == 0:
                other = chance.randrange(pages + pages // 50)  # one link in fifty is broken
                parts.append(f"- See [{prose(2)}](../d{other // 20}/p{other}.md#part-{section}).\n- {prose(8)}")
            if section % 4 == 0:
                parts.append(f"```sh\n{prose(6)}\n```\n\n[{prose(2)}](https://example.org/{prose(1)})")
        path = root / f"d{number // 20}" / f"p{number}.md"
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text("\n\n".join(parts) + "\n")


def govern(root: Path) -> None:
    """Give every page a role: one in five is history, replaced by the next."""
    pages = sorted(root.rglob("p*.md"), key=lambda path: int(path.stem[1:]))
    for number, path in enumerate(pages):
        current = f"role: canonical\nowner: team{number % 10}\ntopics: [t{number}]"
        keys = current if number % 5 else f"role: historical\nsuperseded_by: p{number + 1}.md"
        path.write_text(path.read_text().replace("---\n", f"---\n{keys}\n", 1))
    for number in range(10):
        (root / f"team{number}.md").write_text(f"---\nrole: owner\ncontact: '#team{number}'\n---\n\n# Team {number}\n")
