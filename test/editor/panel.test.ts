import { readFile } from "node:fs/promises";
import { join } from "node:path";
import { afterAll, beforeAll, beforeEach, describe, expect, test } from "vitest";
import { ROOT } from "../../scripts/run";
import { PrivateDesktop } from "../../src/desktop/private-desktop";
import { ServiceClient } from "../../src/service/transport/client";
import { Editor } from "./harness/editor";
import { deskhandProcesses, execute, openInMousepad } from "./harness/witnesses";
import { command, fromPalette, invokeTool, panel, panelButton, pick, statusBar } from "./harness/workbench";

const SOON = { timeout: 20_000 };
const MARKUP = "[Run](command:deskhand.stop) $(bug) <b>x</b>";

let desktop: PrivateDesktop;
let editor: Editor;

const status = () => statusBar(editor).innerText();
const observe = () => invokeTool(editor, "computer_observe", { app: "mousepad" });
const listed = (list: string) =>
  panel(editor)
    .getByRole("region", { name: list })
    .getByRole("listitem")
    .filter({ hasText: /mousepad/i });
const outsider = (name: string) => new ServiceClient({ name, dist: join(ROOT, "dist"), env: desktop.env });

beforeAll(async () => {
  desktop = await PrivateDesktop.start();
  await openInMousepad(desktop, "A line to read");
  editor = await Editor.start(desktop);
});

afterAll(async () => {
  await editor?.close();
  await desktop?.close();
});

describe("before any service runs", () => {
  test("neither activation nor the open panel starts a process or loads native code", async () => {
    expect(await status()).toContain("Deskhand: idle");
    await fromPalette(editor, "Deskhand: Show Panel");
    await panelButton(editor, "Manage apps").waitFor();
    expect(await deskhandProcesses(desktop)).toEqual([]);
    const host = await editor.run(() => process.pid);
    expect(await readFile(`/proc/${host}/maps`, "utf8")).not.toMatch(/koffi|sharp/);
  });

  test("the editor attaches to a service that another client starts, and is the one to ask", async () => {
    const client = outsider(MARKUP);
    const call = client.call("computer_observe", { app: "mousepad" });
    await panel(editor).getByText(MARKUP).waitFor();
    await panelButton(editor, "Not now").click();
    expect((await call).code).toBe("denied");
    await client.close();
  });
});

describe("with a service", () => {
  beforeEach(async () => {
    await command(editor, "deskhand.stop");
    await command(editor, "deskhand.resume");
    await command(editor, "deskhand.showPanel");
  });

  test("the panel's buttons pause, stop and resume", async () => {
    await panelButton(editor, "Pause").click();
    await expect.poll(status, SOON).toContain("paused");
    expect(await observe()).toMatch(/^paused: /);
    await panelButton(editor, "Stop").click();
    await expect.poll(status, SOON).toContain("stopped");
    expect(await observe()).toMatch(/^stopped: /);
    await panelButton(editor, "Resume").click();
    await expect.poll(status, SOON).toContain("idle");
  });

  test("with the panel closed, a notification asks in plain text and leaves the focus alone", async () => {
    await command(editor, "workbench.action.closeSidebar");
    await command(editor, "workbench.action.files.newUntitledFile");
    await editor.page.locator(".editor-instance .monaco-editor.focused").waitFor();
    const client = outsider(MARKUP);
    const call = client.call("computer_observe", { app: "mousepad" });
    const toast = editor.page.locator(".notification-toast", { hasText: "command:deskhand.stop" });
    await toast.waitFor();
    expect(await toast.locator(".notification-list-item-message a").count()).toBe(0);

    await editor.page.keyboard.type("123");
    await expect
      .poll(() => editor.run((vscode) => vscode.window.activeTextEditor?.document.getText()), SOON)
      .toBe("123");
    await toast.getByRole("button", { name: "Allow this time" }).click();
    expect((await call).text).toContain("A line to read");
    await client.close();
  });

  test("a notification whose question has ended allows nothing", async () => {
    await command(editor, "workbench.action.closeSidebar");
    const client = outsider("Leaver");
    const abort = new AbortController();
    const call = client.call("computer_observe", { app: "mousepad" }, abort.signal);
    const toast = editor.page.locator(".notification-toast", { hasText: "Leaver" });
    await toast.waitFor();
    abort.abort();
    await call;
    await expect.poll(status, SOON).toContain("idle");
    await toast.getByRole("button", { name: "Always allow" }).click();
    await editor.page.locator(".notification-toast", { hasText: "no longer open" }).waitFor();
    await command(editor, "deskhand.showPanel");
    await panelButton(editor, "Allow an app").waitFor();
    expect(await listed("Allowed apps").count()).toBe(0);
    await client.close();
  });

  test("the status bar names the app while a call works on it", async () => {
    const call = invokeTool(editor, "computer_act", {
      app: "mousepad",
      steps: [{ action: "wait", ms: 60_000 }],
    });
    await panelButton(editor, "Allow this time").click();
    await expect.poll(status, SOON).toMatch(/acting on mousepad/i);
    await panelButton(editor, "Pause").click();
    expect(await call).toMatch(/^paused: /);
  });

  test("an app excluded through the picker is refused until the person takes it off the list", async () => {
    await panelButton(editor, "Exclude an app").click();
    await pick(editor, "mousepad");
    await listed("Excluded apps").waitFor();
    expect(await observe()).toMatch(/^excluded: /);

    await listed("Excluded apps").getByRole("button").click();
    await panel(editor).getByRole("region", { name: "Permission request" }).getByRole("button").first().click();
    await listed("Excluded apps").waitFor({ state: "detached" });
    const call = observe();
    await panelButton(editor, "Allow this time").click();
    expect(await call).toContain("A line to read");
  });

  test("an app allowed through the picker needs no prompt until it is removed", async () => {
    await panelButton(editor, "Allow an app").click();
    await pick(editor, "mousepad");
    await panel(editor).getByRole("region", { name: "Permission request" }).getByRole("button").first().click();
    await listed("Allowed apps").waitFor();
    expect(await observe()).toContain("A line to read");

    await listed("Allowed apps").getByRole("button").click();
    await listed("Allowed apps").waitFor({ state: "detached" });
    const call = observe();
    await panelButton(editor, "Not now").click();
    expect(await call).toMatch(/^denied: /);
  });

  test("the preview follows the target's window, returns with the panel, and ends with consent", async () => {
    const picture = panel(editor).getByRole("img", { name: /window of mousepad/i });
    const shape = () => picture.evaluate((image: any) => image.naturalWidth / image.naturalHeight);
    const resize = (size: string) => execute("wmctrl", ["-r", "note.txt", "-e", `0,0,0,${size}`], { env: desktop.env });
    await resize("900,450");
    const call = observe();
    await panelButton(editor, "Allow this time").click();
    await call;
    await expect.poll(shape, SOON).toBeCloseTo(2, 1);
    await resize("600,600");
    await expect.poll(shape, SOON).toBeCloseTo(1, 1);

    await command(editor, "workbench.view.explorer");
    await picture.waitFor({ state: "hidden" });
    await command(editor, "deskhand.showPanel");
    await expect.poll(shape, SOON).toBeCloseTo(1, 1);

    await panelButton(editor, "Stop").click();
    await picture.waitFor({ state: "detached" });
  });
});
