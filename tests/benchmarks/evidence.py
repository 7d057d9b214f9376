"""`verify --status` on 10,000 files, beside its allowance: python -m tests.benchmarks.evidence."""

from statistics import median

from tests.benchmarks.speed import BIN, repository, seconds


def main():
    with repository() as box:
        files = {f"src/{number // 50}/{number}.txt": f"{number}\n" * 200 for number in range(10_000)}
        box.commit(files | {"sayso.toml": '[checks]\ntests = "true"\n'})
        for state in ("clean", "edited"):
            box.run("verify")
            commands = ([BIN / "sayso", "verify", "--status"], ["git", "status"], [BIN / "sayso", "--version"])
            rounds = [[seconds(command, box.root) for command in commands] for _ in range(15)]
            ours, git, start = map(median, zip(*rounds, strict=True))
            print(
                f"{state:8}{ours:.3f} s; git status {git:.3f} s, start {start:.3f} s: {ours / (3 * git + start):.2f} x"
            )
            box.write({"src/0/0.txt": "edited\n", "new.txt": "new\n"})


if __name__ == "__main__":
    main()
