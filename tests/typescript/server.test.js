import assert from "node:assert/strict";
import { once } from "node:events";
import { connect as dial, createServer } from "node:net";
import test from "node:test";
import { Refusal, Session, connect } from "riposte-client";
import { Stack, eventually } from "./support.js";

async function join(stack, url, wishes) {
  const heard = [];
  const session = connect(url, wishes, {
    onEvent: (event) => heard.push(event),
    onDrop: () => heard.push({ case: "drop" }),
    onResume: (value) => heard.push({ case: "resume", value }),
    onNotice: (value) => heard.push({ case: "notice", value }),
  });
  stack.defer(() => session.leave());
  await eventually(() => session.joined || session.ending);
  return {
    session,
    all: (kind) => heard.filter((event) => event.case === kind).map(({ value }) => value),
  };
}

test("the example lands a hit", async (t) => {
  const stack = new Stack(t);
  const server = await stack.serve();
  await server.call("rooms", { id: "main" });
  await server.batch({ spawn: { archetype: "knight", team: "blue", at: [0, 0, 0] } });
  const example = stack.start(process.execPath, ["examples/node_client/first_hit.js", server.url]);
  assert.equal(await example.status, 0, example.output);
  assert.match(example.output, /hit for 10 damage/);
});

test("it commands its summon, and gets the kill", async (t) => {
  const stack = new Stack(t);
  const server = await stack.serve(["tests/data/kennel.toml"]);
  const { session, all } = await join(stack, server.url, { team: "red" });
  session.send({ cast: { skill: session.skill("call_wolf") } });
  const { entity } = await eventually(() => session.kit.summons[0]);
  const before = session.predicted;
  session.stride({ summon: entity, walk: { goTo: { x: 0, y: 0, z: 18_000 }, fights: true } });
  const died = await eventually(() => all("died")[0]);
  assert.equal(died.killer, session.id);
  assert.deepEqual(session.predicted, before);
});

test("its prediction ends where the server does, and its casts carry the moment shown", async (t) => {
  const stack = new Stack(t);
  const server = await stack.serve(["tests/data/courtyard.toml"]);
  const { session, all } = await join(stack, server.url, { archetype: "knight" });
  const self = () => session.entities.get(session.id);
  const start = self().pose;
  // One stride at a time, so that the outcome does not hang on how fast this machine is.
  for (let tick = 0; tick < 40; ++tick) {
    session.play(1000 / 30 + 0.001, () => ({ walk: 1234.4, face: tick + 1 }));
    const { predicted } = session;
    await eventually(() => self().pose.yaw === tick + 1);
    assert.deepEqual(self().pose, predicted);
  }
  assert.ok(Math.hypot(self().pose.x - start.x, self().pose.z - start.z) > 1000);

  const sequence = session.stride({ cast: { skill: session.skill("stomp") } });
  const { shown } = session;
  session.stride({ cast: { skill: 9 } });
  const { cast, claimed } = await eventually(() => all("castStarted")[0]);
  assert.deepEqual(
    [cast.sequence, Number(claimed.tick), claimed.fraction],
    [sequence, shown.tick, shown.fraction],
  );
  assert.equal((await eventually(() => all("castRefused")[0])).reason, Refusal.UNKNOWN_SKILL);
  assert.throws(() => session.skill("stump"), /there are: stomp/);
});

test("it resumes, and hears once of what it missed", async (t) => {
  const stack = new Stack(t);
  const server = await stack.serve(["tests/data/duel.toml"]);
  const sockets = [];
  let cut = false;
  const proxy = createServer((near) => {
    const far = dial(new URL(server.url).port, "127.0.0.1");
    for (const socket of [near, far]) sockets.push(socket.on("error", () => undefined));
    if (cut) near.destroy();
    else near.pipe(far).pipe(near);
  });
  await once(proxy.listen(0, "127.0.0.1"), "listening");
  stack.defer(() => (sockets.forEach((socket) => socket.destroy()), proxy.close()));

  const { session, all } = await join(stack, `ws://127.0.0.1:${proxy.address().port}`, {
    name: "ann",
    archetype: "knight",
  });
  const { id } = session;
  await server.batch({ player: "ann", damage: { amount: 1 } });
  await eventually(() => all("hit").length === 1);
  cut = true;
  sockets.forEach((socket) => socket.destroy());
  await eventually(() => all("drop").length === 1);
  await server.batch(
    { player: "ann", damage: { amount: 2 } },
    { player: "ann", set_property: { name: "gold", value: "5" } },
  );
  cut = false;
  await eventually(() => all("resume").length === 1);
  assert.deepEqual(
    [session.id, all("resume"), all("hit").map(({ damage }) => damage)],
    [id, [false], [1n, 2n]],
  );
  assert.equal(session.entities.get(id).properties.get("gold"), "5");
  session.leave();
  await server.says(/ left /);
});

test("it passes on the notice of a server that drains", async (t) => {
  const stack = new Stack(t);
  const server = await stack.serve(["--drain", "1h"]);
  const { session, all } = await join(stack, server.url, {});
  const status = server.stop("SIGTERM");
  const stopsInMs = await eventually(() => all("notice")[0]);
  assert.ok(3_000_000 < stopsInMs && stopsInMs <= 3_600_000);
  session.leave();
  assert.equal(await status, 0);
});

test("it ends at a message of over 64 MiB", () => {
  for (const extra of [0, 1]) {
    const session = new Session({}, {});
    session.open(() => undefined);
    session.receive(Uint8Array.of(0x80 + extra, 0x80, 0x80, 0x20));
    assert.equal(/limit of 64 MiB/.test(session.ending?.detail), extra > 0);
  }
});

test("it says why it could not join", async (t) => {
  const stack = new Stack(t);
  const server = await stack.serve();
  const { ending } = (await join(stack, server.url, { archetype: "knigth" })).session;
  assert.equal(ending.reason, "bad_hello");
  assert.match(ending.detail, /did you mean "knight"/);
  await server.stop();
  for (const url of [server.url, "no url"]) {
    assert.equal((await join(stack, url)).session.ending.reason, "unreachable");
  }
});

test("it follows a hand-off to another server, and keeps its handlers", async (t) => {
  const stack = new Stack(t);
  const serve = () => stack.serve(["tests/data/duel.toml", "--journal", stack.folder()]);
  const [source, destination] = [await serve(), await serve()];
  await destination.call("rooms", { id: "far" });
  const { session, all } = await join(stack, source.url, { name: "ann", archetype: "knight" });
  const far = (item) => destination.call("rooms/far/batch", { items: [item] });

  await source.batch({ player: "ann", damage: { amount: 30 } });
  const { items } = await source.batch({ player: "ann", hand_off: { to: "far" } });
  const { character, generation, data } = items[0].parcel;
  await eventually(() => !session.joined);
  await far({ import_parcel: { data, stage: true } });
  const server = { web_address: destination.url.slice("ws://".length) };
  await source.batch({ settle_hand_off: { character, generation, verdict: "accepted", server } });

  await eventually(() => session.joined || session.ending);
  assert.deepEqual([session.room, all("drop").length, all("resume")], ["far", 1, [false]]);
  assert.equal(session.entities.get(session.id).condition.health, 70n);
  await far({ player: "ann", damage: { amount: 5 } });
  await eventually(() => all("hit").length === 2);
});
