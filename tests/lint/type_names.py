"""Fails if two files define a type of the same name in the same namespace.

No compiler reports that, and the linker then silently gives both types the functions of one.
"""

import re
import subprocess
import sys
from collections import defaultdict
from pathlib import Path

# The formatter does not indent namespaces, so only their own types start a line.
TOKEN = re.compile(
    r"^(?:(?:inline )?namespace ?(?P<opens>[\w:]*) \{$"
    r"|(?P<closes>\}  // namespace)"
    r"|(?:struct|class|enum class) (?P<type>\w+)(?: final)? [:{])",
    re.MULTILINE,
)


def types_in(text):
    namespaces = []
    for token in TOKEN.finditer(text):
        if token["closes"]:
            namespaces.pop()
        elif token["opens"] is not None:
            namespaces.append(token["opens"])
        elif "" not in namespaces:
            yield "::".join([*namespaces, token["type"]])


def main():
    command = ["git", "ls-files", "--cached", "--others", "--exclude-standard", "*.cpp", "*.hpp"]
    sources = subprocess.check_output([*command, ":!tests/data"], text=True).splitlines()
    files_by_type = defaultdict(set)
    for source in filter(lambda path: Path(path).exists(), sources):
        for name in types_in(Path(source).read_text()):
            files_by_type[name].add(source)
    clashes = {name: files for name, files in files_by_type.items() if len(files) > 1}
    for name, files in clashes.items():
        print(f"{name} is defined in {' and '.join(sorted(files))}", file=sys.stderr)
    return 1 if clashes else 0


if __name__ == "__main__":
    sys.exit(main())
