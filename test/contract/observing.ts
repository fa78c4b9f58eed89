import { expect, test } from "vitest";
import { refOf, succeeded } from "../support/results";
import type { Scene } from "./scene";

export function observing(scene: Scene): void {
  test("shows each control of a covered window with its role, name, value and state", async () => {
    const { text } = await succeeded(scene.call("computer_observe"));
    const { width, height } = await scene.witness.bounds(scene.form.title);
    expect(text.split("\n")[0]).toContain(`"${scene.form.title}" ${width}x${height}`);
    for (const line of [
      /^e\d+ textbox "Name"/m,
      /^e\d+ textbox "Password".* password/m,
      /^e\d+ textbox "Serial" = "SN-1".* readonly/m,
      /^e\d+ checkbox "Subscribe"$/m,
      /^e\d+ slider "Volume" = "?0"? \(0 to 100\)/m,
      /^e\d+ combobox "Size" = "Small"/m,
      /^e\d+ button "Save"$/m,
      /^e\d+ button "Delete" disabled$/m,
      /^e\d+ text "Ready"$/m,
    ])
      expect(text).toMatch(line);
    expect(await scene.form.received()).toEqual([]);
    expect(await scene.witness.activeTitle()).toBe(scene.cover.title);
  });

  test("finds an item of a closed menu by query, without opening it", async () => {
    const { text } = await succeeded(scene.call("computer_observe", { query: "export" }));
    expect(text).toMatch(/^e\d+ menuitem "File > Export"/m);
    expect(text).not.toContain('"Save"');
    expect(await scene.form.received()).toEqual([]);
  });

  test("keeps an element's ref while the window changes around it", async () => {
    const before = await scene.call("computer_observe");
    await succeeded(scene.act({ action: "click", name: "Dismiss" }));
    await scene.form.saw({ event: "click", widget: "Dismiss" });
    const after = await scene.call("computer_observe");
    expect(after.text).not.toContain('"Dismiss"');
    expect(refOf(after, 'button "Load"')).toBe(refOf(before, 'button "Load"'));
  });
}
