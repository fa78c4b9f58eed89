import { readdirSync, readFileSync, readlinkSync, statSync } from "node:fs";

/** What /proc says of a process. A process that has ended, or that hides its details, gives empty answers. */
function read(pid: number, file: string): string {
  try {
    return readFileSync(`/proc/${pid}/${file}`, "utf8");
  } catch {
    return "";
  }
}

export function commandLineOf(pid: number): string[] {
  return read(pid, "cmdline").split("\0").filter(Boolean);
}

export function executableOf(pid: number): string | undefined {
  try {
    // An upgrade replaces the file of a running program.
    return readlinkSync(`/proc/${pid}/exe`).replace(/ \(deleted\)$/, "");
  } catch {
    // Password managers and lock screens make themselves undumpable, which hides the link but not the command line.
    return commandLineOf(pid)[0];
  }
}

/** The main thread's state as proc(5) gives it: R runs, D waits for a disk, S sleeps, T is stopped. */
export function runStateOf(pid: number): string {
  return statOf(pid)[0] ?? "";
}

export function isRunning(pid: number): boolean {
  return /[RD]/.test(runStateOf(pid));
}

export function hasEnded(pid: number): boolean {
  return /^[ZX]?$/.test(runStateOf(pid));
}

/** The fields of `stat` from the state on. The name before them may hold anything. */
function statOf(pid: number): string[] {
  const stat = read(pid, "stat");
  return stat.slice(stat.lastIndexOf(")") + 2).split(" ");
}

/** How often the main thread has gone to sleep, and so been woken. */
export function wakingsOf(pid: number): number {
  return Number(/^voluntary_ctxt_switches:\s*(\d+)/m.exec(read(pid, "status"))?.[1] ?? 0);
}

export function sessionOf(pid: number): number {
  return Number(statOf(pid)[3]);
}

export function ageOf(pid: number): number {
  const USER_HZ = 100;
  const startTicks = Number(statOf(pid)[19]);
  return (Number.parseFloat(readFileSync("/proc/uptime", "utf8")) - startTicks / USER_HZ) * 1_000;
}

export type Toolkit = "chromium" | "gtk" | "qt" | "other";

/** Chromium comes first, since it loads GTK or Qt for their themes. */
export function toolkitOf(pid: number): Toolkit {
  const maps = read(pid, "maps");
  if (maps.includes("/resources.pak")) return "chromium";
  if (/\/libQt\dGui/.test(maps)) return "qt";
  return /\/libgtk-[34]/.test(maps) ? "gtk" : "other";
}

export function ownProcesses(): number[] {
  const isOwn = (name: string): boolean =>
    /^\d+$/.test(name) && statSync(`/proc/${name}`, { throwIfNoEntry: false })?.uid === process.getuid?.();
  return readdirSync("/proc").filter(isOwn).map(Number);
}

export function descendantsOf(pid: number): number[] {
  const parents = new Map(ownProcesses().map((each) => [each, Number(statOf(each)[1])]));
  const descends = (each?: number): boolean => each !== undefined && (each === pid || descends(parents.get(each)));
  return [...parents].flatMap(([each, parent]) => (descends(parent) ? [each] : []));
}
