import { expect, test } from "vitest";
import { succeeded } from "../support/results";
import type { Scene } from "./scene";

export function waiting(scene: Scene): void {
  test("holds the next step back until the text has appeared", async () => {
    await succeeded(
      scene.act(
        { action: "click", name: "Load" },
        { action: "wait", text: "Finished", ms: 30_000 },
        { action: "click", name: "Save" },
      ),
    );
    expect(await scene.form.received()).toEqual([
      { event: "click", widget: "Load" },
      { event: "loaded" },
      { event: "click", widget: "Save" },
    ]);
  });

  test("for an element to go times out while it stays, and ends once it has gone", async () => {
    const gone = { action: "wait", name: "Dismiss", gone: true };
    const save = { action: "click", name: "Save" };
    expect((await scene.act({ ...gone, ms: 100 }, save)).code).toBe("timeout");
    expect(await scene.form.received()).toEqual([]);
    await succeeded(scene.act({ action: "click", name: "Dismiss" }, gone, save));
    expect((await scene.form.received()).map(({ widget }) => widget)).toEqual(["Dismiss", "Save"]);
  });

  test("an expectation that does not hold is a mismatch, and guards the steps after it", async () => {
    const guard = { action: "expect", name: "Subscribe", state: "checked" };
    expect((await scene.act(guard, { action: "click", name: "Save" })).code).toBe("mismatch");
    expect(await scene.form.received()).toEqual([]);
  });
}
