import { expect, test } from "vitest";
import { succeeded } from "../support/results";
import { expectValues, SharedDesktop, type Titled } from "./fixtures/shared-desktop";
import type { Specimen } from "./fixtures/specimens";

const STEPS = 12;

const shared = new SharedDesktop();

/** A new client's batch of keys, with a wait in its middle during which another batch could slip in. */
async function batchOf(key: string, { title }: Titled): Promise<() => Promise<unknown>> {
  const client = await shared.deskhand.mcp("--allow", "*");
  const half = Array(STEPS / 2).fill({ action: "key", name: "Line", key });
  const steps = [...half, { action: "wait", ms: 700 }, ...half];
  return () => succeeded(client.call("computer_act", { window: title, steps }));
}

async function typeAtOnce(first: Specimen, second: Specimen): Promise<void> {
  const batches = await Promise.all([batchOf("a", first), batchOf("b", second)]);
  await Promise.all(batches.map((run) => run()));
}

test("two clients' batches in one app never interleave", async () => {
  const app = await shared.specimen("GTK 3");
  await typeAtOnce(app, app);
  await expectValues(app, { Line: expect.stringMatching(`^(a{${STEPS}}b{${STEPS}}|b{${STEPS}}a{${STEPS}})$`) });
});

test("two clients' keys for two apps each reach their own", async () => {
  const [first, second] = [await shared.specimen("GTK 4"), await shared.specimen("Qt")];
  await typeAtOnce(first, second);
  await expectValues(first, { Line: "a".repeat(STEPS) });
  await expectValues(second, { Line: "b".repeat(STEPS) });
  await shared.expectUndisturbed();
});
