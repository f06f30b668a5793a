"""Prints the Lua language server's annotations, made from the script reference's tables.

From the project's root: python3 schema/make_annotations.py > schema/riposte.lua
"""

import re
from collections.abc import Iterator
from pathlib import Path

Rows = list[list[str]]

PREAMBLE = """\
---@meta
-- Made by make_annotations.py from docs/script-reference.md.

---@class Position
---@field x number
---@field y number
---@field z number

---@alias Place Position|number[]|Unit
---@alias Names string|string[]
---@alias Handler fun(e: Event)

---@type table<string, Handler>
timer = {}

---@param text string
---@param separators? string
---@return string[]
function string.split(text, separators) end
"""
UNIT_OWNERS = ["status", "archetype", "room"]


def read_tables() -> dict[str, Rows]:
    """By the comment above each, without their two rows of headings."""
    page = Path("docs/script-reference.md").read_text(encoding="utf-8")
    return {
        marker: [
            [cell.strip().replace("\\|", "|") for cell in re.split(r"(?<!\\)\|", line)[1:-1]]
            for line in table.splitlines()[2:]
        ]
        for marker, table in re.findall(r"<!-- (.+) -->\n((?:\|.*\n)+)", page)
    }


def plain(meaning: str) -> str:
    return re.sub(r"\[(.+?)\]\(.+?\)", r"\1", meaning)


def fields(rows: Rows) -> Iterator[str]:
    for names, kind, meaning in rows:
        for name in re.findall(r"`(\w+)`", names):
            mark = "?" if kind.endswith("?") else ""
            yield f"---@field {name}{mark} {kind.rstrip('?')} {plain(meaning)}".rstrip()


def functions(prefix: str, rows: Rows) -> Iterator[str]:
    for signature, result, meaning in rows:
        if call := re.fullmatch(r"`(\w+)\((.*)\)`", signature):
            parameters = [one.split(": ") for one in call[2].split(", ") if one]
            yield ""
            yield from [f"---{plain(meaning)}"] if meaning else []
            yield from (f"---@param {name} {kind}" for name, kind in parameters)
            yield from [f"---@return {result}"] if result else []
            names = ", ".join(name.rstrip("?") for name, _ in parameters)
            yield f"function {prefix}{call[1]}({names}) end"


def handlers(rows: Rows) -> Iterator[str]:
    for owner in ["skill", "projectile", "status", "archetype", "trigger", "room"]:
        yield f"\n---@class {owner.title()}Handlers"
        for name, owners, meaning in rows:
            if owner in owners or ("unit" in owners and owner in UNIT_OWNERS):
                yield f"---@field {name.strip('`')}? Handler Runs when {plain(meaning)}"
        if owner != "room":
            yield f"\n---@type table<string, {owner.title()}Handlers>\n{owner} = {{}}"


def annotations() -> Iterator[str]:
    tables = read_tables()
    yield PREAMBLE.rstrip()
    yield from handlers(tables["handlers"])
    for marker, rows in tables.items():
        kind, _, name = marker.partition(": ")
        if name == "globals":
            yield from functions("", rows)
        elif name:
            yield f"\n---@class {name}" + (": RoomHandlers" if name == "Room" else "")
            yield from fields(rows)
            if kind == "api" and name != "Event":
                yield "---@field [string] any The game's own names"
            methods = list(functions(f"{name}:", rows))
            yield from [f"local {name} = {{}}", *methods] if methods else []
            yield from ["room = {}"] if name == "Room" else []


if __name__ == "__main__":
    print("\n".join(annotations()))
