import { readFile } from "node:fs/promises";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { AWKWARD_TEXT } from "../support/awkward-text";
import { Deskhand } from "../support/deskhand";
import { Picture } from "../support/picture";
import { refOf } from "../support/results";
import { SAVE, SharedForm } from "./shared-form";

const shared = new SharedForm();
const call = (tool: string, args: object, ...flags: string[]) =>
  shared.deskhand.cli(["call", tool, JSON.stringify({ app: "form", ...args }), ...flags]);

describe("deskhand call", () => {
  test("prints the text, and a later command can use its refs", async () => {
    const observed = await call("computer_observe", {}, "--allow", "form");
    expect(observed).toMatchObject({ exitCode: 0, stderr: "" });
    const ref = refOf({ text: observed.stdout, isError: false, images: [] }, 'textbox "Name"');
    const args = JSON.stringify({ steps: [{ action: "type", ref, text: AWKWARD_TEXT }] });
    const typed = await shared.deskhand.cli(["call", "computer_act", "-", "--allow", "form"], args);
    expect(typed).toMatchObject({ exitCode: 0, stdout: expect.stringMatching(/^1 type/) });
    expect((await shared.form.state()).values.Name).toBe(AWKWARD_TEXT);
  });

  test("prints the whole result with --json, and saves its image with --image", async () => {
    const file = join(shared.deskhand.home, "shot.png");
    const { stdout } = await call("computer_screenshot", {}, "--allow", "form", "--json", "--image", file);
    const result = JSON.parse(stdout);
    expect(result).toMatchObject({ isError: false, images: [{ data: await readFile(file, "base64") }] });
    expect((await Picture.of(result)).find(shared.form.colour)).toEqual((await shared.form.state()).swatch);
    const refused = await call("computer_screenshot", {}, "--json");
    expect(JSON.parse(refused.stdout)).toMatchObject({ isError: true, code: "needs_user", images: [] });
  });

  test("exits 1 for a failure, 2 for a mistake in the command and 3 for a refusal", async () => {
    const outcomes = [
      [1, /^not_found: /, await call("computer_act", { steps: [{ ...SAVE, name: "Publish" }] }, "--allow", "form")],
      [2, /^bad_args: /, await call("computer_act", { steps: [] })],
      [2, /^bad_args: .*JSON/, await shared.deskhand.cli(["call", "computer_list", "{kind"])],
      [2, /--alow/, await call("computer_observe", {}, "--alow", "form")],
      [2, /computer_observe/, await shared.deskhand.cli(["mcp", "--tools", "look"])],
      [3, /^needs_user: /, await call("computer_act", { steps: [SAVE] })],
    ] as const;
    for (const [exitCode, message, run] of outcomes) {
      expect(run.stdout + run.stderr).toMatch(message);
      expect(run.exitCode).toBe(exitCode);
    }
    expect(await shared.form.received()).toEqual([]);
  });
});

test("deskhand doctor exits 0 on a working desktop", async () => {
  const { exitCode, stdout } = await shared.deskhand.cli(["doctor"]);
  expect(stdout).toMatch(/^backend: x11$/m);
  expect(stdout).not.toMatch(/^missing /m);
  expect(exitCode).toBe(0);
});

test("with no display, doctor and call exit 4 and name the fix", async () => {
  await using deskhand = new Deskhand();
  for (const args of [["doctor"], ["call", "computer_list", '{"kind":"apps"}']]) {
    expect(await deskhand.cli(args)).toMatchObject({
      exitCode: 4,
      stdout: expect.stringMatching(/^no_desktop: .*DISPLAY/),
    });
  }
});

describe("deskhand selftest", () => {
  test("passes with no display, on a desktop of its own", async () => {
    await using deskhand = new Deskhand();
    const { exitCode, stdout, stderr } = await deskhand.cli(["selftest"]);
    expect(stdout + stderr).toMatch(/^ok +type and click/m);
    expect(stdout).not.toContain("FAILED");
    expect(exitCode).toBe(0);
  });

  test("with --here, touches no other window and leaves none of its own", async () => {
    const { exitCode, stdout, stderr } = await shared.deskhand.cli(["selftest", "--here"]);
    expect(exitCode, stdout + stderr).toBe(0);
    expect(await shared.form.received()).toEqual([]);
    await expect.poll(() => shared.desktop.x11.titles(), { timeout: 30_000 }).toEqual([shared.form.title]);
  });
});
