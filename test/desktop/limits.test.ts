import { beforeEach, expect, test } from "vitest";
import { LIMITS } from "../../src/limits";
import { succeeded } from "../support/results";
import { exchange, HELLO } from "./raw-socket";
import { SAVE, SharedForm } from "./shared-form";

const shared = new SharedForm();
const allowedClient = () => shared.deskhand.library({ allow: ["form", "clipboard"] });
const servicePids = () => shared.deskhand.processes("service").map(({ pid }) => pid);

beforeEach(() => {
  shared.deskhand.env.NODE_OPTIONS = "--max-old-space-size=192";
});

/** `overstep` must leave the app untouched, and the same service at work. */
async function harmless(overstep: (client: ReturnType<typeof allowedClient>) => Promise<void>): Promise<void> {
  const client = allowedClient();
  await succeeded(client.call("computer_stop", {}));
  const before = servicePids();
  await overstep(client);
  await shared.expectClickArrives(client);
  expect(servicePids()).toEqual(before);
}

test("too many steps, too much text and too long a wait are refused before any step runs", () =>
  harmless(async (client) => {
    const typing = (bytes: number) => ({ action: "type", name: "Notes", text: "é".repeat(bytes / 2) });
    for (const steps of [
      Array(LIMITS.steps + 1).fill(SAVE),
      Array(100_000).fill(SAVE),
      [SAVE, typing(LIMITS.textBytes + 2)],
      [SAVE, typing(LIMITS.textBytes), typing(2)],
      [SAVE, typing(LIMITS.messageBytes - 10_000)],
      [SAVE, typing(LIMITS.messageBytes + 2)],
      [SAVE, { action: "wait", ms: LIMITS.waitMs + 1 }],
      [SAVE, { action: "key", key: "F6", hold_ms: LIMITS.waitMs, repeat: 2 }],
    ])
      expect((await client.call("computer_act", { app: "form", steps })).code).toBe("too_large");
    const text = "x".repeat(LIMITS.textBytes + 1);
    expect((await client.call("computer_clipboard", { action: "write", text })).code).toBe("too_large");
  }));

test("the service hangs up on a message that is announced as too long, or that never ends", () =>
  harmless(async () => {
    const never = () => false;
    await exchange(shared.deskhand, [HELLO, `Content-Length: ${LIMITS.messageBytes + 1}\r\n\r\n`], never);
    await exchange(shared.deskhand, Array(70).fill(Buffer.alloc(1_000_000, "x")), never);
  }));

test("one call more than the queue holds is refused while the others wait", () =>
  harmless(async (client) => {
    const editor = await shared.deskhand.editor();
    const calls = Array.from({ length: LIMITS.queuedCalls + 1 }, () => shared.act(client, SAVE));
    expect((await Promise.race(calls)).code).toBe("too_large");
    await succeeded(client.call("computer_stop", {}));
    expect((await Promise.all(calls)).filter(({ code }) => code === "stopped")).toHaveLength(LIMITS.queuedCalls);
    await editor.close();
  }));

test("one client too many is refused, and gets in once another has left", () =>
  harmless(async () => {
    const others = Array.from({ length: LIMITS.clients - 1 }, allowedClient);
    await Promise.all(others.map((other) => succeeded(other.call("computer_stop", {}))));
    const late = allowedClient();
    await shared.expectClickRefused(late, "too_large");
    await others[0]?.close();
    await shared.expectClickArrives(late);
  }));
