import { afterAll, beforeAll, describe, expect, onTestFinished, test } from "vitest";
import type { Form } from "../support/form";
import { until } from "../support/until";
import { expectCode, expectValues, PATIENCE, SharedDesktop } from "./fixtures/shared-desktop";
import { openTerminal, rewriteNotes, type Terminal } from "./fixtures/specimens";

const ASCII = String.fromCharCode(...Array.from({ length: 95 }, (_, index) => 32 + index));

const shared = new SharedDesktop();
let terminal: Terminal;

beforeAll(async () => {
  terminal = await openTerminal(shared.desktop);
});

/** The person's keymap and lock lights. */
async function keyboardState(): Promise<{ keymap: string; capsLock: boolean }> {
  const keymap = await shared.output("xkbcomp", "-w0", "-xkb", shared.desktop.session.env.DISPLAY ?? "", "-");
  return { keymap, capsLock: /Caps Lock:\s+on/.test(await shared.output("xset", "q")) };
}

async function setKeyboard(layout: string, capsLock: boolean): Promise<void> {
  // The keyboard that xdotool types on must be the latest in use, or its first key would bring its own layout back.
  await shared.x11.run("xdotool", "key", "Shift_L");
  await shared.output("setxkbmap", "-variant", "", "-layout", ...layout.split(" "));
  if ((await keyboardState()).capsLock !== capsLock) await shared.x11.run("xdotool", "key", "Caps_Lock");
  await until("Caps Lock to change", async () => (await keyboardState()).capsLock === capsLock);
}

describe.each(["fr", "de", "us -variant dvorak"])("under the layout %s", (layout) => {
  describe.each(["off", "on"])("with Caps Lock %s", (capsLock) => {
    let before: unknown;

    beforeAll(async () => {
      await setKeyboard(layout, capsLock === "on");
      before = await keyboardState();
    });
    afterAll(() => setKeyboard("us", false));

    test.each(["GTK 3", "Qt", "Chromium"] as const)("%s gets all of ASCII as keys, then ctrl+a", async (toolkit) => {
      const app = await shared.specimen(toolkit);
      const keys = [...ASCII].map((character) => ({ " ": "space", "+": "plus" })[character] ?? character).join(" ");
      await shared.act(
        app,
        { action: "type", name: "Notes", text: ASCII, clear: true },
        { action: "key", key: keys },
        { action: "key", key: "ctrl+a" },
      );
      await expectValues(app, { Notes: ASCII + ASCII, selection: ASCII + ASCII });
      expect(await keyboardState()).toEqual(before);
    });

    test("xterm gets all of ASCII, then ctrl+a", async () => {
      await shared.covered(terminal.forget());
      await shared.act(terminal, { action: "type", text: ASCII }, { action: "key", key: "ctrl+a" });
      await expect.poll(terminal.input, PATIENCE).toBe(`${ASCII}\x01`);
      expect(await keyboardState()).toEqual(before);
      await shared.expectUndisturbed();
    });
  });
});

describe("a key's spelling", () => {
  let form: Form;

  beforeAll(async () => {
    form = await shared.covered(shared.desktop.openForm());
  });

  async function keysFrom(...steps: object[]) {
    await form.forget();
    const result = await shared.attempt(form, ...steps);
    return { result, keys: (await form.received()).filter(({ event }) => event === "key").map(({ value }) => value) };
  }

  test.each([
    ["Ctrl+S", "ctrl+s"],
    ["control+s", "ctrl+s"],
    ["cmd+s", "ctrl+s"],
    ["mod+s", "ctrl+s"],
    ["ctrl + s", "ctrl+s"],
    ["Return", "enter"],
    ["enter", "enter"],
    ["Page_Down", "page_down"],
    ["PageDown", "page_down"],
    ["ctrl++", "ctrl+shift+plus"],
  ])("%s arrives as %s", async (key, arrived) => {
    expect((await keysFrom({ action: "key", key })).keys).toEqual([arrived]);
  });

  test("that is unknown is answered with near ones, and no step is sent", async () => {
    const { result, keys } = await keysFrom({ action: "key", key: "a" }, { action: "key", key: "ctrl+PageDwn" });
    expectCode(result, "bad_args");
    expect(result.text).toContain("pagedown");
    expect(keys).toEqual([]);
  });
});

describe("while the person holds Ctrl, and lets go in mid-call", () => {
  test.each(["GTK 3", "Qt", "Chromium", "Tk"] as const)(
    "%s gets our keys plain, and Ctrl is up after",
    async (toolkit) => {
      const app = await shared.specimen(toolkit);
      await shared.x11.run("xdotool", "keydown", "Control_L");
      onTestFinished(async () => void (await shared.x11.run("xdotool", "keyup", "Control_L")));
      const call = shared.act(app, ...rewriteNotes(toolkit, "Held "), {
        action: "key",
        key: "a B c",
        repeat: 10,
        hold_ms: 40,
      });
      await expectValues(app, { Notes: expect.stringMatching(/^Held aBc/) });
      await shared.x11.run("xdotool", "keyup", "Control_L");
      await call;
      await expectValues(app, { Notes: `Held ${"aBc".repeat(10)}` });
      expect(await shared.x11.heldInput()).toEqual([]);
      await shared.person.type("plain");
      await expect.poll(() => shared.person.text(), PATIENCE).toBe("plain");
    },
  );
});
