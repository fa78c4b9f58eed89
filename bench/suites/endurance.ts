import { setTimeout as pause } from "node:timers/promises";
import { TestDesktop } from "../../test/support/desktop";
import { type Build, install } from "../builds";
import { cpuTicks, openDescriptors } from "../proc";
import { openWidgetFactory } from "../scenes/apps";
import { openForm } from "../scenes/form";
import { mixedCycle } from "../scenes/mixed-calls";
import { figure, type Suite, selected } from "../suite";

const CHECKPOINTS = [1_000, 10_000];
/** After the last call the driver guards the person's focus for ten seconds, and V8 then compacts its heap. */
const WINDING_DOWN_SECONDS = 30;
const IDLE_SECONDS = 10;
const PROGRAMS = ["service", "driver"] as const;
const BUILDS: { name: Build; mostMegabytes: number }[] = [
  { name: "native", mostMegabytes: 180 },
  { name: "wasm", mostMegabytes: 280 },
];

/** Figures by the name of their measure. */
async function endure({ name, mostMegabytes }: (typeof BUILDS)[number]): Promise<Map<string, string>> {
  await using desktop = await TestDesktop.start({ width: 1920, height: 1080 });
  await using installation = await install(desktop, name);
  const [factory, form] = [await openWidgetFactory(desktop), await openForm(desktop)];
  const client = await installation.connect();
  const figures = new Map<string, string>();
  const pids = (): number[] => PROGRAMS.map((program) => installation.process(program).pid);
  let [cycle, calls] = [1, await mixedCycle(client, form, factory, 1)];
  const first = pids();
  for (const checkpoint of CHECKPOINTS) {
    const count = checkpoint.toLocaleString("en");
    console.error(`${count} calls of the ${name} build…`);
    while (calls < checkpoint) calls += await mixedCycle(client, form, factory, ++cycle);
    if (pids().join() !== first.join()) throw new Error("The service or the driver was replaced, which hides a leak.");
    const megabytes = PROGRAMS.map((program) => installation.process(program).residentBytes / 1e6);
    const total = megabytes.reduce((sum, each) => sum + each);
    figures.set(`Resident MB after ${count} calls`, `${megabytes.map(figure).join(" + ")} = ${figure(total)}`);
    figures.set(`Open descriptors after ${count} calls`, first.map(openDescriptors).join(" + "));
  }
  figures.set("Target for resident MB", `under ${mostMegabytes}`);
  await pause(WINDING_DOWN_SECONDS * 1_000);
  const before = first.map(cpuTicks);
  await pause(IDLE_SECONDS * 1_000);
  const used = first.map((pid, index) => cpuTicks(pid) - (before[index] ?? 0));
  return figures.set(`CPU ticks of 10 ms in ${IDLE_SECONDS} idle seconds`, used.join(" + "));
}

export const endurance: Suite = {
  name: "endurance",
  title: "Service + driver over a long run of mixed calls",
  maxRounds: 1,
  async run(_rounds, only) {
    const builds = selected(BUILDS, only);
    const columns: Map<string, string>[] = [];
    for (const build of builds) columns.push(await endure(build));
    const rows = [...(columns[0]?.keys() ?? [])].map((measure) => [
      measure,
      ...columns.map((column) => column.get(measure) ?? ""),
    ]);
    return [["Measure", ...builds.map(({ name }) => name)], ...rows];
  },
};
