// The arena must never show other evidence than was asked for, nor hide that something has failed.
import assert from "node:assert/strict";
import test from "node:test";
import { Stack, eventually, program } from "../typescript/support.js";
import { figure, pixelsOf, play, visit } from "./support.js";

test("each of three like hits in a tick opens its own evidence, as does a kill", async (t) => {
  const { server, page } = await play(t);
  await server.batch(...Array(3).fill({ player: "you", damage: { amount: 10 } }));
  const rows = page.locator("#feed button.hit");
  await eventually(async () => (await rows.count()) === 3);
  for (const [row, health] of [70, 80, 90].entries()) {
    await rows.nth(row).click();
    await page.waitForSelector(`#headline:has-text("health ${health}")`);
  }
  await server.batch({ player: "you", damage: { amount: 70 } });
  await page.locator("#kills button").dispatchEvent("click");
  await page.waitForSelector("#headline:has-text('70 damage, health 0')");
});

test("of seven victims the clicked one comes first, with a count", async (t) => {
  const { page, spawn, click } = await play(t);
  let farthest;
  for (let x = 2; x < 9; ++x) farthest = await spawn("dummy", x, 0);
  await click(0, 3);
  await page.click(`#feed button.hit:has-text("dummy #${farthest}")`);
  await page.waitForSelector("#unlisted:has-text('It hit 7.')");
  assert.match(await page.textContent("#findings li"), new RegExp(`^#${farthest} `));
});

test("a rewind that was cut shows both moments", async (t) => {
  const { server, page, spawn, click } = await play(t);
  const entity = await spawn("dummy", 3, 3);
  await page.fill("#lag", "400");
  const corners = [
    [3, 3],
    [-3, 3],
    [-3, -3],
    [3, -3],
  ];
  const waypoints = Array(15)
    .fill(corners)
    .flat()
    .map(([x, z]) => ({ x, z }));
  await eventually(async () => {
    await server.batch({ entity, route: { waypoints } });
    await click(0, 3);
    await page.locator("#feed button.hit").first().dispatchEvent("click");
    await page.waitForSelector("#verified:has-text('bit for bit')");
    return page.isVisible("#claimed-key");
  });
  await eventually(async () => (await pixelsOf(page, "#exhibit", [0xc7, 0x9b, 0xff])) > 0);
});

test("a referee's rulings are listed, and each has a picture", async (t) => {
  const stack = new Stack(t);
  const server = await stack.serve(["--journal", stack.folder()]);
  await server.call("rooms", { id: "main", referee: {} });
  const body = { shape: "cylinder", radius: 0.5, height: 2 };
  const judge = { area: { shape: "circle", radius: 2 }, from_caster: true, targets: [9] };
  const items = [
    { entity: 7, place: { at: [0, 0, 0], body } },
    { entity: 9, place: { at: [0, 0, 6], body } },
    { entity: 7, judge: { ...judge, label: "nova" } },
  ];
  await server.call("rooms/main/batch", { items, time_ms: 1000, key: "kept" });
  const page = await visit(stack, server.arena);
  await page.click("#mode-replay");
  await page.click("#feed button:has-text('nova')");
  await page.waitForSelector("#sheet :text('3.5 m outside')");
  await eventually(() => page.locator("#picture").evaluate((image) => image.naturalWidth > 0));
});

test("a replay goes on after a fetch has failed", async (t) => {
  const stack = new Stack(t);
  const view = stack.start(program("riposte"), ["view", "tests/data/journal-1/rooms"]);
  const page = await visit(stack, (await view.says(/http:\S+/))[0]);
  await page.route(/clip/, (route) => route.abort());
  await page.reload();
  await page.waitForSelector("#status:has-text('The journal cannot be shown')");
  assert.doesNotMatch(await page.textContent("#status"), /fetch/);
  await page.unroute(/clip/);
  await eventually(async () => Number(await figure(page, "tick").textContent()) > 0);
  await page.waitForSelector("#status", { state: "hidden" });
});

test("a refused join and a closed room are each named", async (t) => {
  const stack = new Stack(t);
  const env = { RIPOSTE_TOKEN_KEY: "a-token-key-that-is-only-for-these-tests" };
  const server = await stack.serve([], env);
  await server.call("rooms", { id: "main" });
  const page = await visit(stack, server.arena);
  await page.fill("input[name=token]", "no token");
  assert.ok(await page.isHidden("input[name=name]"));
  await page.click("#join button");
  await page.waitForSelector("#notice:has-text('You could not join'):has-text('token')");

  await page.click("#mode-spectate");
  await eventually(async () => Number(await figure(page, "tick").textContent()) > 0);
  await fetch(`${server.arena}v1/rooms/main`, { method: "DELETE" });
  await page.waitForSelector("#notice:text-matches('closed|no longer here')");
  assert.ok(await page.isHidden("#join"));
});
