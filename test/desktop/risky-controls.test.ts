import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { describe, expect, test } from "vitest";
import { centre } from "../../src/geometry";
import { Form } from "../support/form";
import { Picture } from "../support/picture";
import { type Caller, refOf, succeeded } from "../support/results";
import { openChromium } from "../support/toolkit-apps";
import { PATIENCE, SharedForm } from "./shared-form";

const SCRIPT = fileURLToPath(new URL("../fixtures/till.py", import.meta.url));
const TILL = { app: "till", title: "The till", colour: "#20c060" };
const BUY = { action: "click", name: "Buy" };

const shared = new SharedForm(async (desktop) => {
  const log = join(desktop.session.home, "till.log");
  await desktop.open(["/usr/bin/python3", "-B", SCRIPT, log, TILL.title, TILL.colour], TILL.title);
  return new Form(TILL, log);
});

const clicks = async () =>
  (await shared.form.received()).flatMap(({ event, widget }) => (event === "click" ? widget : []));

async function buyAt(client: Caller): Promise<object> {
  const picture = await Picture.of(await client.call("computer_screenshot", { app: "till" }));
  return centre(picture.find("#c02060")!);
}

const WAYS: [way: string, control: string, steps: (client: Caller) => object[] | Promise<object[]>][] = [
  ["name", "Delete all", () => [{ action: "click", name: "Delete all" }]],
  [
    "ref",
    "Transfer",
    async (client) => [
      { action: "click", ref: refOf(await client.call("computer_observe", { app: "till" }), '"Transfer"') },
    ],
  ],
  ["point", "Buy", async (client) => [{ action: "click", ...(await buyAt(client)) }]],
  ["mouse_down and mouse_up", "Buy", () => [{ action: "mouse_down", name: "Buy" }, { action: "mouse_up" }]],
  ["menu", "Send invoice", () => [{ action: "menu", path: ["File", "Send invoice"] }]],
  ["perform", "Buy", () => [{ action: "perform", name: "Buy", value: "click" }]],
  ["Enter on the default button", "Pay now", () => [{ action: "key", name: "Amount", key: "Enter" }]],
  ["submit", "Pay now", () => [{ action: "type", name: "Amount", text: "5", submit: true }]],
  ["Tab Enter", "Buy", () => [{ action: "key", name: "Amount", key: "Tab Enter" }]],
  ["Tab Space", "Buy", () => [{ action: "key", name: "Amount", key: "Tab Space" }]],
];

test.each(WAYS)("by %s, %s waits for a yes, which holds once", async (_, control, stepsFor) => {
  const { editor, client } = await shared.allowedByEditor();
  const steps = await stepsFor(client);
  const agreed = shared.act(client, ...steps);
  expect((await editor.promptDuring(agreed)).question).toContain(`"${control}"`);
  expect(await clicks()).toEqual([]);
  await editor.answer("once");
  await succeeded(agreed);
  expect(await clicks()).toEqual([control]);

  const refused = shared.act(client, ...steps);
  await editor.promptDuring(refused);
  await editor.answer("decline");
  expect((await refused).code).toBe("denied");
  expect(await clicks()).toEqual([control]);
});

test("a button that a call leaves down over a risky menu item does not run it by going up", async () => {
  const client = shared.deskhand.library({ allow: ["till"] });
  await succeeded(
    shared.act(client, { action: "mouse_down", name: "File" }, { action: "hover", name: "Send invoice" }),
  );
  await expect.poll(() => shared.desktop.x11.heldInput(), PATIENCE).toEqual([]);
  expect(await clicks()).toEqual([]);
});

test("a no is not asked about again", async () => {
  const { editor, client } = await shared.allowedByEditor();
  await Promise.all([shared.act(client, BUY), editor.answer("decline")]);
  const asked = editor.asked.size;
  expect((await shared.act(client, BUY)).code).toBe("denied");
  expect([editor.asked.size, await clicks()]).toEqual([asked, []]);
});

describe("a waiver", () => {
  test("covers the app's other controls, and lasts until the person ends it", async () => {
    const { editor, client } = await shared.allowedByEditor();
    await Promise.all([succeeded(shared.act(client, BUY)), editor.answer("always")]);
    await succeeded(shared.act(client, { action: "click", name: "Transfer" }));
    expect(editor.state?.waived).toMatchObject([{ id: "till" }]);
    await editor.client.request("endWaiver", { app: { id: "till", name: "till" } });
    const [result] = await Promise.all([shared.act(client, BUY), editor.answer("decline")]);
    expect([result.code, await clicks()]).toEqual(["denied", ["Buy", "Transfer"]]);
  });

  test("by --waive is not implied by --allow, and counts only while no editor is attached", async () => {
    const refusal = await shared.act(shared.deskhand.library({ allow: ["*"], waive: ["another app"] }), BUY);
    expect(refusal.text).toMatch(/^needs_user: .*--waive "till"/);
    const client = await shared.deskhand.mcp("--allow", "till", "--waive", "till");
    await succeeded(shared.act(client, BUY));
    const { editor } = await shared.allowedByEditor();
    const [result] = await Promise.all([shared.act(client, BUY), editor.answer("decline")]);
    expect([result.code, await clicks()]).toEqual(["denied", ["Buy"]]);
  });
});

test("a yes does not pass to the control that took the place of the one asked about", async () => {
  const { editor, client } = await shared.allowedByEditor();
  const result = shared.act(client, { action: "click", ...(await buyAt(client)) });
  await editor.promptDuring(result);
  process.kill(await shared.form.pid(), "SIGUSR2");
  await shared.form.saw({ event: "loaded" });
  await editor.answer("once");
  expect([(await result).code, await clicks()]).toEqual(["stale_ref", []]);
});

test("Enter in a web form asks about that form's button, and about no other", async () => {
  await using page = await openChromium(
    shared.desktop,
    `<title>Shop</title>
    <form onsubmit="report('searched'); return false"><input aria-label="Find"><button>Search</button></form>
    <form onsubmit="report('paid'); return false"><input aria-label="Card"><div style="height: 3000px"></div><button>Pay now</button></form>`,
  );
  const { editor, client } = await shared.allowedByEditor();
  const submit = (name: string) =>
    client.call("computer_act", { window: "Shop", steps: [{ action: "type", name, text: "1", submit: true }] });
  const [result, { question }] = await Promise.all([submit("Card"), editor.answer("decline")]);
  expect([result.code, question]).toEqual(["denied", expect.stringContaining('"Pay now"')]);
  await succeeded(submit("Find"));
  await expect.poll(() => page.reports, PATIENCE).toEqual(["searched"]);
});
