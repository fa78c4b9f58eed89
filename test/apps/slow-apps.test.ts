import { describe, expect, test } from "vitest";
import { openChromium } from "../support/toolkit-apps";
import { expectCode, expectValues, SharedDesktop } from "./fixtures/shared-desktop";
import { openNative } from "./fixtures/specimens";

/** The bound that the product states. */
const VERDICT_MS = 5_000;

const shared = new SharedDesktop();

describe.each(["GTK 3", "Qt"] as const)("a frozen %s app", (toolkit) => {
  test.each([
    ["computer_observe", {}],
    ["computer_act", { steps: [{ action: "click", name: "Item 1" }] }],
  ])("gives %s app_not_responding in time, holds up no other app, and works once it thaws", async (tool, args) => {
    const other = await shared.forThisTest(shared.desktop.openForm());
    const app = await shared.forThisTest(openNative(shared.desktop, toolkit));
    await shared.observe(other);
    // One call meets an app that Deskhand has never seen, and the other one that it knows.
    if (tool === "computer_act") await shared.observe(app);
    process.kill(await app.pid(), "SIGSTOP");

    const started = performance.now();
    const verdict = shared.call(tool, app, args).then((result) => ({ result, ms: performance.now() - started }));
    const answer = shared.act(other, { action: "click", name: "Save" });
    expect(await Promise.race([verdict.then(() => "frozen"), answer.then(() => "other")])).toBe("other");
    const { result, ms } = await verdict;
    expectCode(result, "app_not_responding");
    expect(ms).toBeLessThan(VERDICT_MS);
    expect(await other.received()).toEqual([{ event: "click", widget: "Save" }]);

    process.kill(await app.pid(), "SIGCONT");
    expect(await app.received()).toEqual([]);
    await shared.act(app, { action: "type", name: "Line", text: "thawed" });
    await expectValues(app, { Line: "thawed" });
  });
});

test.each(["click", "perform"])(
  "a %s that opens a modal dialog reports it, and the app still answers",
  async (action) => {
    const form = await shared.forThisTest(shared.desktop.openForm());
    const { text } = await shared.act(form, {
      action,
      name: "Rename",
      value: action === "perform" ? "click" : undefined,
    });
    expect(text).toMatch(/^\+ .*"Choose a name".* modal dialog/m);
    expect((await shared.observe(form)).text).toContain('textbox "New name"');
    await shared.act(form, { action: "click", name: "Cancel" });
    await form.saw({ event: "dialog", widget: "Cancel" });
  },
);

describe("Chromium right after its start", () => {
  const PAGE = "<title>Cold page</title><button>Warm up</button>";

  test("is observed with its page's tree", async () => {
    const opening = openChromium(shared.desktop, PAGE);
    await shared.x11.window("Cold page");
    const result = await shared.call("computer_observe", { title: "Cold page" });
    await using _page = await opening;
    expect(result.text).toContain('button "Warm up"');
  });

  test("with accessibility off gives its page's tree, or says how to turn that on", async () => {
    await using page = await openChromium(shared.desktop, PAGE, { flags: ["--disable-renderer-accessibility"] });
    const { text } = await shared.call("computer_observe", page);
    expect(text).toMatch(/button "Warm up"|--force-renderer-accessibility/);
  });
});
