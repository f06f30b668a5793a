"""Prints the dungeon's level as OBJ. A studio would export one from its editor.

python3 level.py > level.obj
riposte map import level.obj -o level.map --spawn 0,0,-9
"""

from itertools import product

Span = tuple[float, float]

# Each is a name, and then its x, y and z in metres.
BOXES: list[tuple[str, Span, Span, Span]] = [
    ("ground", (-12, 12), (-0.5, 0), (-12, 24)),
    ("west_wall", (-12.2, -12), (0, 7), (-12, 24)),
    ("east_wall", (12, 12.2), (0, 7), (-12, 24)),
    ("hall_wall", (-12, 12), (0, 7), (-12.2, -12)),
    ("crypt_wall", (-12, 12), (0, 7), (24, 24.2)),
    # The door is a named wall in game.toml, so the level has only its opening.
    ("west_of_door", (-12, -1.5), (0, 7), (12, 12.2)),
    ("east_of_door", (1.5, 12), (0, 7), (12, 12.2)),
    ("over_door", (-1.5, 1.5), (3, 7), (12, 12.2)),
    *(
        (f"stair_{step}", (-12, -9), (0, step / 4), (step / 2 - 8.5, step / 2 - 8))
        for step in range(1, 13)
    ),
    ("west_gallery", (-12, -7), (0, 3), (-2, 12)),
    ("east_gallery", (7, 12), (0, 3), (-2, 12)),
    ("bridge", (-7, 7), (2.7, 3), (3.5, 6.5)),
    ("crate", (4, 6), (0, 1), (-8, -6)),
    ("west_tomb", (-7, -4), (0, 1), (17, 19)),
    ("east_tomb", (4, 7), (0, 1), (17, 19)),
]

# They count back from a box's last corner, and go anticlockwise as seen from outside.
FACES = ["-8 -7 -5 -6", "-4 -2 -1 -3", "-8 -4 -3 -7", "-6 -5 -1 -2", "-8 -6 -2 -4", "-7 -3 -1 -5"]

for name, *spans in BOXES:
    print("o", name)
    for x, y, z in product(*spans):
        print(f"v {x:g} {y:g} {z:g}")
    for face in FACES:
        print("f", face)
