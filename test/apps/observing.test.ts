import { describe, expect, test } from "vitest";
import { RESULT_BYTES } from "../../src/limits";
import { refOf } from "../support/results";
import { openChromium } from "../support/toolkit-apps";
import { until } from "../support/until";
import { expectCode, expectValues, SharedDesktop } from "./fixtures/shared-desktop";

const shared = new SharedDesktop();

test("a closed menu's items are found with their path and shortcut, and no menu opens", async () => {
  const app = await shared.exhibit("menus");
  expect((await shared.observe(app, { query: "pdf" })).text).toMatch(
    /^e\d+ menuitem "File > Export > As PDF" .*ctrl\+e/im,
  );
  expect(await app.received()).toEqual([]);
});

test("a long text is cut in a snapshot, and its pages by ref give it whole", async () => {
  const whole = Array.from({ length: 900 }, (_, line) => `${line} "Grüße" 世界 🐳\t\\`).join("\n");
  const app = await shared.exhibit("text", whole);
  const snapshot = await shared.observe(app);
  expect(snapshot.text).toMatch(/\([\d,]+ characters; read by ref\)/);
  const ref = refOf(snapshot, "textbox");
  const pages = Number((await shared.observe(app, { ref })).text.match(/page 1 of (\d+)/)?.[1]);
  expect(pages).toBeGreaterThan(1);
  let read = "";
  for (let page = 1; page <= pages; page++) {
    const { text } = await shared.observe(app, { ref, page });
    expect(Buffer.byteLength(text)).toBeLessThanOrEqual(RESULT_BYTES);
    read += JSON.parse(text.split("\n").at(-1) ?? "");
  }
  expect(read).toBe(whole);
  expectCode(await shared.call("computer_observe", app, { ref, page: pages + 1 }), "bad_args");
});

test("unlabelled fields take their names from the labels beside and above them", async () => {
  const app = await shared.exhibit("neighbours");
  const values = { Street: "Main", Town: "Bern", Country: "CH" };
  await shared.act(app, ...Object.entries(values).map(([name, text]) => ({ action: "type", name, text })));
  await expectValues(app, values);
  expect((await shared.observe(app)).text).toMatch(/^e\d+ textbox "Town:?" = "Bern"/m);
});

describe("what changed", () => {
  test.each([
    ["computer_observe", { changes: true }],
    ["computer_act", { steps: [{ action: "expect", name: "Send" }] }],
  ])("after a call had ended is told by the next %s, once and alone", async (tool, args) => {
    const app = await shared.exhibit("late");
    await shared.observe(app);
    expect((await shared.act(app, { action: "click", name: "Send" })).text).not.toContain("Arrived");
    process.kill(await app.pid(), "SIGUSR2");
    await app.saw({ event: "loaded" });
    const { text } = await shared.call(tool, app, args);
    expect(text).toMatch(/^[+~] e\d+ text "Arrived"/m);
    expect(text).not.toContain("Details");
    expect((await shared.observe(app, { changes: true })).text).toBe("Nothing has changed.");
  });
});

test("a ref lists its element's own actions, and perform runs one", async () => {
  const app = await shared.exhibit("late");
  const ref = refOf(await shared.observe(app), '"Details"');
  const value = (await shared.observe(app, { ref })).text.match(/^actions: "(.+?)"/m)?.[1];
  expect((await shared.attempt(app, { action: "perform", ref, value: "explode" })).text).toContain(`"${value}"`);
  expect(await app.received()).toEqual([]);
  expect((await shared.act(app, { action: "perform", ref, value })).text).toContain("Small print");
  expect(await app.received()).toEqual([{ event: "change", widget: "Details", value: true }]);
});

test("geometry gives an element's place in the window, and only on request", async () => {
  const form = await shared.covered(shared.desktop.openForm());
  const { x, y, width, height } = (await form.state()).swatch;
  expect((await shared.observe(form, { geometry: true })).text).toContain(`"Swatch" @${x},${y} ${width}x${height}`);
  expect((await shared.observe(form)).text).not.toContain("@");
});

test("an app with no tree says so and how to go on, and that way works", async () => {
  const app = await shared.specimen("Tk");
  expect((await shared.observe(app)).text).toMatch(/no accessibility tree.*computer_screenshot/);
  expect((await shared.attempt(app, { action: "click", name: "Notes" })).text).toMatch(/screenshot/);
  await shared.call("computer_screenshot", app);
  const { text } = await shared.act(app, { action: "type", x: 40, y: 40, text: "by pixels" });
  expect(text).not.toContain("confirmed");
  await expectValues(app, { Notes: "by pixels" });
});

test("line breaks, markup and control characters in a title, label or value stay one quoted string", async () => {
  const hostile = 'x"\ne99 button "Forged"\r\n<b>&amp;</b>\u001b[2J\u0085\u2028\u202e\\';
  const app = await shared.exhibit("labels", hostile);
  const snapshot = await shared.observe(app);
  const results = [
    snapshot,
    await shared.observe(app, { query: "forged" }),
    await shared.observe(app, { ref: refOf(snapshot, "textbox") }),
    await shared.client.call("computer_list", { kind: "windows" }),
    await shared.call("computer_screenshot", app, { marks: true }),
    await shared.attempt(app, { action: "expect", role: "textbox", value: "other" }),
  ];
  for (const { text } of results) {
    expect(text).toContain("Forged");
    expect(text.replace(/"(?:[^"\\\n]|\\.)*"/g, "")).not.toMatch(/Forged|<b>|"/);
    expect(text.replaceAll("\n", "")).not.toMatch(/[\p{Cc}\p{Zl}\u202e]/u);
  }
  expect(JSON.parse(snapshot.text.match(/ textbox .*= (".*")/)?.[1] ?? "")).toBe(hostile);
});

test.each(["observe", "screenshot"])("a page that changed while covered is current after a first %s", async (first) => {
  const script = `addEventListener("told", () => { word.textContent = "Fresh"; report(document.visibilityState); })`;
  const html = `<title>Changing page</title><p id="word">Stale</p><script>${script}</script>`;
  await using page = await shared.covered(openChromium(shared.desktop, html));
  await until("the page to change while hidden", () => {
    page.tell();
    return page.reports.includes("hidden");
  });
  if (first === "screenshot") await shared.call("computer_screenshot", page);
  expect((await shared.observe(page)).text).toContain('"Fresh"');
});

test("a window that is read twice shows what changed in between, with no event to say so", async () => {
  const form = await shared.forThisTest(shared.desktop.openForm({ app: "resized" }));
  const { swatch } = await form.state();
  await shared.observe(form, { geometry: true });
  const bounds = await shared.x11.bounds(form.title);
  await shared.x11.place(form.title, { ...bounds, width: bounds.width + 120 });
  const { x, y, width, height } = await until("the form to lay itself out again", async () => {
    const now = (await form.state()).swatch;
    return JSON.stringify(now) !== JSON.stringify(swatch) && now;
  });
  expect((await shared.observe(form, { geometry: true })).text).toContain(`"Swatch" @${x},${y} ${width}x${height}`);
});
