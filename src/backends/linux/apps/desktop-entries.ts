import { readdirSync, readFileSync } from "node:fs";
import { basename, join } from "node:path";
import { parse } from "js-ini";
import { split } from "shlex";
import which from "which";
import { xdgDataDirectories } from "xdg-basedir";

/** An installed app, as the Desktop Entry Specification describes one. */
export interface DesktopEntry {
  /** The desktop file's id, without `.desktop`. */
  id: string;
  name: string;
  /** The words of `Exec`, field codes included. */
  command: string[];
  /** The name of the program that the command runs, unless that is one that runs others. */
  program?: string;
  windowClass?: string;
  folder?: string;
  listed: boolean;
  categories: string[];
}

/** Programs that say nothing about which app they run. */
export const RUNNERS =
  /^(env|(ba|da|z)?sh|flatpak|snap|pkexec|wine\d*|exo-open|xdg-open|gapplication|python[\d.]*|perl[\d.]*|ruby[\d.]*|node(js)?|gjs(-console)?|java|mono(-sgen)?|dotnet|electron\d*|(wish|tclsh)[\d.]*)$/;

const ESCAPES: Record<string, string> = { s: " ", n: "\n", t: "\t", r: "\r", "\\": "\\" };

export function parseEntry(id: string, text: string): DesktopEntry | undefined {
  const group = parse(text, { comment: "#", autoTyping: false, nothrow: true })["Desktop Entry"] as
    | Record<string, string>
    | undefined;
  const field = (key: string): string | undefined =>
    group?.[key]?.replace(/\\([sntr\\])/g, (_, letter: string) => ESCAPES[letter] ?? "");
  const [name, exec] = [field("Name"), field("Exec")];
  if (field("Type") !== "Application" || !name || !exec || field("Hidden") === "true") return undefined;
  const command = split(exec);
  const program = basename(command[0] ?? "").toLowerCase();
  const listed = field("NoDisplay") !== "true" && field("Terminal") !== "true";
  return {
    id,
    name,
    command,
    program: RUNNERS.test(program) ? undefined : program,
    windowClass: field("StartupWMClass"),
    folder: field("Path"),
    categories: field("Categories")?.split(";") ?? [],
    listed,
  };
}

/** The command that opens `files`, or undefined when the app does not take that many. */
export function commandFor({ command, name }: DesktopEntry, files: string[]): string[] | undefined {
  const takes = command.some((word) => /%[FU]/.test(word))
    ? files.length
    : command.some((word) => /%[fu]/.test(word))
      ? 1
      : 0;
  if (files.length > takes) return undefined;
  const inline: Record<string, string | undefined> = { "%": "%", c: name, f: files[0], u: files[0] };
  return command.flatMap((word) => {
    if (/^%[fFuU]$/.test(word)) return files;
    return /^%[^%c]$/.test(word) ? [] : [word.replace(/%(.)/g, (_, code: string) => inline[code] ?? "")];
  });
}

/** Where two folders hold the same id, the earlier one counts, even when it hides the app. */
export function readEntries(): DesktopEntry[] {
  const entries = new Map<string, DesktopEntry | undefined>();
  for (const folder of xdgDataDirectories.map((data) => join(data, "applications"))) {
    for (const file of filesIn(folder)) {
      const id = file.slice(0, -".desktop".length).replaceAll("/", "-");
      try {
        if (!entries.has(id)) entries.set(id, parseEntry(id, readFileSync(join(folder, file), "utf8")));
      } catch {
        // A dangling link or a malformed entry hides no other app.
      }
    }
  }
  return [...entries.values()].filter((entry) => entry !== undefined);
}

export function isRunnable({ command: [program = ""] }: DesktopEntry): boolean {
  return which.sync(program, { nothrow: true }) !== null;
}

function filesIn(folder: string): string[] {
  try {
    return readdirSync(folder, { recursive: true, encoding: "utf8" })
      .filter((file) => file.endsWith(".desktop"))
      .sort();
  } catch {
    return [];
  }
}
