#!/usr/bin/env bash
# Writes the package's messages, and a .meta for each file that Unity imports. Both are committed,
# since Unity can neither run protoc nor write to a package that it took from git.
set -euo pipefail
cd "$(dirname "${BASH_SOURCE[0]}")/.."

rm -rf Runtime/Generated
mkdir Runtime/Generated
protoc -I ../../proto --csharp_out Runtime/Generated --csharp_opt file_extension=.g.cs \
  ../../proto/riposte/v1/{events,game,geometry,session,snapshot}.proto

find . -name '*.meta' -delete
find package.json Runtime ! -name '*.meta' | while read -r path; do
  guid=$(md5sum <<<"dev.riposte.client/$path")
  printf 'fileFormatVersion: 2\nguid: %s\n' "${guid%% *}" >"$path.meta"
  [[ ! -d $path ]] || echo 'folderAsset: yes' >>"$path.meta"
done
