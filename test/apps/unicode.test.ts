import { describe, expect, onTestFinished, test } from "vitest";
import { openCalc } from "../support/toolkit-apps";
import { expectValues, PATIENCE, SharedDesktop } from "./fixtures/shared-desktop";
import { openTerminal, rewriteNotes } from "./fixtures/specimens";

const WORDS = "ÀÉÑÜ Spaß 你好 Привет 🐳";
const SENT = `  ${WORDS}\tafter a tab\r\nsecond line\r\n\r\nlast  `;
const ARRIVED = SENT.replaceAll("\r\n", "\n");
/** Numbered, so that a piece that is lost, doubled or out of order shows. */
const LONG = [...Array.from({ length: 500 }, (_, line) => `${line} ${WORDS}\n`).join("")].slice(0, 10_000).join("");

const shared = new SharedDesktop();

function keepProcessorsBusy(): void {
  for (let count = 0; count < 2; count++) {
    const spinner = shared.desktop.session.spawn(["sh", "-c", "while :; do :; done"]);
    onTestFinished(() => void spinner.kill("SIGKILL"));
  }
}

describe.each(["GTK 3", "GTK 4", "Qt", "Chromium", "Tk"] as const)("in %s", (toolkit) => {
  async function expectTyped(text: string, arrived: string, meanwhile?: () => void): Promise<void> {
    const app = await shared.specimen(toolkit);
    meanwhile?.();
    await shared.act(app, ...rewriteNotes(toolkit, text));
    await expectValues(app, { Notes: arrived });
    await shared.expectUndisturbed();
  }

  test("mixed scripts, outer spaces and tabs arrive exactly, with one line break for each CRLF", () =>
    expectTyped(SENT, ARRIVED));

  test("10,000 characters arrive exactly while the processors are busy", () =>
    expectTyped(LONG, LONG, keepProcessorsBusy));
});

test("in xterm, mixed scripts arrive exactly, and so do 10,000 characters while the processors are busy", async () => {
  const terminal = await shared.covered(openTerminal(shared.desktop));
  await shared.act(terminal, { action: "type", text: SENT });
  await expect.poll(terminal.input, PATIENCE).toBe(ARRIVED);
  await terminal.forget();
  keepProcessorsBusy();
  await shared.act(terminal, { action: "type", text: LONG });
  await expect.poll(terminal.input, PATIENCE).toBe(LONG);
  await shared.expectUndisturbed();
});

test("in Calc, mixed scripts and outer spaces reach the saved cell exactly", async () => {
  await using sheet = await shared.covered(openCalc(shared.desktop, [["Heading"]]));
  const text = `  ${WORDS}  `;
  await shared.act(sheet, { action: "type", name: "B2", text, submit: true }, { action: "key", key: "ctrl+s" });
  await expect.poll(async () => (await sheet.savedCells()).B2?.text, PATIENCE).toBe(text);
});
