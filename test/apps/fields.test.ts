import { readdir, readFile } from "node:fs/promises";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { refOf } from "../support/results";
import { expectCode, expectValues, SharedDesktop } from "./fixtures/shared-desktop";

const shared = new SharedDesktop();

async function storedText(): Promise<string> {
  const entries = await readdir(shared.deskhand.home, { recursive: true, withFileTypes: true });
  const files = entries.filter((entry) => entry.isFile()).map(({ parentPath, name }) => join(parentPath, name));
  return (await Promise.all(files.map((path) => readFile(path, "utf8").catch(() => "")))).join();
}

describe.each(["GTK 3", "GTK 4", "Qt", "Chromium"] as const)("in %s", (toolkit) => {
  test.each([
    { action: "type", text: "x" },
    { action: "paste", text: "x" },
    { action: "set_value", value: "x" },
  ])("$action into a read-only field is no success", async (step) => {
    const app = await shared.specimen(toolkit);
    const { isError, text } = await shared.attempt(app, { ...step, name: "Serial" });
    expect(text).not.toContain("confirmed");
    expect(isError || / sent/.test(text), text).toBe(true);
    await expectValues(app, { Serial: "SN-1" });
  });

  test("a click on a label is only sent", async () => {
    const app = await shared.specimen(toolkit);
    // The first click may take the focus from a field, which is a change.
    const click = { action: "click", name: "Caption" };
    const { text } = await shared.act(app, click, { action: "hover", name: "Line" }, click);
    expect(text).not.toContain("confirmed");
    expect(text).toMatch(/^3 click e\d+: sent/m);
  });

  test("a password is in no result, match or stored file", async () => {
    const app = await shared.specimen(toolkit);
    const secret = "quartz-Heron-42";
    const results = [await shared.act(app, { action: "type", name: "Password", text: secret, clear: true })];
    await expectValues(app, { Password: secret });
    const ref = refOf(await shared.observe(app), 'textbox "Password"');
    for (const args of [{}, { ref }, { role: "textbox" }, { changes: true }, { geometry: true }])
      results.push(await shared.observe(app, args));
    results.push(await shared.call("computer_screenshot", app, { marks: true }));
    results.push(await shared.attempt(app, { action: "expect", ref, value: "other" }));
    expect(results.map(({ text }) => text).join("\n")).not.toContain("Heron");
    expect((await shared.observe(app, { query: "Heron" })).text).toContain("Nothing matches");
    for (const guess of [{ value: secret }, { text: "Heron" }])
      expectCode(await shared.attempt(app, { action: "expect", ref, ...guess }), "mismatch");
    expect((await shared.attempt(app, { action: "select_text", ref, text: "Heron" })).isError).toBe(true);
    expect(await storedText()).not.toContain("Heron");
  });

  test("select_text selects a piece that follows an emoji, and typing replaces it", async () => {
    const app = await shared.specimen(toolkit);
    await shared.act(
      app,
      { action: "type", name: "Notes", text: "🐳 one two three", clear: true },
      { action: "select_text", name: "Notes", text: "two" },
    );
    await expectValues(app, { selection: "two" });
    await shared.act(app, { action: "type", text: "2" });
    await expectValues(app, { Notes: "🐳 one 2 three" });
    expectCode(await shared.attempt(app, { action: "select_text", name: "Notes", text: "e" }), "ambiguous");
    await shared.expectUndisturbed();
  });

  test("focus decides where the next keys go, and a snapshot names the focused element", async () => {
    const app = await shared.specimen(toolkit);
    await shared.act(app, { action: "focus", name: "Line" }, { action: "key", key: "o k" });
    await expectValues(app, { Line: "ok" });
    expect((await shared.observe(app)).text).toMatch(/^e\d+ textbox "Line" = "ok" focused$/m);
    await shared.act(app, { action: "expect", name: "Line", value: "ok", state: "focused" });
    await shared.expectUndisturbed();
  });
});

describe.each(["GTK 3", "Qt", "Chromium"] as const)("an element that is off screen in %s", (toolkit) => {
  test("is left out of a snapshot, announced, and found by query", async () => {
    const app = await shared.specimen(toolkit);
    const { text } = await shared.observe(app);
    expect(text).toContain('"Item 1"');
    expect(text).not.toContain('"Item 55"');
    expect(text).toMatch(/^… \d+ more off screen/m);
    expect((await shared.observe(app, { query: "item 55" })).text).toMatch(/^e\d+ button "Item 55" offscreen$/m);
  });

  test("is scrolled into view and clicked, below and then above", async () => {
    const app = await shared.specimen(toolkit);
    for (const name of ["Item 55", "Item 3"]) {
      await shared.act(app, { action: "click", name });
      await app.saw({ event: "click", widget: name });
      expect((await shared.observe(app)).text).toContain(`button "${name}"`);
    }
    await shared.expectUndisturbed();
  });
});
