"""Fails if a source includes a header from a layer that is not below its own."""

import re
import subprocess
import sys
from pathlib import Path

# From the bottom up. Each file is in the layer with the longest prefix of its path.
LAYERS = [
    "core/include/",
    "core/src/base/",
    "core/src/geometry/",
    "core/src/broadphase/",
    "core/src/terrain/",
    "core/src/rules/",
    "core/src/state/",
    "core/src/systems/",
    "core/src/storage/",
    "core/src/world/",
    "core/src/referee/",
    "libs/text/",
    "libs/config/",
    "libs/crypto/",
    "libs/transport/",
    "script/",
    "proto/",
    "server/ops/",
    "server/game_file/",
    "server/journal/",
    "server/results/",
    "server/replication/",
    "server/session/",
    "server/room/",
    "server/control/",
    "server/net/",
    "server/hosting/",
    "server/tools/",
    "server/arena/",
    "server/admin/",
    "server/agones/",
    "server/app/",
    "clients/cpp/",
    "client_sim/",
]

# Beside their own folder, the only layers that may include these.
PRIVATE = {
    "core/src/": [],
    "core/src/base/": LAYERS,
    "core/src/storage/": ["server/journal/"],
    "server/": [],
}

INCLUDE_ROOTS = ["core/include", "core/src", "libs", "proto", "server", "clients/cpp/include", "."]


def longest_prefix(path, prefixes):
    return max((prefix for prefix in prefixes if path.startswith(prefix)), key=len, default=None)


def fault_of(source, header):
    own, other = longest_prefix(source, LAYERS), longest_prefix(header, LAYERS)
    if own is None or other is None:
        return "is in no layer"
    if LAYERS.index(other) > LAYERS.index(own):
        return f"points up, from {own} to {other}"
    private = longest_prefix(header, PRIVATE)
    if private and source.split("/")[0] != header.split("/")[0] and own not in PRIVATE[private]:
        return f"reaches into {private}, which is private"
    return None


def main():
    command = ["git", "ls-files", "--cached", "--others", "--exclude-standard", "*.cpp", "*.hpp"]
    sources = subprocess.check_output([*command, ":!tests", ":!examples"], text=True).splitlines()
    faults = 0
    for source in filter(lambda path: Path(path).exists(), sources):
        for name in re.findall(r'^#include "(.+\.hpp)"', Path(source).read_text(), re.MULTILINE):
            places = (Path(root, name) for root in [Path(source).parent, *INCLUDE_ROOTS])
            header = next((place.as_posix() for place in places if place.exists()), name)
            if fault := fault_of(source, header):
                print(f'{source}: #include "{name}" {fault}', file=sys.stderr)
                faults += 1
    return 1 if faults else 0


if __name__ == "__main__":
    sys.exit(main())
