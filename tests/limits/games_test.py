"""The limits of a game's numbers, as `riposte check` holds a file to them."""

import math

from support import RIPOSTE, Case, run

BODY = "archetype.a.body.shape = 'point'\n"
HEALTH = "archetype.a.health = 1\n"
SELF = "skill.s.aim = 'self'\nskill.s."
UNIT = "skill.s.aim = 'unit'\nskill.s."
AREA = "skill.s.area = "
SWING = "[skill.s]\nhitboxes = 'h'\n"
YEAR = 365 * 86_400_000

# With @ for the number: the text, the most that it takes, the next step, and the mistake past it.
NUMBERS = [
    ("[[npc]]\narchetype = 'a'\nat = [@, 0]", 1e6, 0.001, "npc.0.at .* 1000000 m"),
    ("[[wall]]\npoints = [[9, @]]", 1e6, 0.001, "wall.0.points.* 1000000 m"),
    (AREA + "{ shape = 'circle', radius = @ }", 1e6, 0.001, "area.radius .* 1000000 m"),
    (AREA + "{ shape = 'rect', width = 1, length = @ }", 1e6, 0.001, "length .* 1000000 m"),
    (
        "archetype.a.collider.c = { shape = 'cylinder', height = 1, radius = @ }",
        1e4,
        0.001,
        "collider.c must reach at most 10 km",
    ),
    ("archetype.a.collider.c = { shape = 'point', at = [@, 0] }", 1e4, 0.001, "c.at .* 10 km"),
    (AREA + "{ shape = 'circle', radius = 1, at = [0, @] }", 1e4, 0.001, "area.at .* 10 km"),
    (UNIT + "range = @", 1e4, 0.001, "s.range .* 10 km"),
    (UNIT + "knockback = @", 1e4, 0.001, "s.knockback .* 10 km"),
    (UNIT + "pull = @", 1e4, 0.001, "s.pull .* 10 km"),
    ("[[wall]]\npoints = [[0, 5e4]]\nthickness = @", 1e4, 0.001, "thickness .* 10 km"),
    ("game.tick_rate = @", 128, 1, "tick_rate .* 128"),
    ("game.max_depth = @", 16, 1, "max_depth .* 16"),
    ("archetype.a.speed = @", 1000, 0.001, "a.speed .* 1,000 m/s"),
    ("skill.s.projectile = { range = 1, speed = @ }", 1e6, 0.001, "speed .*(1,000 km/s|1000000 m)"),
    (
        SELF + "heal = 1\narchetype.a.skills = 's'\narchetype.a.ranks.s = @",
        1000,
        1,
        "ranks.s .* 1,?000",
    ),
    (SELF + "charges = @", 10_000, 1, "s.charges .* 10,000"),
    ("status.t.max_stacks = @", 10_000, 1, "t.max_stacks .* 10,000"),
    (UNIT + "chain = { range = 1, jumps = @ }", 10_000, 1, "chain.jumps .* 10,000"),
    ("attribute.power = @", 10**12, 1, r"attribute.power .* 10\^12"),
    ("archetype.a.resource.mana.max = @", 10**12, 1, r"mana.max .* 10\^12"),
    ("archetype.a.body.multiplier = @", 10**12, 1, r"multiplier .* 10\^12"),
    ("archetype.b = { body.shape = 'point', health = @ }", 10**15, 1, "b.health .* 10{15}$"),
    (UNIT + "damage = @", 10**15, 1, "s.damage .* 10{15}$"),
    (SELF + "cooldown = '@ms'", YEAR, 1, "s.cooldown .* 365 days"),
    ("archetype.a.respawn = '@ms'", YEAR, 1, "a.respawn .* 365 days"),
    ("game.history = '@ms'", 2000, 1, "history .* 2 s"),
    ("game.queue_window = '@ms'", 2000, 1, "queue_window .* 2 s"),
    ("game.max_rewind = '@ms'", 1000, 1, "game.max_rewind .* 1 s"),
    (SELF + "max_rewind = '@ms'", 1000, 1, "s.max_rewind .* 1 s"),
    ("game.interpolation_delay = '@ms'", 1000, 1, "interpolation_delay .* 1 s"),
    ("conduct.hit_window = '@ms'", 1000, 1, "hit_window .* 1 s"),
    ("conduct.move_burst = '@ms'", 5000, 1, "move_burst .* 5 s"),
    (SWING + "active = '@ms'\nkeyframes = [{ time = '0s' }]", 60_000, 1, "active .* 60 s"),
    (SWING + "active = '1s'\nkeyframes = [{ time = '0s', yaw = @ }]", 3600, 0.01, "ten turns"),
]


def each(text, count):
    return "".join(text.replace("@", str(number)) for number in range(count))


def ring(count):
    turns = (2 * math.pi * number / count for number in range(count))
    return str([[round(99 * math.cos(turn), 3), round(99 * math.sin(turn), 3)] for turn in turns])


def walls_with(points):
    sizes = (min(1000, points - start) for start in range(0, points, 1000))
    return "".join(
        f"[[wall]]\npoints = [{each(f'[@,{row}],', size)}]\n" for row, size in enumerate(sizes, 9)
    )


# The text for a count, the most that it takes, and the mistake past it.
COUNTS = [
    (lambda n: AREA + f"{{ shape = 'polygon', points = {ring(n)} }}", 256, "points .* 256"),
    (lambda n: UNIT + f"damage = [{each('@,', n)}]", 1000, "s.damage .* 1,?000"),
    (lambda n: UNIT + f"strike = [{each('{ damage = @ },', n)}]", 256, "s.strike .* 256"),
    (
        lambda n: SWING + "active = '1s'\n" + each("[[skill.s.keyframes]]\ntime = '@ms'\n", n),
        256,
        "s.keyframes .* 256",
    ),
    (lambda n: "archetype.a.tags = [" + each("'t@',", n) + "]", 64, "at most 64 different tags"),
    (lambda n: each("archetype.a.collider.c@.shape = 'point'\n", n - 1), 64, "collider .* 64"),
    (
        lambda n: "game.layers = [" + each("'l@',", n - 3) + "]",
        32,
        "layers .* 29, beside the three",
    ),
    (lambda n: f"status.{'x' * n}.slow = 0.5", 128, "name of 1 to 128 bytes"),
    (lambda n: f"[[wall]]\npoints = [[9, 9]]\nname = '{'x' * n}'", 128, "name .* 128 bytes"),
    (lambda n: each("[[wall]]\npoints = [[@, 9]]\nname = 'w@'\n", n), 1024, "1,024 with names"),
    (lambda n: f"[[wall]]\nname = 'w'\npoints = {ring(n)}", 256, "256 in a wall with a name"),
    (lambda n: each("trigger.t@.shape = 'point'\n", n), 65_536, "trigger must be at most 65,536"),
]


class Games(Case):
    def check(self, text):
        checked = run(RIPOSTE, "check", self.write("game.toml", BODY + HEALTH + text))
        return checked.returncode, checked.stdout + checked.stderr

    def assert_mistake(self, text, mistake):
        status, output = self.check(text)
        self.assertEqual(status, 2, output)
        self.assertRegex(output, r"game.toml:\d+: .*" + mistake)

    def assert_limit(self, at, past, mistake):
        with self.subTest(mistake):
            status, output = self.check(at)
            self.assertEqual(status, 0, output)
            self.assert_mistake(past, mistake)

    def test_numbers(self):
        for text, most, step, mistake in NUMBERS:
            self.assert_limit(*(text.replace("@", str(n)) for n in (most, most + step)), mistake)

    def test_counts(self):
        for text, most, mistake in COUNTS:
            self.assert_limit(text(most), text(most + 1), mistake)

    def test_the_largest_maps(self):
        npcs = "npc = [" + "{archetype='a'},\n" * 500_001 + "]"
        self.assert_mistake(npcs, "npc must be at most 500,000")
        self.assert_mistake(walls_with(1_000_001), "at most 1,000,000 points in all")
