import { beforeAll, describe, expect, it } from "vitest";
import { type Cell, runMatrix } from "./matrix/run";
import { publishedTables, renderTables, shareDelivered } from "./matrix/table";
import { isSound } from "./matrix/verdict";

const WHOLE_MATRIX_TIMEOUT_MS = 30 * 60_000;

describe("every action in every toolkit, under the person's window", () => {
  let cells: Cell[];

  beforeAll(async () => {
    cells = await runMatrix();
  }, WHOLE_MATRIX_TIMEOUT_MS);

  it("delivers or refuses before sending, and never disturbs the person", () => {
    expect(cells.filter((cell) => !isSound(cell))).toEqual([]);
  });

  it("delivers in at least 90% of the cells", () => {
    expect(shareDelivered(cells)).toBeGreaterThanOrEqual(0.9);
  });

  it("is as docs/platforms.md says", async () => {
    expect(await publishedTables(), "`npm run matrix` rewrites the tables").toBe(renderTables(cells));
  });
});
