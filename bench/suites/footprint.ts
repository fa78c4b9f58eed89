import { succeeded } from "../../test/support/results";
import { activationTimes } from "../activation";
import { figure, median, type Suite } from "../suite";
import { TwoApps } from "../two-apps";

/** Each round starts a new bridge, service and driver. */
async function coldRound({ desktop }: TwoApps): Promise<Record<string, number>> {
  await using deskhand = desktop.deskhand();
  const start = performance.now();
  const client = await deskhand.mcp("--allow", "*");
  if ((await client.toolNames()).length === 0) throw new Error("No tool is listed.");
  const listed = performance.now();
  await succeeded(client.call("computer_observe", { app: "mousepad" }));
  const observed = performance.now();
  for (const tool of ["computer_observe", "computer_screenshot"])
    await succeeded(client.call(tool, { app: "gtk3-widget-factory" }));
  const megabytes = (program: "cli" | "service" | "driver"): number =>
    (deskhand.processes(program)[0]?.residentBytes ?? Number.NaN) / 1e6;
  return {
    "`deskhand mcp` from start to `tools/list`, ms": listed - start,
    "First observe, which starts the service and the driver, ms": observed - listed,
    "Resident memory of the MCP bridge, MB": megabytes("cli"),
    "Resident memory of the service, MB": megabytes("service"),
    "Resident memory of the driver, MB": megabytes("driver"),
  };
}

export const footprint: Suite = {
  name: "footprint",
  title: "Start-up, and memory after observing and capturing the widget factory",
  async run(rounds) {
    await using apps = await TwoApps.start();
    const samples = new Map<string, number[]>();
    for (let round = 0; round < rounds; round++) {
      for (const [measure, value] of Object.entries(await coldRound(apps)))
        samples.set(measure, [...(samples.get(measure) ?? []), value]);
    }
    samples.set("Extension activation, ms", await activationTimes(apps.desktop, rounds));
    return [["Measure", "Median"], ...[...samples].map(([measure, values]) => [measure, figure(median(values))])];
  },
};
