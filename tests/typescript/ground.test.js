import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import test from "node:test";
import { create } from "@bufbuild/protobuf";
import { sizeDelimitedEncode } from "@bufbuild/protobuf/wire";
import { Session, connect, elevation } from "riposte-client";
import { ServerMessageSchema } from "riposte-client/internal";
import { Stack, eventually } from "./support.js";

const folder = "tests/data/client_vectors/ground";
const yard = new Uint8Array(readFileSync(`${folder}/yard.map`));
const yardHash = new DataView(yard.buffer).getBigUint64(8, true);

function inputOf({ walk, go_to: goal, face, jump, dive, cast }) {
  return {
    walk: goal ? { goTo: { x: goal[0], y: goal[1], z: goal[2] } } : walk,
    face,
    jump,
    dive,
    cast: cast && { skill: cast[0], aim: cast[1], pitch: cast[2] },
  };
}

for (const name of ["walker", "flier", "leaper", "claimer", "no_map"]) {
  test(`it predicts the session "${name}" exactly as the core does`, () => {
    const lines = readFileSync(`${folder}/${name}.jsonl`, "utf8")
      .trim()
      .split("\n")
      .map((text) => JSON.parse(text));
    assert.ok(lines.length > 250);
    const sent = [];
    let [events, maps, path] = [0, 0, undefined];
    const { archetype, map } = lines[0].open;
    const session = new Session(
      { archetype, map: map ? yard : undefined },
      {
        onEvent(event) {
          ++events;
          if (event.case === "pathPlanned")
            path = event.value.waypoints.map(({ x, y, z }) => [x, y, z]);
        },
        onMap: (bytes) => (++maps, assert.deepEqual(bytes, yard)),
        onEnd: ({ detail }) => assert.fail(detail),
      },
    );
    for (const [number, line] of lines.entries()) {
      const found = { ...line, path: undefined };
      if (line.open) {
        if (number > 0) session.lose({ reason: "lost", detail: "" });
        session.open((bytes) => sent.push(bytes));
      } else if (line.receive) {
        session.receive(Buffer.from(line.receive, "base64"));
        Object.assign(found, { events, maps, path });
        path = undefined;
      } else {
        session.advance();
        session.stride(inputOf(line));
        const { x, y, z, yaw } = session.predicted;
        found.predicted = [x, y, z, yaw];
      }
      found.sent = Buffer.concat(sent.splice(0)).toString("base64");
      assert.deepEqual(found, { path: undefined, sent: "", ...line }, `line ${number + 1}`);
    }
  });
}

/** A session that has been welcomed to a game with that map, and then sent those pieces. */
function fetching(map, pieces, join = {}) {
  const session = new Session(join);
  const tell = (kind) =>
    session.receive(
      sizeDelimitedEncode(ServerMessageSchema, create(ServerMessageSchema, { kind })),
    );
  session.open(() => undefined);
  tell({ case: "welcome", value: { entity: 1n, game: { tickRate: 30, map } } });
  for (const value of pieces) tell({ case: "mapPiece", value });
  return session;
}

const damaged = yard.map((byte, i) => (i === 100 ? byte ^ 1 : byte));
const named = { hash: yardHash, size: yard.length };

test("a map that is not the one named ends the session, with the cause", () => {
  for (const [map, data, cause] of [
    [named, damaged, /do not match its hash/],
    [{ ...named, hash: 1n }, yard, /do not match its hash/],
    [{ ...named, size: 100 }, yard, /longer than the welcome said/],
    [{ ...named, size: 3 }, yard.subarray(0, 3), /no map file/],
    [{ ...named, size: 2 ** 31 }, yard, /limit of 128 MiB/],
    [named, new Uint8Array(), /stopped sending/],
  ]) {
    const { ending } = fetching(map, [{ data }]);
    assert.equal(ending?.reason, "protocol");
    assert.match(ending.detail, cause);
  }
});

test("it fetches the map if its own copy is damaged, and skips a piece that it did not ask for", () => {
  assert.equal(fetching(named, [], { map: yard }).map, yard);
  assert.equal(fetching(named, [], { map: damaged }).map, undefined);
  const pieces = [{ offset: 7, data: damaged }, { data: yard }, { data: damaged }];
  const session = fetching(named, pieces, { map: damaged });
  assert.deepEqual([session.map, session.ending], [yard, undefined]);
});

test("it fetches a real server's map, follows a path up a slope, and shoots down", async (t) => {
  const stack = new Stack(t);
  const server = await stack.serve(["tests/data/yard_shots.toml"]);
  const heard = {};
  const session = connect(
    server.url,
    { archetype: "archer" },
    {
      onEvent: (event) => (heard[event.case] = event.value),
      onMap: (map) => (heard.map = map),
    },
  );
  stack.defer(() => session.leave());
  assert.deepEqual(await eventually(() => session.joined && heard.map), yard);

  const goal = { x: -1500, y: 2600, z: -5000 };
  session.send({ walk: { goTo: goal } });
  assert.ok((await eventually(() => heard.pathPlanned)).reaches);
  await eventually(() => ["x", "y", "z"].every((axis) => session.predicted[axis] === goal[axis]));

  await server.batch({ spawn: { archetype: "archer", at: [-1.5, 0, 3] } });
  const pitch = elevation({ ...goal, y: 3900 }, { x: -1500, y: 1750, z: 3000 });
  session.send({ cast: { skill: session.skill("rifle"), aim: 0, pitch } });
  const { hurtbox, impact } = await eventually(() => heard.hit);
  assert.equal(hurtbox, 1);
  assert.ok(Math.abs(Math.hypot(impact.y - 1750, impact.z - 3000) - 200) < 2);
});
