import { createInterface } from "node:readline";
import type { Readable } from "node:stream";
import { setTimeout as pause } from "node:timers/promises";
import { TestDesktop } from "../../test/support/desktop";
import { succeeded } from "../../test/support/results";
import { until } from "../../test/support/until";
import { figure, type Suite } from "../suite";

const TRIALS_PER_ROUND = 4;
const LEAST_TRIALS = 34;
/** A key that no layout uses. The witness has seen all earlier input once it has seen this. */
const MARKER = "248";

const zigzag = Array.from({ length: 200 }, (_, index) => ({ x: 20 + 2 * index, y: index % 2 ? 380 : 390 }));
const SCENES = [
  { name: "Long typing by keys", steps: Array(20).fill({ action: "key", key: "a BackSpace", repeat: 100 }) },
  { name: "A drag", steps: [{ action: "drag", name: "Swatch", via: zigzag, to: { name: "Swatch" } }] },
  { name: "A chord held in a frozen app", steps: [{ action: "key", key: "ctrl+F6", hold_ms: 300_000 }], frozen: true },
];

/** Every raw input event of the X server, as `xinput` prints it. Its own delay counts against Deskhand. */
class InputWitness {
  private events: { at: number; marker: boolean }[] = [];

  constructor(private readonly desktop: TestDesktop) {
    const { stdout } = desktop.session.spawn(["stdbuf", "-oL", "xinput", "test-xi2", "--root"], { stdio: "pipe" });
    let raw = false;
    createInterface({ input: stdout as Readable }).on("line", (line) => {
      if (line.startsWith("EVENT")) raw = line.includes("(Raw");
      const detail = raw && line.match(/^\s+detail: (\d+)/)?.[1];
      if (detail) this.events.push({ at: performance.now(), marker: detail === MARKER });
    });
  }

  get times(): number[] {
    return this.events.flatMap(({ at, marker }) => (marker ? [] : at));
  }

  /** When each event since the last call was seen. */
  async collect(): Promise<number[]> {
    this.events = this.events.filter(({ marker }) => !marker);
    await until("the witness to catch up", async () => {
      await this.desktop.x11.run("xdotool", "key", MARKER);
      return this.events.some(({ marker }) => marker);
    });
    const { times } = this;
    this.events = [];
    return times;
  }
}

function row(name: string, samples: number[]): string[] {
  const sorted = samples.toSorted((a, b) => a - b);
  const percentile = (part: number): string => figure(sorted[Math.ceil(part * sorted.length) - 1] ?? Number.NaN);
  return [name, String(samples.length), percentile(0.5), percentile(0.99)];
}

export const pauseAndStop: Suite = {
  name: "pause",
  title: "From Pause or Stop to the last input event, releases included, in milliseconds (target: p99 under 50)",
  async run(rounds) {
    await using desktop = await TestDesktop.start();
    const pid = await (await desktop.openForm()).pid();
    const witness = new InputWitness(desktop);
    const deskhand = desktop.deskhand();
    const [agent, person] = [deskhand.library({ allow: ["form"] }), deskhand.library()];

    async function trial({ name, steps, frozen }: (typeof SCENES)[number], index: number): Promise<number> {
      const hold = index % 2 ? "stopped" : "paused";
      await person.request("hold", { hold: "running" });
      await succeeded(agent.call("computer_screenshot", { app: "form" }));
      await witness.collect();
      const call = agent.call("computer_act", { app: "form", steps });
      await until(`${name} to begin`, () => witness.times.length >= 2);
      if (frozen) process.kill(pid, "SIGSTOP");
      // So that the trials fall on every phase of the input.
      await pause((index * 7) % 50);
      const sent = performance.now();
      await person.request("hold", { hold });
      const { code, text } = await call;
      if (code !== hold) throw new Error(`${name} was not ${hold}:\n${text}`);
      await until("all input to be released", async () => (await desktop.x11.heldInput()).length === 0);
      const last = Math.max(sent, ...(await witness.collect()));
      if (frozen) process.kill(pid, "SIGCONT");
      return last - sent;
    }

    const samples = new Map(SCENES.map((scene) => [scene, [] as number[]]));
    for (const [scene, times] of samples) {
      while (times.length < Math.max(LEAST_TRIALS, rounds * TRIALS_PER_ROUND))
        times.push(await trial(scene, times.length));
    }
    const rows = [...samples].map(([{ name }, times]) => row(name, times));
    return [["During", "Trials", "p50", "p99"], ...rows, row("All", [...samples.values()].flat())];
  },
};
