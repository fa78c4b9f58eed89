import { existsSync } from "node:fs";
import { mkdir, writeFile } from "node:fs/promises";
import { join } from "node:path";
import type { ElicitResult } from "@modelcontextprotocol/sdk/types.js";
import { describe, expect, test } from "vitest";
import { clipboardText, offerOnClipboard } from "../support/clipboard";
import { hasEnded } from "../support/processes";
import { succeeded } from "../support/results";
import { PATIENCE, SAVE, SharedForm } from "./shared-form";

const shared = new SharedForm();

test("a task of 20 steps takes one prompt", async () => {
  const editor = await shared.deskhand.editor();
  const steps = Array.from({ length: 20 }, (_, index) => ({ action: "set_value", name: "Digits", value: `${index}` }));
  await Promise.all([succeeded(shared.act(shared.deskhand.library(), ...steps)), editor.answer("once")]);
  expect((await shared.form.state()).values.Digits).toBe("19");
  expect([...editor.asked.values()].map(({ warning }) => warning)).toEqual([undefined]);
});

test.each([
  ["TerminalEmulator", "any command"],
  ["WebBrowser", "signed in"],
  ["FileManager", "any of your files"],
])("the prompt for a %s warns of how much it grants", async (category, warning) => {
  const folder = join(shared.desktop.session.home, ".local/share/applications");
  await mkdir(folder, { recursive: true });
  const entry = `[Desktop Entry]\nType=Application\nName=Sample\nExec=true\nCategories=${category};\n`;
  await writeFile(join(folder, "sample.desktop"), entry);
  const editor = await shared.deskhand.editor();
  const result = shared.deskhand.library().call("computer_window", { action: "launch", app: "Sample" });
  expect((await editor.promptDuring(result)).warning).toContain(warning);
  await editor.answer("decline");
  expect((await result).code).toBe("denied");
});

test("consent to one script does not cover another of the same interpreter", async () => {
  const other = await shared.desktop.openForm({ app: "other" });
  const editor = await shared.deskhand.editor();
  const client = shared.deskhand.library();
  await shared.expectClickArrives(client, () => editor.answer("always"));
  const [result, { question }] = await Promise.all([
    client.call("computer_act", { app: "other", steps: [SAVE] }),
    editor.answer("decline"),
  ]);
  expect([result.code, question]).toEqual(["denied", expect.stringContaining('"other"')]);
  expect(await other.received()).toEqual([]);
  await shared.desktop.closeForm(other);
});

test("the modes allow all without a prompt, only look, and ask again; only loosening is a prompt", async () => {
  const { editor, client } = await shared.allowedByEditor();
  await shared.expectClickArrives(client);
  await editor.client.request("setMode", { mode: "read_only" });
  await shared.expectClickRefused(client, "not_granted");
  expect(editor.asked.size).toBe(1);
  await Promise.all([editor.client.request("setMode", { mode: "ask" }), editor.answer("always")]);
  await shared.expectClickRefused(client, "denied", () => editor.answer("decline"));
});

describe("with no editor", () => {
  test("the MCP host asks, and its yes holds for that client and is stored nowhere", async () => {
    const forms: unknown[] = [];
    const client = await shared.deskhand.mcpWithForms(async (form) => {
      forms.push({ ...form, received: await shared.form.received() });
      return { action: "accept", content: { answer: "Allow this time" } };
    });
    await shared.expectClickArrives(client);
    await shared.expectClickArrives(client);
    const requestedSchema = { properties: { answer: { enum: ["Allow this time", "Not now"] } } };
    expect(forms).toMatchObject([
      { message: expect.stringMatching(/"test client".*"form"/), requestedSchema, received: [] },
    ]);
    expect(existsSync(join(shared.deskhand.home, "policy.json"))).toBe(false);
    await shared.expectClickRefused(shared.deskhand.library(), "needs_user");
  });

  test("a form that is dismissed, left empty or given an answer it did not offer grants nothing", async () => {
    const replies: ElicitResult[] = [
      { action: "cancel" },
      { action: "accept", content: {} },
      { action: "accept", content: { answer: "Always allow" } },
      { action: "decline" },
    ];
    let asked = 0;
    const client = await shared.deskhand.mcpWithForms(() => replies[asked++] ?? { action: "cancel" });
    for (let call = 0; call <= replies.length; call++) await shared.expectClickRefused(client, "denied");
    expect(asked).toBe(replies.length);
  });
});

test("killing an allowed app takes a yes of its own", async () => {
  const victim = await shared.desktop.openForm({ app: "victim" });
  const kill = { action: "kill", app: "victim" };
  expect((await shared.deskhand.library({ allow: ["*"] }).call("computer_window", kill)).code).toBe("needs_user");
  const { editor, client } = await shared.allowedByEditor();
  const [refused] = await Promise.all([client.call("computer_window", kill), editor.answer("decline")]);
  expect([refused.code, await victim.received()]).toEqual(["denied", []]);
  await Promise.all([succeeded(shared.deskhand.library().call("computer_window", kill)), editor.answer("once")]);
  const pid = await victim.pid();
  await expect.poll(() => hasEnded(pid), PATIENCE).toBe(true);
});

test("what another app copied is read, replaced and pasted only with consent to the clipboard", async () => {
  const copied = "copied elsewhere";
  const owner = await offerOnClipboard(shared.desktop.session, copied);
  const editor = await shared.deskhand.editor();
  const client = shared.deskhand.library();
  await shared.expectClickArrives(client, () => editor.answer("always"));
  const [read] = await Promise.all([client.call("computer_clipboard", { action: "read" }), editor.answer("decline")]);
  expect(read.code).toBe("denied");
  expect((await client.call("computer_clipboard", { action: "write", text: "mine" })).code).toBe("denied");
  expect(await clipboardText(shared.desktop.session)).toBe(copied);
  for (const key of ["ctrl+v", "ctrl+shift+v", "shift+Insert"])
    expect((await shared.act(client, { action: "key", name: "Notes", key })).code, key).toBe("denied");
  expect((await shared.form.state()).values.Notes).toBe("");

  const pasted = shared.act(shared.deskhand.library(), { action: "key", name: "Notes", key: "ctrl+v" });
  expect((await editor.promptDuring(pasted)).question).toContain("Clipboard");
  await editor.answer("once");
  await succeeded(pasted);
  await shared.form.saw({ event: "change", widget: "Notes", value: copied });
  owner.kill();
});
