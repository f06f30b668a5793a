"""The loads of `./dev growth`. Each takes a run and a size, and measures one part of its work."""

import math
import selectors
from pathlib import Path

from support import PATIENCE, Player, spawn

GAME = Path(__file__).with_name("growth.toml").resolve()
LOADS = []
FENCE = "wall = [{ points = [[-1, -500], [-1, 500]] }]\n"
SHARED = "game.shared_vision = true\n"


def load(name, size):
    """`size` is the larger of the two."""
    return lambda run: LOADS.append((name, size, run)) or run


def square(archetype, count, width, x=0, **options):
    """Spawns on a grid that is that wide, whatever their number."""
    side = math.isqrt(count) + 1
    places = ([x + width * (i % side) / side, 0, width * (i // side) / side] for i in range(count))
    return [spawn(archetype, at=at, **options) for at in places]


def each(count, **action):
    return [{"entity": entity, **action} for entity in range(1, count + 1)]


def taken(server, items, **options):
    refused = [item for item in server.batch(*items, **options)["items"] if not item["ok"]]
    assert not refused, refused[0]


def step(server, ticks):
    for _ in range(ticks):
        server.batch()


def idle(run, game, items, ticks=10):
    server = run.start(run.game(game))
    with run.measured():
        taken(server, items)
        step(server, ticks)


@load("teammates who share vision, 0.5 m apart", 17_000)
def teammates(run, size):
    flags = run.game(SHARED), "--journal", run.journal
    server = run.start(*flags)
    with run.measured():
        taken(server, square("dummy", size, math.sqrt(size) / 2, team="red"), key="safe")
        step(server, 10)
    server.kill()
    assert run.start(*flags).call("GET", "/v1/rooms/r")["entities"] == size


@load("two such teams, either side of a wall", 17_000)
def teams(run, size):
    red = square("dummy", size // 2, 5, team="red")
    idle(run, SHARED + FENCE, red + square("dummy", size // 2, 5, -7, team="blue"))


@load("allied NPCs within 5 m", 10_000)
def allied_npcs(run, size):
    idle(run, "", square("guard", size, 3.5, team="red"))


@load("NPCs among as many hidden enemies", 5_000)
def npcs_among_hidden(run, size):
    idle(run, "", square("guard", size, 5, team="red") + square("ghost", size, 5, team="blue"))


@load("NPCs with as many enemies behind a wall", 5_000)
def npcs_at_a_wall(run, size):
    red = square("guard", size, 5, team="red")
    idle(run, FENCE, red + square("guard", size, 5, -7, team="blue"))


@load("NPCs with no team, on one spot", 10_000)
def npcs_on_a_spot(run, size):
    idle(run, "", square("guard", size, 0))


@load("triggers on one spot", 3_000)
def triggers(run, size):
    idle(run, "", square("sensor", size, 0))


@load("solids on one spot that walk", 10_000)
def solids(run, size):
    server = run.start(GAME)
    taken(server, square("boulder", size, 0.2))
    with run.measured():
        taken(server, each(size, route={"waypoints": [[50, 0]]}))
        step(server, 10)


@load("walkers sent into a closed yard, among as many walls", 2_000)
def walled_out(run, size):
    side = math.isqrt(size) + 1
    posts = ((20 + 5 * (i % side), 5 * (i // side)) for i in range(size))
    walls = "".join(f"{{ points = [[{x}, {z}], [{x + 1}, {z + 2}]] }}," for x, z in posts)
    yard = "{ points = [[10, -9], [19, -9], [19, -1], [10, -1]], closed = true }"
    server = run.start(run.game(f"wall = [{walls}{yard}]"))
    taken(server, square("boulder", size, 2 * side, -2 * side))
    with run.measured():
        taken(server, each(size, go_to={"at": [15, 0, -5]}))
        step(server, 30)


def casts(run, server, spawns, cast, ticks=15):
    taken(server, spawns)
    with run.measured():
        taken(server, [{"entity": i + 1, "cast": cast(i)} for i in range(len(spawns))])
        step(server, ticks)


@load("the arena's knights in a pile: whirlwind", 3_000)
def whirlwinds(run, size):
    casts(run, run.start(), square("knight", size, 2), lambda _: {"skill": "whirlwind"})


@load("the arena's knights in a pile: slash", 3_000)
def slashes(run, size):
    casts(run, run.start(), square("knight", size, 2), lambda _: {"skill": "slash"})


@load("allies in a pile that cast areas", 30_000)
def allied_areas(run, size):
    spawns = square("dummy", size, 2, team="red")
    casts(run, run.start(GAME), spawns, lambda _: {"skill": "nova"})


@load("a stack whose areas miss by height", 10_000)
def stacked_areas(run, size):
    spawns = [spawn("dummy", at=[0, 5 * i, 0]) for i in range(size)]
    casts(run, run.start(GAME), spawns, lambda _: {"skill": "trip"})


@load("blades that spin round a pile, and miss", 2_000)
def spins(run, size):
    casts(run, run.start(GAME), square("fencer", size, 0), lambda _: {"skill": "spin"}, ticks=2)


@load("projectiles in a pile", 10_000)
def projectiles(run, size):
    casts(run, run.start(GAME), square("dummy", size, 2), lambda _: {"skill": "arrow"})


@load("chains of 10,000 jumps in a pile", 3_000)
def chains(run, size):
    def cast(index):
        return {"skill": "lightning", "target": (index + 1) % size + 1}

    casts(run, run.start(GAME), square("dummy", size, 2), cast)


def orders(run, size, **action):
    server = run.start(GAME)
    taken(server, square("guard", size, 3000, team="red"))
    with run.measured():
        taken(server, each(size, **action))
        step(server, 2)


@load("set_team items", 50_000)
def team_changes(run, size):
    orders(run, size, set_team={"team": "blue"})


@load("reveal items", 50_000)
def reveals(run, size):
    orders(run, size, reveal={"team": "blue", "duration": "1min"})


@load("walls, among which a named one changes", 100_000)
def wall_changes(run, size):
    rows = (f"{{ points = [[{i % 300 * 9 + 5}, {i // 300 * 9}]] }}," for i in range(size))
    server = run.start(run.game("wall = [\n" + "\n".join(rows) + "]"))
    with run.measured():
        for z in range(100):
            taken(server, [{"set_wall": {"name": "door", "points": [[-9, z], [-8, z]]}}])


@load("NPCs, and a tenth as many long walls", 1_000)
def long_walls(run, size):
    server = run.start(GAME)
    ends = [(-1) ** i * 900_000 for i in range(256)]
    walls = (
        {"name": str(n), "points": [[x, x + 2000 + n] for x in ends]} for n in range(size // 10)
    )
    taken(server, [{"set_wall": wall} for wall in walls])
    with run.measured():
        taken(server, square("guard", size, 3 * math.sqrt(size)))
        step(server, 10)


@load("walls 10 km thick, with 100 spawns", 1_024)
def thick_walls(run, size):
    server = run.start(GAME)
    walls = ({"name": str(i), "points": [[i, 0], [i, 9]], "thickness": 10_000} for i in range(size))
    with run.measured():
        taken(server, [{"set_wall": wall} for wall in walls])
        taken(server, [spawn()] * 100)


def skills(count):
    return "".join(
        f'[skill.spell_{i}]\naim = "self"\nheal = 1\ncast = "nova"\n' for i in range(count)
    )


@load("unknown skills cast, among a fifth as many", 5_000)
def unknown_names(run, size):
    server = run.start(run.game(skills(size // 5)))
    taken(server, [spawn()])
    with run.measured():
        answers = server.batch(*[{"entity": 1, "cast": {"skill": "spel_7"}}] * size)["items"]
    assert "did you mean" in answers[0]["error"]["message"]


@load("messages of 32 KiB to 300 players", 400)
def broadcasts(run, size):
    server = run.start(GAME, stepped=False)
    unread = selectors.DefaultSelector()
    for _ in range(300):
        unread.register(Player(server, room="r").socket, selectors.EVENT_READ, [size << 15])
    with run.measured(), unread:
        taken(server, [{"message": {"text": "x" * (1 << 15), "everyone": True}}] * size)
        while unread.get_map():
            for (socket, _, _, left), _ in unread.select(PATIENCE):
                assert (count := len(socket.recv(1 << 20))), "a player was dropped"
                left[0] -= count
                if left[0] <= 0:
                    unread.unregister(socket)


def ask(run, bodies, questions, **area):
    server = run.start(referee={})
    taken(server, each(bodies, place={"at": [0, 0, 0]}), time_ms=0)
    question = {"judge": {"area": {"shape": "circle", "radius": 9, **area}}}
    with run.measured():
        answers = server.batch(*[question] * questions)
    if answers["items"][-1].get("error", {}).get("code") == "limit":
        run.limits.append("--max-batch-targets")


@load("wide questions about 10,000 bodies", 1_000)
def wide_questions(run, size):
    ask(run, 10_000, size)


@load("questions that miss as many bodies", 30_000)
def missing_questions(run, size):
    ask(run, size, size, height=[5, 6])


def page(run, size, *flags):
    server = run.start(GAME, *flags)
    taken(server, square("dummy", size, 3000))
    taken(server, [spawn()])
    with run.measured():
        assert len(server.results()) == size + 2


@load("results of one tick, paged from memory", 100_000)
def pages_in_memory(run, size):
    page(run, size, "--results-memory", "64MiB")


@load("results of one tick, paged from the disk", 100_000)
def pages_on_disk(run, size):
    page(run, size, "--results-memory", "1KiB", "--journal", run.journal)


@load("characters in one hand-off", 5_000)
def hand_offs(run, size):
    server = run.start(GAME, "--journal", run.journal)
    server.create("there", stepped=True)
    taken(server, square("dummy", size, 3000))
    with run.measured():
        frozen = server.batch(*each(size, hand_off={"to": "there"}))["items"]
        imports = [{"import_parcel": {"data": answer["parcel"]["data"]}} for answer in frozen]
        verdicts = [answer["verdict"] for answer in server.batch(*imports, room="there")["items"]]
        fields = ("character", "generation", "verdict")
        taken(server, [{"settle_hand_off": {f: one[f] for f in fields}} for one in verdicts])
    assert server.call("GET", "/v1/rooms/there")["entities"] == size


@load("entities in a room that is patched", 50_000)
def patched(run, size):
    server = run.start(run.game(""))
    taken(server, square("dummy", size, 3000))
    run.game("status.added.slow = 0.5")
    with run.measured():
        server.call("POST", "/v1/game/reload")
        server.call("POST", "/v1/rooms/r/reload")
        step(server, 2)


@load("NPCs in parties and duels", 10_000)
def related(run, size):
    parties = [{"entity": n + 1, "join_group": {"group": str(n // 5)}} for n in range(size)]
    duel = {"stance": "hostile"}
    duels = [{"entity": n, "set_relation": {"target": n + 1, **duel}} for n in range(1, size, 2)]
    server = run.start(run.game(SHARED))
    taken(server, square("guard", size, math.sqrt(size), team="red"))
    with run.measured():
        taken(server, parties + duels)
        step(server, 10)


@load("bytes in a batch of too many items", 16_000_000)
def oversized_batch(run, size):
    server = run.start(GAME)
    body = '{"items":[' + "{}," * (size // 3) + "{}]}"
    with run.measured():
        assert server.error("POST", "/v1/rooms/r/batch", body)[1] == "too_large"


@load("entities, until the room has no memory", 1_000_000)
def entities(run, size):
    server = run.start(run.game('game.history = "2s"'))
    run.may_fail = True
    with run.measured():
        for x in range(size // 50_000):
            items = square("dummy", 50_000, 3000, x * 3000)
            server.request("POST", "/v1/rooms/r/batch", {"items": items})
        for _ in range(70):
            server.request("POST", "/v1/rooms/r/batch", {})


@load("skills for `riposte check`", 30_000)
def checked_skills(run, size):
    run.measure_command("check", run.game(skills(size)))


@load("includes for `riposte check`", 4_090)
def checked_includes(run, size):
    for i in range(size):
        run.write(f"{i}.toml", f'[skill.spell_{i}]\naim = "self"\nheal = 1\n')
    names = "".join(f', "{i}.toml"' for i in range(size))
    run.measure_command("check", run.write("game.toml", f'include = ["{GAME}"{names}]'))
