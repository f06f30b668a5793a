"""Prints the JSON Schema of game and scenario files, made from the reference's tables.

From the project's root: python3 schema/make_schema.py > schema/riposte.schema.json
"""

import json
import re
from pathlib import Path

Schema = dict[str, object]

PAGES = ["docs/game-file.md", "docs/geometry.md", "docs/scenarios.md"]

# The sections whose keys can also stand in another's table.
INLINED = {
    "file": ["scenario"],
    "skill": ["strike", "effect"],
    "strike": ["effect"],
    "status": ["effect"],
    "collider": ["body"],
    "entity": ["setting"],
    "command": ["setting"],
}


def tuple_of(item: Schema, least: int, most: int) -> Schema:
    return {"type": "array", "items": item, "minItems": least, "maxItems": most}


def list_of(item: Schema) -> Schema:
    """A list of one can be written without its brackets."""
    return {"anyOf": [{"type": "array", "items": item}, item]}


def ref(name: str) -> Schema:
    return {"$ref": f"#/definitions/{name}"}


def formula_of(term: Schema) -> Schema:
    ranks = list_of(term)
    target = {"type": "object", "additionalProperties": ranks}
    ratios = {"type": "object", "properties": {"target": target}, "additionalProperties": ranks}
    return {"anyOf": [ranks, ratios, {"type": "string", "pattern": "^="}]}


NUMBER: Schema = {"type": "number"}
TIME: Schema = {
    "anyOf": [{"type": "string", "pattern": r"^ *-?[0-9.]+ *[A-Za-z]+ *$"}, {"enum": [0, "0"]}]
}
KINDS: dict[str, Schema] = {
    "number": NUMBER,
    "time": TIME,
    "text": {"type": "string"},
    "name": {"type": "string"},
    "condition": {"type": "string"},
    "table": {"type": "object"},
    "flag": {"type": "boolean"},
    "pair": tuple_of(NUMBER, 2, 2),
    "position": tuple_of(NUMBER, 2, 3),
    "formula": ref("formula"),
    "time formula": ref("time_formula"),
}


def schema_of(kind: str) -> Schema:
    if kind.startswith("`"):
        words = re.findall(r"`(.+?)`", kind)
        # The enumeration gives editors their suggestions, and the pattern allows capitals.
        loose = "|".join("".join(f"[{c}{c.upper()}]" for c in word) for word in words)
        return {"anyOf": [{"enum": words}, {"type": "string", "pattern": f"^({loose})$"}]}
    if kind.startswith("list of "):
        return list_of(schema_of(kind.removeprefix("list of ")))
    if kind.startswith("named "):
        return {"type": "object", "additionalProperties": schema_of(kind.removeprefix("named "))}
    if " or " in kind:
        return {"anyOf": [schema_of(part) for part in kind.split(" or ")]}
    if link := re.fullmatch(r"\[(.+?)\]\(.+\)", kind):
        return ref(link[1].replace(" ", "_"))
    return KINDS[kind]


def read_sections() -> dict[str, dict[str, Schema]]:
    sections: dict[str, dict[str, Schema]] = {}
    for page in PAGES:
        keys = None
        for line in Path(page).read_text(encoding="utf-8").splitlines():
            if marker := re.fullmatch(r"<!-- keys: (\w+) -->", line):
                keys = sections.setdefault(marker[1], {})
            elif line.startswith("#"):
                keys = None
            elif keys is not None and line.startswith("| `"):
                key, kind, default, meaning = (cell.strip() for cell in line.split("|")[1:-1])
                words = f"{meaning} (default: {default})" if default else meaning
                keys[key.strip("`")] = {"description": words, "allOf": [schema_of(kind)]}
    return sections


def make_schema() -> Schema:
    sections = read_sections()
    definitions = {"formula": formula_of(NUMBER), "time_formula": formula_of(TIME)}
    for name in sections:
        parts = [*INLINED.get(name, []), name]
        keys = {key: value for part in parts for key, value in sections[part].items()}
        # No key is required, since an included file can hold the rest of a table.
        definitions[name] = {"type": "object", "properties": keys, "additionalProperties": False}
    return {
        "$schema": "http://json-schema.org/draft-07/schema#",
        "title": "A Riposte game or scenario",
        **definitions.pop("file"),
        "definitions": definitions,
    }


if __name__ == "__main__":
    print(json.dumps(make_schema(), separators=(",", ":")))
