import { afterAll, beforeAll, describe, expect, it } from "vitest";
import { TASKS } from "../../bench/tasks/goals/all";
import { medianCost, TARGET } from "../../bench/tasks/report";
import { type Run, Runner } from "../../bench/tasks/runner";

describe("whole tasks in covered apps", () => {
  const names = Object.keys(TASKS);
  const runs: Run[] = [];
  let runner: Runner;

  beforeAll(async () => {
    runner = await Runner.start();
  });
  afterAll(() => runner?.[Symbol.asyncDispose]());

  it.each(names)("%s reaches its end state and leaves the person alone", async (name) => {
    const run = await runner.run(name);
    runs.push(run);
    expect(run.failure).toBeUndefined();
  });

  it("the median task takes few calls and little text", () => {
    expect(runs).toHaveLength(names.length);
    const { calls, bytes } = medianCost(runs);
    expect(calls).toBeLessThanOrEqual(TARGET.calls);
    expect(bytes).toBeLessThanOrEqual(TARGET.bytes);
  });
});
