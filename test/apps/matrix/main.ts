import { Command } from "commander";
import { type Filters, runMatrix } from "./run";
import { publishTables, summary } from "./table";
import { isSound } from "./verdict";

const program = new Command("matrix")
  .description("Tries every action in every toolkit. With no filter, it rewrites the tables in docs/platforms.md.")
  .option("--wm <names...>", "only these window managers")
  .option("--app <names...>", "only these apps")
  .option("--action <names...>", "only these actions")
  .parse();
const filters = program.opts<Filters>();

const cells = await runMatrix(filters, (column) => {
  for (const { wm, app, action, outcome, reason } of column) {
    console.log(`${wm} · ${app} · ${action}: ${outcome}${reason ? `\n${reason.replace(/^/gm, "    ")}` : ""}`);
  }
});
if (cells.length === 0) program.error("No cell matches those filters.");
console.log(summary(cells));
if (Object.keys(filters).length === 0) await publishTables(cells);
process.exitCode = cells.every(isSound) ? 0 : 1;
