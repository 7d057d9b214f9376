"""What Sayso adds to each start of `srt`: python -m tests.benchmarks.sandbox [REPOSITORY]."""

import json
import os
import subprocess
import sys
from pathlib import Path
from statistics import median

from tests.benchmarks.speed import BIN, repository, seconds

RUNS = 15
SERVER = "127.0.0.1:9"  # no request is made
PLAIN = {
    "network": {"allowedDomains": [], "deniedDomains": []},
    "filesystem": {"denyRead": [], "allowWrite": ["."], "denyWrite": []},
}
# With a key for https, `srt` makes a certificate authority at each start.
WITH_KEY = PLAIN | {
    "network": {"allowedDomains": [SERVER], "deniedDomains": [], "tlsTerminate": {}},
    "credentials": {"envVars": [{"name": "MODEL", "mode": "mask"}]},
}


def main(given=None):
    with repository() as box:
        os.environ |= {"SAYSO_STATE_DIR": str(box.root.parent / "state"), "SAYSO_VAULT_PASSPHRASE": "benchmark"}
        subprocess.run([BIN / "sayso", "key", "set", "MODEL", "--for", SERVER], input=b"value", capture_output=True)
        root = Path(given) if given else box.commit({f"src/{n // 50}/{n}.txt": f"{n}\n" for n in range(10_000)}).root
        settings_file = box.root.parent / "srt.json"
        for name, options, settings in [("no key", [], PLAIN), ("a bound key", ["--key", "MODEL"], WITH_KEY)]:
            settings_file.write_text(json.dumps(settings))
            commands = ([BIN / "sayso", "sandbox", *options, "true"], ["srt", "--settings", settings_file, "true"])
            for command in commands:
                subprocess.run(command, cwd=root, check=True)
            rounds = [[seconds(command, root) for command in commands] for _ in range(RUNS)]
            ours, theirs = map(median, zip(*rounds, strict=True))
            print(f"{name:12}{ours:.2f} s; srt alone {theirs:.2f} s: {ours - theirs:.2f} s more")


if __name__ == "__main__":
    main(*sys.argv[1:])
