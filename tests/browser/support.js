// Drives the arena in a real browser: the Chromium on PATH, or the one named in CHROMIUM, or the
// Firefox named in FIREFOX.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { join } from "node:path";
import playwright from "playwright-core";
import { Stack, eventually, patienceMs } from "../typescript/support.js";

function launch(downloads) {
  const { CHROMIUM, FIREFOX } = process.env;
  const firefoxUserPrefs = { "browser.download.folderList": 2, "browser.download.dir": downloads };
  if (FIREFOX) return playwright._bidiFirefox.launch({ executablePath: FIREFOX, firefoxUserPrefs });
  const executablePath =
    CHROMIUM ?? execFileSync("sh", ["-c", "command -v chromium"], { encoding: "utf8" }).trim();
  return playwright.chromium.launch({ executablePath });
}

/** The test fails if the page throws, or asks anything of another host. It saves files in `downloads`. */
export async function visit(stack, url, downloads = stack.folder()) {
  const browser = await launch(downloads);
  const faults = [];
  stack.defer(() => assert.deepEqual(faults, []), "last");
  stack.defer(() => browser.close());
  // Without its policy, so that a name which became markup would really run.
  const page = await browser.newPage({ bypassCSP: true });
  page.setDefaultTimeout(patienceMs);
  page.on("pageerror", (error) => faults.push(error));
  page.on("request", (request) => {
    // A blob's and a data URL have no host.
    const { hostname } = new URL(request.url());
    if (hostname !== "" && hostname !== new URL(url).hostname) faults.push(request.url());
  });
  page.on("download", (file) => file.saveAs(join(downloads, file.suggestedFilename())));
  await page.goto(url);
  return page;
}

export const figure = (page, name) => page.locator(`#figures dt:text-is("${name}") + dd`);

/** How many of a canvas's pixels have about that colour. */
export function pixelsOf(page, canvas, colour) {
  return page.locator(canvas).evaluate((element, wanted) => {
    const { data } = element.getContext("2d").getImageData(0, 0, element.width, element.height);
    let count = 0;
    for (let i = 0; i < data.length; i += 4)
      count += wanted.every((value, part) => Math.abs(data[i + part] - value) < 30);
    return count;
  }, colour);
}

/** Where a spot is on the page, in metres from the player. The camera gives a metre 34 pixels. */
export async function spotOf(page, x, z) {
  const stage = await page.locator("#stage").boundingBox();
  return [stage.x + stage.width / 2 + 34 * x, stage.y + stage.height / 2 - 34 * z];
}

/** How red the stage is at such a spot. */
export const redAt = (page, x, z) =>
  page.locator("#stage").evaluate(
    (stage, [x, z]) => {
      const pen = stage.getContext("2d");
      return pen.getImageData(stage.width / 2 + 34 * x, stage.height / 2 - 34 * z, 1, 1).data[0];
    },
    [x, z],
  );

/** The page plays a red hero at the origin of the playground. */
export async function play(test, env) {
  const stack = new Stack(test);
  const game = "tests/data/playground/game.toml";
  const server = await stack.serve([game, "--journal", stack.folder()], env);
  const page = await visit(stack, server.arena);
  await page.selectOption("select[name=team]", "red");
  await page.click("#join button");
  await page.waitForSelector("#skills button");
  const entities = async () =>
    (await (await fetch(`${server.arena}v1/rooms/main`)).json()).contents.entities;
  return {
    server,
    page,
    find: async (kind) => (await entities()).find(({ archetype }) => archetype === kind),
    spawn: async (archetype, x, z) => {
      const { items } = await server.batch({ spawn: { archetype, team: "blue", at: [x, 0, z] } });
      const { length } = await entities();
      await eventually(async () => Number(await figure(page, "entities").textContent()) === length);
      return items[0].entity;
    },
    click: async (x, z, button = "left") =>
      page.mouse.click(...(await spotOf(page, x, z)), { button }),
  };
}
