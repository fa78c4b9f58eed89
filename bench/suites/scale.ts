import type { Size } from "../../src/backends/backend";
import { TestDesktop } from "../../test/support/desktop";
import { succeeded } from "../../test/support/results";
import { install } from "../builds";
import { calm } from "../proc";
import { openMousepad } from "../scenes/apps";
import { typing } from "../scenes/form";
import { findingLink, observingLinks } from "../scenes/links";
import { screenShot } from "../scenes/screenshots";
import { observingSheet } from "../scenes/sheet";
import { listingWindows } from "../scenes/windows";
import { figure, median, type Suite, selected } from "../suite";
import { attempt, type OpenScene } from "../trial";

/** The milliseconds of a round that is not counted, and then of each that is. */
type Measure = (rounds: number) => Promise<number[]>;

interface Row {
  name: string;
  usual: Measure;
  large: Measure;
  /** How many times larger the job is. */
  growth: number;
}

const LINKS_PER_PARAGRAPH = 20;
const FULL_HD: Size = { width: 1920, height: 1080 };
/** In lines: a text view lays out one endless line again for each change. */
const LINE = "The quick brown fox jumps over the lazy dog.\n";

function alone(open: OpenScene, screen: Size = FULL_HD): Measure {
  return async (rounds) => {
    await using desktop = await TestDesktop.start(screen);
    await using installation = await install(desktop);
    await using scene = await open(desktop);
    const client = await installation.connect();
    const samples: number[] = [];
    for (let round = 0; round <= rounds; round++)
      samples.push((await attempt(desktop, await scene.trial(round + 1), "Deskhand", client))?.ms ?? Number.NaN);
    return samples;
  };
}

/** Until the last of `count` simultaneous observations has been answered, divided by their number. */
function together(count: number): Measure {
  return async (rounds) => {
    await using desktop = await TestDesktop.start(FULL_HD);
    await using installation = await install(desktop);
    await using app = await openMousepad(desktop);
    const clients = await Promise.all(Array.from({ length: count }, () => installation.connect()));
    const samples: number[] = [];
    for (let round = 0; round <= rounds; round++) {
      const texts = await app.stir(round);
      await calm(desktop);
      const start = performance.now();
      const results = await Promise.all(
        clients.map((client) => succeeded(client.call("computer_observe", { app: app.id }))),
      );
      samples.push((performance.now() - start) / count);
      const wrong = results.find(({ text }) => !texts.every((each) => text.includes(`"${each}"`)));
      if (wrong) throw new Error(`An observation lacks one of ${texts.join(", ")}:\n${wrong.text}`);
    }
    return samples;
  };
}

function tenfold(name: string, usual: number, scene: (size: number) => OpenScene): Row {
  const sizes = [usual, 10 * usual].map((size) => size.toLocaleString("en")).join(" / ");
  return { name: name.replace("#", sizes), usual: alone(scene(usual)), large: alone(scene(10 * usual)), growth: 10 };
}

const ROWS: Row[] = [
  tenfold("Observe a page of # links", 2_000, (count) => observingLinks(count, LINKS_PER_PARAGRAPH)),
  tenfold("Find one link among #", 2_000, (count) => findingLink(count, LINKS_PER_PARAGRAPH)),
  // Chromium itself needs about a minute to build the larger tree.
  tenfold("Observe one paragraph of # links", 2_000, observingLinks),
  tenfold("Observe a Calc sheet of # rows", 10_000, (rows) => observingSheet(rows, 2)),
  tenfold("List # windows", 10, listingWindows),
  {
    name: "Screenshot at 1080p / 4K",
    usual: alone(screenShot),
    large: alone(screenShot, { width: 3840, height: 2160 }),
    growth: 4,
  },
  tenfold("Type # characters", 10_000, (length) => typing(LINE, length)),
  { name: "Observe from 1 / 16 clients, per call", usual: together(1), large: together(16), growth: 1 },
];

/** NaN for a job that fails. That is a finding of this suite, and the other rows still have to run. */
async function timeOf(measure: Measure, rounds: number): Promise<number> {
  try {
    return median((await measure(rounds)).slice(1));
  } catch (error) {
    console.error(error);
    process.exitCode = 1;
    return Number.NaN;
  }
}

const cell = (ms: number): string => (Number.isNaN(ms) ? "failed" : figure(ms));

export const scale: Suite = {
  name: "scale",
  title: "The usual size and a large one, in milliseconds. Time may grow as much as the job does",
  async run(rounds, only) {
    const table = [["Job", "Usual", "Large", "Ratio", "Growth of the job", "Met"]];
    for (const { name, usual, large, growth } of selected(ROWS, only)) {
      console.error(`${name}…`);
      const small = await timeOf(usual, rounds);
      const big = await timeOf(large, rounds);
      table.push([
        name,
        cell(small),
        cell(big),
        Number.isNaN(big / small) ? "" : `${figure(big / small)}x`,
        `${growth}x`,
        big / small <= growth ? "yes" : "no",
      ]);
    }
    return table;
  },
};
