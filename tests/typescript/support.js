// Runs the real programs on loopback.
import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";

/** It is only there to end a test that has hung. */
export const patienceMs = 120_000;

export const program = (name) => join(process.env.RIPOSTE_BIN ?? "build/release/bin", name);

export async function eventually(ask) {
  for (const deadline = Date.now() + patienceMs; Date.now() < deadline; await sleep(5)) {
    const answer = await ask();
    if (answer) return answer;
  }
  assert.fail(`it never came true: ${ask}`);
}

/** All that one test has started, which ends in the reverse order. */
export class Stack {
  #ends = [];

  constructor(test) {
    test.after(async () => {
      for (const end of this.#ends.reverse()) await end();
    });
  }

  /** A check that may throw goes `last`, so that it leaves nothing running. */
  defer(end, order = "in turn") {
    this.#ends[order === "last" ? "unshift" : "push"](end);
  }

  folder() {
    const path = mkdtempSync(join(tmpdir(), "riposte-test-"));
    this.defer(() => rmSync(path, { recursive: true }));
    return path;
  }

  start(command, words, env = {}) {
    const child = spawn(command, words, { env: { ...process.env, ...env } });
    const running = { output: "", status: once(child, "close").then(([status]) => status) };
    for (const stream of [child.stdout, child.stderr])
      stream.on("data", (text) => (running.output += text));
    running.stop = (signal) => (child.kill(signal), running.status);
    running.says = (pattern) =>
      eventually(
        () =>
          running.output.match(pattern) ?? (child.exitCode !== null && assert.fail(running.output)),
      );
    this.defer(() => running.stop("SIGKILL"));
    return running;
  }

  async serve(words = [], env = {}) {
    const server = this.start(program("riposte"), ["serve", "--port", "0", ...words], {
      RIPOSTE_DRAIN: "0s",
      RIPOSTE_MAX_LOAD: "0",
      ...env,
    });
    const [, address, web, arena] = await server.says(
      /address=(\S+) \S+ web=(\S+) \S+ arena=(\S+) /,
    );
    const call = async (path, body) => {
      const headers = { Authorization: `Bearer ${env.RIPOSTE_ADMIN_KEY}` };
      const response = await fetch(`${arena}v1/${path}`, {
        method: "POST",
        headers,
        body: JSON.stringify(body),
      });
      const answer = await response.json();
      assert.ok(response.ok && (answer.items ?? []).every(({ ok }) => ok), JSON.stringify(answer));
      return answer;
    };
    return Object.assign(server, {
      address,
      url: `ws://${web}`,
      arena,
      call,
      batch: (...items) => call("rooms/main/batch", { items }),
    });
  }
}
