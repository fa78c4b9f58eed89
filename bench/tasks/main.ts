import { readFile, writeFile } from "node:fs/promises";
import { availableParallelism, cpus } from "node:os";
import { Command } from "commander";
import { TASKS } from "./goals/all";
import { medianCost, TARGET, tableOf } from "./report";
import { type Run, Runner } from "./runner";
import type { Exchange } from "./stand-in";

const PAGE = new URL("../../docs/tasks.md", import.meta.url);
const FIGURES = /(?<=<!-- figures -->\n).*(?=<!-- end of figures -->)/s;

const program = new Command("npm run bench:tasks --")
  .argument("[names...]", "run only the tasks whose name holds one of these")
  .option("--runs <n>", "runs of each task", Number, 10)
  .option("--verbose", "print each call and its result")
  .option("--write", "rewrite the table in docs/tasks.md")
  .parse();
const { runs, verbose, write } = program.opts<{ runs: number; verbose?: boolean; write?: boolean }>();
const everything = program.args.length === 0;
const names = Object.keys(TASKS).filter((name) => everything || program.args.some((part) => name.includes(part)));
if (!Number.isInteger(runs) || runs < 1) program.error("--runs takes a whole number from 1.");
if (names.length === 0) program.error(`No task matches. The tasks are: ${Object.keys(TASKS).join(", ")}.`);
if (write && !everything) program.error("--write needs every task. Give no names.");

function print({ tool, args, result, ms }: Exchange): void {
  console.log(`> ${tool} ${JSON.stringify(args)} (${Math.round(ms)} ms)\n${result.text}\n`);
}

const runsByTask = new Map(names.map((name): [string, Run[]] => [name, []]));
{
  await using runner = await Runner.start();
  for (let round = 1; round <= runs; round++) {
    for (const [name, done] of runsByTask) {
      const run = await runner.run(name, verbose ? print : undefined);
      done.push(run);
      console.error(`${name}, run ${round} of ${runs}: ${run.failure ? `FAILED\n${run.failure}\n` : "passed"}`);
    }
  }
}

const machine = `${cpus()[0]?.model.trim()}, ${availableParallelism()} cores, Node ${process.versions.node}.`;
const figures = `${machine}\n\n${tableOf(runsByTask)}\n`;
console.log(`\n${figures}`);
if (write)
  await writeFile(
    PAGE,
    (await readFile(PAGE, "utf8")).replace(FIGURES, () => figures),
  );

const all = [...runsByTask.values()];
const { calls, bytes } = medianCost(all.map(medianCost));
const costly = everything && (calls > TARGET.calls || bytes > TARGET.bytes);
if (costly) console.error(`The median task may take at most ${TARGET.calls} calls and ${TARGET.bytes} bytes.`);
if (costly || all.flat().some(({ failure }) => failure)) process.exitCode = 1;
