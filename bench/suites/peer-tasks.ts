import { setTimeout as pause } from "node:timers/promises";
import { CUA_IN_BACKGROUND, CUA_IN_FOREGROUND, startCua } from "../peers/tasks/contestant";
import { figure, type Suite, selected, type Table } from "../suite";
import { medianCost } from "../tasks/report";
import { type Cost, type Entry, type Run, Runner } from "../tasks/runner";
import type { StandIn } from "../tasks/stand-in";

/** Much of cua-driver's input is sent blind, and a busy app can miss it. Its failed runs are not held against it. */
const PEER_TRIES = 3;
/** A round starts every task's apps twice, and takes minutes. */
const MAX_ROUNDS = 3;
/** cua-driver's keys are the person's, and a window that opens just after their Alt key is taken for their choice. */
const PERSON_MS = 700;
const MEASURES: (keyof Cost)[] = ["calls", "ms", "bytes"];

interface Pair<Each> {
  ours: Each;
  theirs: Each;
}

async function passing(what: string, tries: number, attempt: () => Promise<Run>): Promise<Run> {
  for (let left = tries - 1; ; left--) {
    const run = await attempt();
    if (!run.failure) return run;
    if (left === 0) throw new Error(`${what} failed:\n${run.failure}`);
    console.error(`${what} failed, and is run again:\n${run.failure}`);
  }
}

function geometricMean(costs: Cost[]): Cost {
  const of = (measure: keyof Cost): number =>
    Math.exp(costs.reduce((sum, cost) => sum + Math.log(cost[measure]), 0) / costs.length);
  return { calls: of("calls"), ms: of("ms"), bytes: of("bytes") };
}

function rowOf(label: string, { ours, theirs }: Pair<Cost>): string[] {
  const figures = [ours, theirs].flatMap((cost) => MEASURES.map((measure) => figure(cost[measure])));
  return [label, ...figures, `${(theirs.ms / ours.ms).toFixed(2)}x`, `${(theirs.bytes / ours.bytes).toFixed(2)}x`];
}

function tableOf(runsByTask: Map<string, Pair<Run[]>>): Table {
  const medians = [...runsByTask].map(([name, { ours, theirs }]) => ({
    name,
    ours: medianCost(ours),
    theirs: medianCost(theirs),
  }));
  const mean = (side: keyof Pair<Cost>): Cost => geometricMean(medians.map((pair) => pair[side]));
  const columns = ["Deskhand", "cua-driver"].flatMap((tool) => MEASURES.map((measure) => `${tool} ${measure}`));
  return [
    ["Task", ...columns, "Time ratio", "Byte ratio"],
    ...medians.map((pair) => rowOf(pair.name, pair)),
    ...(medians.length > 0 ? [rowOf("Geometric mean", { ours: mean("ours"), theirs: mean("theirs") })] : []),
  ];
}

async function compare<Model extends StandIn>(peer: Entry<Model>, rounds: number, only?: string[]): Promise<Table> {
  const tasks = peer.solutions.flatMap(({ byTask }) => Object.keys(byTask).map((name) => ({ name })));
  const runsByTask = new Map(
    selected(tasks, only).map(({ name }): [string, Pair<Run[]>] => [name, { ours: [], theirs: [] }]),
  );
  await using runner = await Runner.start();
  await using client = await startCua(runner.desktop);
  for (let round = 1; round <= rounds; round++) {
    console.error(`Whole tasks, round ${round} of ${rounds}…`);
    for (const [name, { ours, theirs }] of runsByTask) {
      ours.push(await passing(`Deskhand's ${name}`, 1, () => runner.run(name)));
      theirs.push(await passing(`cua-driver's ${name}`, PEER_TRIES, () => runner.runWith({ ...peer, client }, name)));
      await pause(PERSON_MS);
    }
  }
  return tableOf(runsByTask);
}

const COLUMNS = "calls, tool time and result text. A ratio is cua-driver's over Deskhand's";

export const peerTasks: Suite = {
  name: "tasks",
  title: `Whole tasks in covered windows: ${COLUMNS}`,
  maxRounds: MAX_ROUNDS,
  run: (rounds, only) => compare(CUA_IN_BACKGROUND, rounds, only),
};

export const foregroundPeerTasks: Suite = {
  name: "tasks-foreground",
  title: `Whole tasks, where only cua-driver may take the person's screen, pointer and keyboard: ${COLUMNS}`,
  maxRounds: MAX_ROUNDS,
  run: (rounds, only) => compare(CUA_IN_FOREGROUND, rounds, only),
};
