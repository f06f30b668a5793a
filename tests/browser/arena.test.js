// Each of the arena's modes, from one end to the other.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { readFileSync, readdirSync } from "node:fs";
import test from "node:test";
import { connect } from "riposte-client";
import { Stack, eventually, program } from "../typescript/support.js";
import { figure, pixelsOf, spotOf, visit } from "./support.js";

const markup = "<img src=x onerror=window.pwned=1>";

test("a player joins, casts, sees the hit and opens its evidence, and names stay text", async (t) => {
  const stack = new Stack(t);
  const server = await stack.serve(["--journal", stack.folder()]);
  const victim = connect(server.url, { name: markup, team: "blue", archetype: "mage" });
  stack.defer(() => victim.leave());
  await eventually(() => victim.joined);
  const page = await visit(stack, server.arena);
  await page.selectOption("select[name=archetype]", "knight");
  await page.click("#join button");
  await page.waitForSelector("#skills button");
  await server.batch(
    { player: "you", teleport: { at: [0, 0, 0] } },
    { player: markup, teleport: { at: [3, 0, 0] } },
    { player: markup, damage: { amount: 60 } },
  );
  const you = () => [...victim.entities.values()].find(({ name }) => name === "you");
  assert.ok(await page.isHidden("#minimap"), "the game has no bounds");
  await page.fill("#lag", "150");
  await page.keyboard.down("KeyW");
  await eventually(() => you()?.pose.x === 0 && you().pose.z > 0);
  await page.keyboard.up("KeyW");
  await server.batch({ player: "you", teleport: { at: [0, 0, 0] } });
  const settled = victim.tick + 30;
  await eventually(() => victim.tick > settled);
  await server.batch({ player: "you", teleport: { at: [0, 0, 0] } });

  const stage = await page.locator("#stage").boundingBox();
  const castRight = () =>
    page.mouse.click(stage.x + stage.width / 2 + 100, stage.y + stage.height / 2);
  await page.mouse.move(stage.x + stage.width / 2 + 100, stage.y + stage.height / 2);
  await eventually(() => Math.abs(you().pose.yaw - 9000) < 200);
  await castRight();
  await page.waitForSelector(`#kills li:has-text("${markup}")`);
  await page.click(`#feed button.hit:has-text("${markup}")`);
  await page.waitForSelector("#verified:has-text('bit for bit')");
  assert.equal(
    await page.textContent("#headline"),
    `you (knight) hits ${markup} (mage) with cleave: 20 damage, health 0`,
  );
  assert.match(
    await page.textContent("#findings li"),
    /<img src=x onerror=window.pwned=1> \(mage\)hit, [\d.]+ m inside/,
  );
  assert.ok(
    parseInt(await page.textContent("#facts dd:nth-of-type(2)")) >= 150,
    "the added lag is rewound",
  );
  assert.ok((await pixelsOf(page, "#exhibit", [0x4f, 0xd6, 0xa0])) > 20, "the ghost is drawn");

  await server.batch(
    { player: "you", damage: { amount: 1000 } },
    { player: "you", set_skill: { skill: "cleave", rank: 0 } },
  );
  await eventually(async () => (await castRight(), page.isVisible("#feed button.refusal")));
  await page.click("#feed button.refusal");
  await page.waitForSelector("#headline:has-text('refused')");
  assert.equal(
    await page.evaluate(() => document.querySelectorAll("img[src=x]").length + (window.pwned ?? 0)),
    0,
  );
});

test("a spectator needs the admin key, and can then pan over 2,000 entities", async (t) => {
  const stack = new Stack(t);
  const key = "an-admin-key-only-for-these-tests";
  const server = await stack.serve([], { RIPOSTE_ADMIN_KEY: key });
  await server.call("rooms", { id: markup });
  const at = (i) => [(i % 50) * 5, 0, Math.floor(i / 50) * 5];
  const items = Array.from({ length: 2000 }, (_, i) => ({
    spawn: { archetype: "mage", team: "blue", at: at(i) },
  }));
  await server.call(`rooms/${encodeURIComponent(markup)}/batch`, { items });
  const page = await visit(stack, server.arena);
  for (const given of ["wrong", key]) {
    await page.fill("#unlock input", given);
    await page.click("#unlock button");
    if (given !== key) await page.waitForSelector("#outage:has-text('not this server')");
  }
  await page.click("#mode-spectate");
  await eventually(async () => (await figure(page, "entities").textContent()) === "2000");
  assert.equal(await page.textContent("#rooms option"), `${markup} · 0 playing`);

  const blue = () => pixelsOf(page, "#stage", [0x5e, 0xb1, 0xff]);
  const whole = await eventually(async () => (await blue()) > 2000 * 4 && blue());
  await page.mouse.move(300, 400);
  await page.mouse.down();
  await page.mouse.move(800, 400);
  await page.mouse.up();
  await eventually(async () => (await blue()) < 0.6 * whole);
  await page.mouse.wheel(0, -1200);
  await page.check("#show-colliders");
  await eventually(async () => (await pixelsOf(page, "#stage", [0x4f, 0xd6, 0xa0])) > 0);
});

test("a journal opens with its violations marked, and can be scrubbed", async (t) => {
  const stack = new Stack(t);
  const view = stack.start(program("riposte"), ["view", "tests/data/journal-1/rooms"]);
  const page = await visit(stack, (await view.says(/http:\S+/))[0]);
  assert.ok(await page.isDisabled("#mode-play"));
  const mark = page.locator("#marks .violation").last();
  const [, tick] = (await mark.getAttribute("title")).match(/^cheater-1 .+, on tick (\d+)$/);
  await mark.click();
  await eventually(async () => (await figure(page, "tick").textContent()) === tick);
  await page.waitForSelector("#feed .violation:has-text('cheater-1')");
  await page.waitForSelector("#sheet dt:text('What was allowed')");
  const headline = await page.textContent("#headline");
  await page.reload();
  await page.waitForSelector("#sheet dt:text('What was allowed')");
  assert.equal(await page.textContent("#headline"), headline);
  await eventually(async () => (await figure(page, "tick").textContent()) === tick);
  await page.fill("#scrub", "200");
  await eventually(async () => (await figure(page, "tick").textContent()) === "200");
  await page.click("#feed button.hit");
  await page.waitForSelector("#exhibit");
  await page.waitForSelector("#verified:has-text('bit for bit')");
});

test("a name leads to a case, its evidence and a file that verifies", async (t) => {
  const stack = new Stack(t);
  const view = stack.start(program("riposte"), ["view", "tests/data/journal-1/rooms"]);
  const downloads = stack.folder();
  const page = await visit(stack, (await view.says(/http:\S+/))[0], downloads);
  await page.click("#mode-players");
  await page.waitForSelector("#ranking a:has-text('cheater-1')");
  await page.fill("#search input", "CHEAT");
  await page.click("#search button");
  await page.click("#worst a");
  await page.waitForSelector("#headline:has-text('cheater-1')");
  await page.reload();
  await page.waitForSelector("#case-title:has-text('cheater-1')");
  await page.waitForSelector("#verified:has-text('bit for bit')");
  for (const image of ["#charts", "#picture"])
    await eventually(() => page.locator(image).evaluate((element) => element.naturalWidth > 0));

  await page.click("#export");
  const isWhole = (path) =>
    path.endsWith(".html") && readFileSync(path, "utf8").includes("</html>");
  const file = await eventually(() =>
    readdirSync(downloads)
      .map((name) => `${downloads}/${name}`)
      .find(isWhole),
  );
  const verdict = execFileSync(program("riposte"), ["replay", file, "--verify"], {
    encoding: "utf8",
  });
  assert.match(verdict, /ticks verified/);
});

test("a reload keeps a player's character, and a dead one is told so", async (t) => {
  const stack = new Stack(t);
  const server = await stack.serve(["tests/data/traveller/game.toml"]);
  const page = await visit(stack, server.arena);
  await page.selectOption("select[name=team]", "blue");
  await page.click("#join button");
  await page.waitForSelector("#skills button");
  await server.batch(
    { player: "you", damage: { amount: 37 } },
    { player: "you", set_property: { name: "gold", value: "12" } },
  );
  await page.reload();
  await page.waitForSelector("#pools :text('health 63 / 100')");
  await page.waitForSelector("#properties :text('gold 12')");
  await server.batch({ player: "you", damage: { amount: 63 } });
  await page.waitForSelector("#status:has-text('You are dead')");
  await server.call("rooms/main/pause", {});
  await page.waitForSelector("#status:has-text('paused')");
});

test("a spectator stays with its room among three, through a restart", async (t) => {
  const stack = new Stack(t);
  const flags = ["--journal", stack.folder()];
  const server = await stack.serve(flags);
  for (const [count, id] of ["a", "b", "c"].entries()) {
    await server.call("rooms", { id });
    const items = Array(count + 1).fill({ spawn: { archetype: "mage" } });
    await server.call(`rooms/${id}/batch`, { items, key: "kept" });
  }
  const page = await visit(stack, server.arena);
  await page.click("#mode-spectate");
  await page.selectOption("#rooms", { label: "b · 0 playing" });
  await eventually(async () => (await figure(page, "entities").textContent()) === "2");

  await server.stop("SIGKILL");
  await page.waitForSelector("#outage");
  await stack.serve([...flags, "--admin-port", new URL(server.arena).port]);
  await page.waitForSelector("#outage", { state: "hidden" });
  await page.waitForSelector("#status", { state: "hidden" });
  assert.equal(await page.textContent("#rooms :checked"), "b · 0 playing");
  assert.equal(await figure(page, "entities").textContent(), "2");
  await page.click("#mode-replay");
  await page.waitForSelector("#marks .restart");
});

const colours = { path: [0xc7, 0x9b, 0xff], altitude: [0x7f, 0xe3, 0xf0] };

test("on a map a player walks a path, aims up, jumps, and sees a hit from the side", async (t) => {
  const stack = new Stack(t);
  const server = await stack.serve(["tests/data/yard_shots.toml", "--journal", stack.folder()]);
  let highest = 0;
  const you = () => [...bat.entities.values()].find(({ name }) => name === "you")?.pose;
  const onTick = () => (highest = Math.max(highest, you()?.y ?? 0));
  const bat = connect(server.url, { name: "bat", archetype: "bat" }, { onTick });
  stack.defer(() => bat.leave());
  await eventually(() => bat.joined);
  await server.batch({ player: "bat", teleport: { at: [4.5, 8, -5] } });
  const page = await visit(stack, server.arena);
  await page.click("#join button");
  await page.waitForSelector("#skills button");

  const shows = (canvas, colour) =>
    eventually(async () => (await pixelsOf(page, canvas, colour)) > 10);
  await shows("#stage", colours.altitude);
  await shows("#minimap", [0x8f, 0xa3, 0xa0]);

  const point = async (x, z) => page.mouse.move(...(await spotOf(page, x, z)));
  const pitchIs = (least, most) =>
    eventually(async () => {
      const pitch = parseInt(await figure(page, "pitch").textContent());
      return least <= pitch && pitch <= most;
    });
  // The platform is 2.6 m up and 6.7 m away.
  await point(-1.5, -6.5);
  await pitchIs(21, 21);
  await page.mouse.down({ button: "right" });
  await page.mouse.up({ button: "right" });
  await shows("#stage", colours.path);
  await eventually(() => Math.hypot(you().x + 1500, you().y - 2600, you().z + 5500) < 100);
  await eventually(async () => (await pixelsOf(page, "#stage", colours.path)) === 0);

  await point(6, 0.5);
  await pitchIs(35, 37);
  await page.mouse.down();
  await page.mouse.up();
  await page.click("#feed button.hit");
  await page.waitForSelector("#side-target:has-text('bat')");
  assert.match(await page.textContent("#findings li"), /hit at \[4\.\d+, 8(\.\d+)?, -5/);
  await shows("#side-view", [0x4f, 0xd6, 0xa0]);
  await page.keyboard.press("KeyE");
  await eventually(() => highest > 3700);

  // Only once the map has come is anyone known to be in the air.
  for (const mode of ["spectate", "replay"]) {
    await page.click(`#mode-${mode}`);
    await page.reload();
    await shows("#stage", colours.altitude);
  }
});
