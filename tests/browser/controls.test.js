// What a player can do in the arena, and what it is shown and told.
import assert from "node:assert/strict";
import test from "node:test";
import { Stack, eventually } from "../typescript/support.js";
import { figure, play, redAt, spotOf, visit } from "./support.js";

const isNear = (entity, x, z, within) =>
  entity && Math.hypot(entity.at[0] - x, entity.at[2] - z) < within;

test("a right click attacks a giant by its outer metre", async (t) => {
  const { page, spawn, click } = await play(t);
  await spawn("giant", 9, 0);
  await click(4.5, 0, "right");
  await page.waitForSelector("#feed button.hit:has-text('jab')");
});

test("X cancels a cast", async (t) => {
  const { page, click } = await play(t);
  await page.keyboard.press("Digit2"); // It has no outline to tint the ground.
  await page.waitForSelector("#skills [aria-pressed=true]:has-text('jab')");
  const bare = await redAt(page, -1.5, 5.5);
  await page.keyboard.press("Digit3");
  // The skill's outline follows the pointer, which then moves away.
  await click(0, 3);
  await page.mouse.move(...(await spotOf(page, 0, -3)));
  await eventually(async () => (await redAt(page, -1.5, 5.5)) > bare + 8);
  await page.keyboard.press("KeyX");
  await eventually(async () => (await redAt(page, -1.5, 5.5)) <= bare + 8);
});

test("a pet goes and attacks where it is sent, and a click on the minimap walks", async (t) => {
  const { page, spawn, click, find } = await play(t);
  await spawn("dummy", 6, 4);
  await page.keyboard.press("Digit5");
  await click(0, 3);
  await eventually(async () => (await figure(page, "entities").textContent()) === "3");
  await page.keyboard.down("KeyF");
  await click(-4, -3, "right");
  await eventually(async () => isNear(await find("wolf"), -4, -3, 0.2));
  await click(6, 4, "right");
  await eventually(async () => (await find("dummy")).health < 100_000);
  await page.keyboard.up("KeyF");
  assert.ok(isNear(await find("hero"), 0, 0, 0.01));

  // It shows the 100 m of the bounds in 141 pixels.
  const map = await page.locator("#minimap").boundingBox();
  await page.mouse.click(map.x + map.width / 2 - 7, map.y + map.height / 2);
  await eventually(async () => isNear(await find("hero"), -5, 0, 1));
});

test("a drag aims a skill of two points", async (t) => {
  const { page, spawn } = await play(t);
  await spawn("dummy", 7, 4);
  await page.keyboard.press("Digit4");
  await page.mouse.move(...(await spotOf(page, 2, 4)));
  await page.mouse.down();
  await page.mouse.move(...(await spotOf(page, 4, 4)));
  await page.mouse.up();
  await page.waitForSelector("#feed button.hit:has-text('strip'):has-text('dummy')");
});

test("an area shows until it lands, and a hitbox follows its swing", async (t) => {
  const { server, page, spawn, click } = await play(t);
  await page.keyboard.press("Digit2");
  const entity = await spawn("giant", -12, 0);
  const bare = await redAt(page, -4.5, 0.5);
  await server.batch({ entity, cast: { skill: "ritual", yaw: 90 } });
  await eventually(async () => (await redAt(page, -4.5, 0.5)) !== bare);
  const tick = async () => Number(await figure(page, "tick").textContent());
  const later = (await tick()) + 45;
  await eventually(async () => (await tick()) > later);
  assert.notEqual(await redAt(page, -4.5, 0.5), bare);

  await page.check("#show-colliders");
  await page.keyboard.press("Digit6");
  assert.equal(await redAt(page, 3.5, 0.25), bare);
  await eventually(async () => (await click(0, 8), (await redAt(page, 3.5, 0.25)) > bare + 20));
});

test("a message reaches the game, and a player and a spectator are told who has won", async (t) => {
  const { server, page } = await play(t);
  const spectator = await visit(new Stack(t), `${server.arena}#mode=spectate`);
  await eventually(async () => (await figure(spectator, "entities").textContent()) === "1");
  const say = async (words) => {
    await page.click("#say input");
    await page.keyboard.type(words, { delay: 10 });
    await page.keyboard.press("Enter");
  };
  await say("<b>well</b> said");
  await page.waitForSelector("#properties span");
  assert.equal(await page.textContent("#properties"), "last words <b>well</b> said");
  await say("win");
  await page.waitForSelector("#notice:has-text('Victory! The red team has won.')");
  await spectator.waitForSelector("#notice:has-text('The match is over. The red team has won.')");
});

test("a player is told of a drain, and the header fits a narrow window", async (t) => {
  const { server, page } = await play(t, { RIPOSTE_DRAIN: "5min" });
  for (const width of [920, 1010, 1260]) {
    await page.setViewportSize({ width, height: 700 });
    const overflow = await page.locator("header").evaluate((h) => h.scrollWidth - h.clientWidth);
    assert.equal(overflow, 0, `at ${width} pixels`);
  }
  void server.stop("SIGTERM");
  await page.waitForSelector("#status:has-text('The server stops in')");
});
