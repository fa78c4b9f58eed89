import { availableParallelism, cpus, loadavg } from "node:os";
import { Command, InvalidArgumentError } from "commander";
import { markdown, type Suite } from "./suite";
import { footprint } from "./suites/footprint";
import { pauseAndStop } from "./suites/pause";
import { peers } from "./suites/peers";
import { tools } from "./suites/tools";
import { untuned } from "./suites/untuned";

const SUITES: Suite[] = [peers, untuned, tools, footprint, pauseAndStop];

function positive(text: string): number {
  if (!/^[1-9]\d*$/.test(text)) throw new InvalidArgumentError("Give a whole number from 1.");
  return Number(text);
}

const program = new Command("npm run bench --")
  .option("--rounds <n>", "timed rounds for each figure", positive, 9)
  .option("--only <words...>", "only the rows whose name holds one of these (peers, untuned)");
const names = SUITES.map(({ name }) => name);
program.addArgument(program.createArgument("[suites...]", "which to run; all by default").choices(names)).parse();
const { rounds, only } = program.opts<{ rounds: number; only?: string[] }>();

const machine = `${cpus()[0]?.model.trim()}, ${availableParallelism()} cores, load ${loadavg()[0]?.toFixed(1)}`;
console.log(`${machine}, Node ${process.versions.node}. Medians of ${rounds} rounds.`);
for (const { name, title, run } of SUITES) {
  if (program.args.length > 0 && !program.args.includes(name)) continue;
  console.log(`\n${title}\n\n${markdown(await run(rounds, only))}`);
}
