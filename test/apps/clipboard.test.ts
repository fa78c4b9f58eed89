import { execFile } from "node:child_process";
import { createHash, randomBytes } from "node:crypto";
import { once } from "node:events";
import { mkdtemp, writeFile } from "node:fs/promises";
import { join } from "node:path";
import type { Readable } from "node:stream";
import { promisify } from "node:util";
import sharp from "sharp";
import { describe, expect, test } from "vitest";
import { AWKWARD_TEXT } from "../support/awkward-text";
import { clipboardText, offerOnClipboard } from "../support/clipboard";
import { succeeded } from "../support/results";
import { expectCode, expectValues, PATIENCE, SharedDesktop } from "./fixtures/shared-desktop";
import { fixturePath } from "./fixtures/specimens";

type Copy = Record<string, Buffer | string>;

const shared = new SharedDesktop();
const digest = (data: Buffer | string): string => createHash("sha256").update(data).digest("hex");

/** The person copies something in several formats at once. */
async function copy(formats: Copy): Promise<void> {
  const { session } = shared.desktop;
  const folder = await mkdtemp(join(session.home, "copy-"));
  const command = ["/usr/bin/python3", fixturePath("copier.py")];
  for (const [format, data] of Object.entries(formats)) {
    const path = join(folder, digest(format));
    await writeFile(path, data);
    command.push(format, path);
  }
  await once(session.spawn(command, { stdio: "pipe" }).stdout as Readable, "data");
}

async function expectOnClipboard(formats: Copy): Promise<void> {
  const options = { env: shared.desktop.session.env, encoding: "buffer", maxBuffer: 2 ** 26, ...PATIENCE } as const;
  for (const [format, data] of Object.entries(formats)) {
    const { stdout } = await promisify(execFile)("xclip", ["-o", "-selection", "clipboard", "-t", format], options);
    expect(digest(stdout), format).toBe(digest(data));
  }
}

/** Noise does not compress, so this is over 5 MB, and crosses the X server in many pieces. */
function largeImage(): Promise<Buffer> {
  const raw = { width: 1600, height: 1200, channels: 3 } as const;
  return sharp(randomBytes(raw.width * raw.height * raw.channels), { raw })
    .png()
    .toBuffer();
}

describe("a paste", () => {
  const paste = { action: "paste", name: "Notes", text: AWKWARD_TEXT, clear: true };

  test.each(["GTK 3", "GTK 4", "Qt", "Chromium"] as const)(
    "gives %s our text, and the person every format of their copy back",
    async (toolkit) => {
      const app = await shared.specimen(toolkit);
      const formats = {
        "text/plain": `theirs in ${toolkit}`,
        "text/html": "<b>theirs</b>",
        "application/x-drawing": Buffer.from([0, 255, 0, 10, 13]),
        "image/png": await largeImage(),
      };
      await copy(formats);
      await shared.act(app, paste);
      await expectValues(app, { Notes: AWKWARD_TEXT });
      await expectOnClipboard(formats);
      await shared.expectUndisturbed();
    },
  );

  test("that the app ignores is a mismatch, and gives the copy back", async () => {
    const app = await shared.specimen("GTK 3");
    await copy({ "text/html": "<i>kept</i>" });
    expectCode(await shared.attempt(app, { ...paste, text: "unread", key: "F9" }), "mismatch");
    await expectOnClipboard({ "text/html": "<i>kept</i>" });
  });

  test("leaves alone what the person copies in the middle of it", async () => {
    const form = await shared.forThisTest(shared.desktop.openForm());
    await offerOnClipboard(shared.desktop.session, "older");
    // The app ignores this key, so the clipboard stays on loan while the person copies.
    const call = shared.attempt(form, { ...paste, key: "F9" });
    await form.saw({ event: "key", value: "f9" });
    await offerOnClipboard(shared.desktop.session, "newer");
    await call;
    expect(await clipboardText(shared.desktop.session)).toBe("newer");
  });

  test("leaves the person's copy there after Deskhand has ended", async () => {
    const app = await shared.specimen("GTK 3");
    await copy({ "text/html": "<u>lasting</u>" });
    const deskhand = shared.desktop.deskhand();
    await succeeded((await deskhand.mcp("--allow", "*")).call("computer_act", { window: app.title, steps: [paste] }));
    await deskhand.close();
    await expectOnClipboard({ "text/html": "<u>lasting</u>" });
  });
});

describe("computer_clipboard", () => {
  const read = () => shared.client.call("computer_clipboard", { action: "read" });

  test("writes what another app then pastes", async () => {
    await succeeded(shared.client.call("computer_clipboard", { action: "write", text: AWKWARD_TEXT }));
    expect(await clipboardText(shared.desktop.session)).toBe(AWKWARD_TEXT);
  });

  test("reads what another app copied, as one quoted string", async () => {
    await offerOnClipboard(shared.desktop.session, `${AWKWARD_TEXT}\nmore`);
    expect((await read()).text.split("\n").at(-1)).toBe(JSON.stringify(`${AWKWARD_TEXT}\nmore`));
  });

  test("names the formats of a copy that has no text", async () => {
    await copy({ "application/x-drawing": "shapes" });
    expect((await read()).text).toMatch(/no text.*application\/x-drawing/);
  });

  test("refuses what a password manager has marked as secret", async () => {
    await copy({ "text/plain": "quartz-Heron-42", "x-kde-passwordManagerHint": "secret" });
    const result = await read();
    expectCode(result, "excluded");
    expect(result.text).not.toContain("Heron");
  });

  test("needs a consent of its own", async () => {
    await offerOnClipboard(shared.desktop.session, "theirs");
    const client = await shared.deskhand.mcp("--allow", "specimen_gtk");
    for (const args of [{ action: "read" }, { action: "write", text: "ours" }])
      expectCode(await client.call("computer_clipboard", args), "needs_user");
    expect(await clipboardText(shared.desktop.session)).toBe("theirs");
  });
});
