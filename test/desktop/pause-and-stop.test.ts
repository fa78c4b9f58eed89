import { describe, expect, test } from "vitest";
import { succeeded } from "../support/results";
import { SharedForm } from "./shared-form";

const shared = new SharedForm();
const allowedClient = () => shared.deskhand.library({ allow: ["form"] });

describe("the person", () => {
  test.each([
    ["pause", "paused"],
    ["stop", "stopped"],
  ])("ends a running call with `deskhand %s`, which outlasts the service until `resume`", async (command, code) => {
    const client = allowedClient();
    const { result } = await shared.startLongCall(client);
    expect((await shared.deskhand.cli([command])).exitCode).toBe(0);
    expect((await result).code).toBe(code);
    await shared.expectClickRefused(client, code);
    expect((await client.call("computer_screenshot", { app: "form" })).code).toBe(code);

    await shared.deskhand.crash("service");
    const later = allowedClient();
    await shared.expectClickRefused(later, code);
    expect((await later.call("computer_status", {})).text).toContain(code);
    expect((await shared.deskhand.cli(["resume"])).exitCode).toBe(0);
    await shared.expectClickArrives(later);
  });

  test("keeps one-time consent through Pause, and ends it with Stop", async () => {
    const editor = await shared.deskhand.editor();
    const client = shared.deskhand.library();
    await shared.expectClickArrives(client, () => editor.answer("once"));
    for (const hold of ["paused", "running"] as const) await editor.client.request("hold", { hold });
    await shared.expectClickArrives(client);
    for (const hold of ["stopped", "running"] as const) await editor.client.request("hold", { hold });
    await shared.expectClickRefused(client, "denied", () => editor.answer("decline"));
  });

  test("can resume only from the editor while one is attached", async () => {
    const editor = await shared.deskhand.editor();
    await shared.deskhand.cli(["pause"]);
    await expect.poll(() => editor.state?.hold, { timeout: 30_000 }).toBe("paused");
    expect(await shared.deskhand.cli(["resume"])).toMatchObject({
      exitCode: 3,
      stderr: expect.stringMatching(/^not_granted: /),
    });
    await shared.expectClickRefused(allowedClient(), "paused");
    await editor.client.request("hold", { hold: "running" });
    await shared.expectClickArrives(allowedClient(), () => editor.answer("once"));
  });

  test("gets back a key that the agent holds down, by pausing", async () => {
    const devices = await shared.desktop.x11.inputDevices();
    const result = shared.act(allowedClient(), { action: "key", key: "F6", hold_ms: 300_000 });
    await shared.form.saw({ event: "key", value: "f6" });
    await shared.deskhand.cli(["pause"]);
    expect((await result).code).toBe("paused");
    await expect.poll(() => shared.desktop.x11.heldInput(), { timeout: 30_000 }).toEqual([]);
    await shared.deskhand.close();
    await expect.poll(() => shared.desktop.x11.inputDevices(), { timeout: 30_000 }).toEqual(devices);
  });
});

describe("computer_stop", () => {
  test("ends the client's running call and keeps its consent, which `revoke` gives up", async () => {
    const editor = await shared.deskhand.editor();
    const client = await shared.deskhand.mcp();
    const [{ result }] = await Promise.all([shared.startLongCall(client), editor.answer("once")]);
    await succeeded(client.call("computer_stop"));
    expect((await result).code).toBe("stopped");
    await shared.expectClickArrives(client);
    await succeeded(client.call("computer_stop", { scope: "revoke" }));
    await shared.expectClickRefused(client, "denied", () => editor.answer("decline"));
  });

  test("stops other clients only with `all`", async () => {
    const [stopper, other] = [allowedClient(), allowedClient()];
    const { result } = await shared.startLongCall(other);
    await succeeded(stopper.call("computer_stop", { scope: "revoke" }));
    await succeeded(other.call("computer_status", {}));
    expect(await Promise.race([result, "running"])).toBe("running");
    await succeeded(stopper.call("computer_stop", { scope: "all" }));
    expect((await result).code).toBe("stopped");
    await shared.expectClickRefused(other, "stopped");
  });
});

test("a call that its MCP client cancels runs no further step, and frees the app", async () => {
  const client = await shared.deskhand.mcp("--allow", "form");
  const cancel = new AbortController();
  const { result } = await shared.startLongCall({ call: (tool, args) => client.call(tool, args, cancel.signal) });
  cancel.abort();
  await expect(result).rejects.toThrow();
  await shared.expectClickArrives(client);
});
