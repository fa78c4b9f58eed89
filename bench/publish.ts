import { readFile, writeFile } from "node:fs/promises";
import { speedChart } from "./chart";
import { markdown, type Table } from "./suite";

const PAGE = new URL("../docs/performance.md", import.meta.url);
const CHART = new URL("../docs/speed.svg", import.meta.url);

/** Puts a suite's table between its markers in the page, under a line that says how it was measured. */
export async function publish(suite: string, conditions: string, table: Table): Promise<void> {
  const between = new RegExp(`(?<=<!-- ${suite} -->\\n).*(?=<!-- end of ${suite} -->)`, "s");
  const page = await readFile(PAGE, "utf8");
  if (!between.test(page)) throw new Error(`docs/performance.md lacks <!-- ${suite} --> or <!-- end of ${suite} -->.`);
  await writeFile(
    PAGE,
    page.replace(between, () => `${conditions}\n\n${markdown(table)}\n`),
  );
  if (suite === "peers") await writeFile(CHART, speedChart(table));
}
