import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import test from "node:test";
import { create } from "@bufbuild/protobuf";
import { sizeDelimitedEncode } from "@bufbuild/protobuf/wire";
import { Session } from "riposte-client";
import { Pacer, ServerMessageSchema } from "riposte-client/internal";

const listed = ({ x, y, z, yaw }) => [x, y, z, yaw];

for (const name of ["knight", "cart", "wisp"]) {
  test(`it shows and predicts the ${name}'s session exactly as the core does`, () => {
    let events = 0;
    let sent;
    const session = new Session(
      {},
      { onEvent: () => ++events, onEnd: ({ detail }) => assert.fail(detail) },
    );
    session.open((bytes) => (sent = Buffer.from(bytes).toString("base64")));
    const lines = readFileSync(`tests/data/client_vectors/${name}.jsonl`, "utf8")
      .trim()
      .split("\n");
    assert.ok(lines.length > 400);
    for (const [number, line] of lines.map((text) => JSON.parse(text)).entries()) {
      if (line.receive) {
        for (const byte of Buffer.from(line.receive, "base64"))
          session.receive(Uint8Array.of(byte));
        assert.equal(events, line.events, `line ${number + 1}`);
        continue;
      }
      session.advance();
      session.stride({
        walk: line.walk ?? undefined,
        face: line.face,
        cast: line.cast ? { skill: 0 } : undefined,
      });
      const poses = [...session.entities.keys()].map((id) => [
        id,
        session.poseAt(id, session.shown),
      ]);
      const others = Object.fromEntries(
        poses.flatMap(([id, pose]) => (pose ? [[id, listed(pose)]] : [])),
      );
      const shown = [session.shown.tick, session.shown.fraction];
      assert.deepEqual(
        { ...line, sent, shown, predicted: listed(session.predicted), others },
        line,
        `line ${number + 1}`,
      );
    }
  });
}

test("bytes that are no server's end the session, and throw nothing", () => {
  for (const bytes of [
    [3, 255, 255, 255],
    [255, 255, 255, 255, 127],
    [4, 18, 2, 8, 1],
    [2, 10, 0],
  ]) {
    const session = new Session();
    session.open(() => undefined);
    session.receive(Uint8Array.from(bytes));
    assert.equal(session.ending?.reason, "protocol", String(bytes));
  }
});

test("it tells the events that come with a farewell, each once", () => {
  const told = [];
  const session = new Session(
    {},
    { onEvent: (event, tick) => told.push([event.case, tick]), onEnd: () => told.push("end") },
  );
  const parcel = { parcel: 1n, tick: 7n, events: [{ kind: { case: "died", value: {} } }] };
  const kind = { case: "farewell", value: { missed: [parcel, parcel] } };
  session.open(() => undefined);
  session.receive(sizeDelimitedEncode(ServerMessageSchema, create(ServerMessageSchema, { kind })));
  assert.deepEqual(told, [["died", 7], "end"]);
});

test("a frame whose length is not a number does not stop the clock", () => {
  const pacer = new Pacer();
  assert.deepEqual(
    [NaN, Infinity, 100].map((elapsed) => pacer.pass(elapsed, 30)),
    [0, 0, 3],
  );
});

test("it knows heights, health, hazards, properties and stances", () => {
  const session = new Session();
  session.open(() => undefined);
  const lines = readFileSync("tests/data/client_vectors/sights.jsonl", "utf8").trim().split("\n");
  assert.ok(lines.length > 30);
  for (const line of lines.map((text) => JSON.parse(text))) {
    session.receive(Buffer.from(line.receive, "base64"));
    const entities = [...session.entities].map(([id, { pose, condition, properties }]) => ({
      id: Number(id),
      pose: listed(pose),
      health: Number(condition.health),
      stance: session.stanceOf(id),
      properties: Object.fromEntries(properties),
    }));
    const hazards = [...session.hazards].map(([id, { area }]) => [
      Number(id),
      ...listed(area.pose.at).slice(0, 3),
    ]);
    assert.deepEqual({ ...line, entities, hazards }, line);
  }
});
