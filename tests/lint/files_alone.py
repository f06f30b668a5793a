"""Checks that each source compiles alone. A unity build can hide a missing #include.

It takes the compile_commands.json of a build that is not a unity build.
"""

import json
import os
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path


def fails(entry):
    command = f"{entry['command']} -fsyntax-only"
    return subprocess.run(command, shell=True, cwd=entry["directory"]).returncode != 0


def main():
    entries = json.loads(Path(sys.argv[1]).read_text())
    ours = [entry for entry in entries if not entry["file"].startswith(entry["directory"])]
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        failures = sum(pool.map(fails, ours))
    print(f"{len(ours) - failures} of {len(ours)} sources compile alone")
    return 1 if failures or not ours else 0


if __name__ == "__main__":
    sys.exit(main())
