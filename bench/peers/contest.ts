import { TestDesktop } from "../../test/support/desktop";
import { McpClient } from "../../test/support/mcp-client";
import { type Build, install } from "../builds";
import { median } from "../suite";
import { attempt, type Contender, type OpenScene, type Outcome } from "../trial";
import { PEER_ENV, peerCommands } from "./install";

type Peer = Exclude<Contender, "Deskhand">;

export interface Row {
  name: string;
  open: OpenScene;
  build?: Build;
  /** The least that a peer's time over ours may be, or the most milliseconds that we may take. */
  target: Partial<Record<Peer | "ms", number>>;
}

export interface Standing {
  row: Row;
  /** Medians. */
  ms: Partial<Record<Contender, number>>;
  remarks: string[];
}

async function race(
  desktop: TestDesktop,
  row: Row,
  clients: Map<Contender, McpClient>,
  rounds: number,
): Promise<Standing> {
  await using scene = await row.open(desktop);
  const outcomes = new Map<Contender, Outcome[]>();
  let order = [...clients];
  let turn = 0;
  for (let round = 0; round <= rounds; round++) {
    const able: typeof order = [];
    for (const [contender, client] of order) {
      const outcome = await attempt(desktop, await scene.trial(++turn), contender, client);
      if (!outcome) continue;
      able.push([contender, client]);
      // The first round loads code, and is not counted.
      outcomes.set(contender, round === 0 ? [] : [...(outcomes.get(contender) ?? []), outcome]);
    }
    // So that nobody always goes first.
    order = [...able.slice(1), ...able.slice(0, 1)];
  }
  const standing: Standing = { row, ms: {}, remarks: [] };
  for (const [contender, all] of outcomes) {
    standing.ms[contender] = median(all.map(({ ms }) => ms));
    const faults = all.flatMap(({ fault }) => fault ?? []);
    const often = faults.length < rounds ? ` in ${faults.length} of ${rounds} rounds` : "";
    if (faults.length > 0) standing.remarks.push(`${contender} ${faults.at(-1)}${often}`);
  }
  return standing;
}

/** Runs the rows on one desktop. Only the apps of the current row are open, so that no other takes processor time. */
export async function contest(rows: Row[], rounds: number): Promise<Standing[]> {
  if (rows.length === 0) return [];
  const commands = peerCommands();
  await using desktop = await TestDesktop.start({ width: 1920, height: 1080 });
  const env = { ...desktop.session.env, ...PEER_ENV };
  await using cua = await McpClient.start(commands["cua-driver"], env);
  await using pixels = await McpClient.start(commands["computer-use-mcp"], env);
  const standings: Standing[] = [];
  // One build at a time: a desktop has one driver.
  for (const build of new Set(rows.map(({ build }) => build))) {
    await using installation = await install(desktop, build);
    const clients = new Map<Contender, McpClient>([
      ["Deskhand", await installation.connect()],
      ["cua-driver", cua],
      ["computer-use-mcp", pixels],
    ]);
    for (const row of rows.filter((each) => each.build === build)) {
      console.error(`${row.name}…`);
      standings[rows.indexOf(row)] = await race(desktop, row, clients, rounds);
    }
  }
  return standings;
}
