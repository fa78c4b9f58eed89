import { execFile } from "node:child_process";
import { mkdtemp, readdir, readFile, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { promisify } from "node:util";
import sharp from "sharp";
import { expect, onTestFinished, test } from "vitest";
import { ROOT } from "../../scripts/run";
import { TestDesktop } from "../support/desktop";
import { processesWith } from "../support/processes";

/** Runs the practice task of `npm start`, which must exit 0 and leave no process or temporary folder behind. */
async function practise(env: NodeJS.ProcessEnv): Promise<string> {
  const scratch = await mkdtemp(join(tmpdir(), "deskhand-"));
  onTestFinished(() => rm(scratch, { recursive: true }));
  // A private desktop passes PATH on and little else, so that is what marks the task's processes.
  const PATH = `${process.env.PATH}:${scratch}`;
  const options = { cwd: ROOT, env: { ...env, PATH, TMPDIR: scratch } };
  const { stdout } = await promisify(execFile)(process.execPath, ["--import=tsx", "scripts/practice.ts"], options);
  await expect.poll(() => processesWith("PATH", PATH), { timeout: 30_000 }).toEqual([]);
  expect((await readdir(scratch)).filter((name) => name.startsWith("deskhand"))).toEqual([]);
  return stdout;
}

test("with no display, the practice task runs on a private desktop and says where its screenshot is", async () => {
  const output = await practise({});
  expect(output).toContain("private desktop");
  const { width } = await sharp(await readFile(output.match(/screenshot is in (.+)/)![1]!)).metadata();
  expect(output).toMatch(new RegExp(`Screenshot i1 ${width}x`));
});

test("on the person's display, the practice task leaves their own Mousepad alone", async () => {
  await using desktop = await TestDesktop.start();
  const theirs = await desktop.openMousepad("their text");
  const titles = await desktop.x11.titles();
  expect(await practise(desktop.session.env)).toContain("this desktop");
  expect(await desktop.x11.titles()).toEqual(titles);
  expect(await theirs.read()).toBe("their text");
});
