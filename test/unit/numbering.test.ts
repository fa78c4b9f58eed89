import { mkdtempSync, rmSync, utimesSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { afterAll, expect, test } from "vitest";
import { Numbering } from "../../src/service/numbering";

const folder = mkdtempSync(join(tmpdir(), "numbering-"));
afterAll(() => rmSync(folder, { recursive: true }));

function used(name: string): string {
  const file = join(folder, name);
  const first = new Numbering(file);
  expect([first.windowRef("a"), first.windowRef("b"), first.nextElement()]).toEqual(["w1", "w2", 1]);
  first.save();
  return file;
}

test("after a restart, a window keeps its id and no number is given out again", () => {
  const second = new Numbering(used("restart"));
  expect([second.windowRef("c"), second.windowRef("b"), second.nextElement()]).toEqual(["w3", "w2", 2]);
});

test("numbers start again after a day, or from a damaged file", () => {
  const [old, damaged] = [used("old"), used("damaged")];
  const yesterday = new Date(Date.now() - 24 * 60 * 60_000);
  utimesSync(old, yesterday, yesterday);
  writeFileSync(damaged, "{");
  expect([old, damaged].map((file) => new Numbering(file).windowRef("c"))).toEqual(["w1", "w1"]);
});
