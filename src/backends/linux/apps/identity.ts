import { basename, dirname } from "node:path";
import type { App } from "../../backend";
import { type DesktopEntry, RUNNERS } from "./desktop-entries";

// From the Desktop Menu Specification.
const KINDS = { TerminalEmulator: "terminal", WebBrowser: "browser", FileManager: "files" } as const;

export function appOfEntry({ id, name, program, categories }: DesktopEntry): App {
  const kind = Object.entries(KINDS).find(([category]) => categories.includes(category))?.[1];
  return { id: program ?? id.toLowerCase(), name, kind };
}

const INSTALLED = /^\/(usr|opt|app|snap|nix|gnu|var\/lib)\//;
/** Options of interpreters whose value is the next word, and is not the script. */
const VALUE_OPTIONS = [
  "-cp",
  "-classpath",
  "--class-path",
  "--module-path",
  "-p",
  "-W",
  "-X",
  "-r",
  "--require",
  "--import",
];
/** Script names that many apps share, so that the folder has to tell them apart. */
const COMMON_SCRIPTS = /^(main|__main__|index|app|run|start)$/;

const COMMON_FOLDERS = /^(\.{0,2}|resources|app|bin|lib|src|dist|out|build|target)$/;

/** The app's own name among the words that started it: its script, where an interpreter runs it. */
export function programOf(executable: string, [, ...words]: string[]): string {
  const program = basename(executable).toLowerCase();
  if (!RUNNERS.test(program)) return program;
  const script = words.find((word, index) => !word.startsWith("-") && !VALUE_OPTIONS.includes(words[index - 1] ?? ""));
  if (!script || words.includes("-c") || words.includes("-e")) return program;
  const name = basename(script).replace(/\.(py|pl|rb|[cm]?js|jar|exe|dll|asar|tcl|sh)$/i, "");
  const folder = dirname(script)
    .split("/")
    .findLast((part) => !COMMON_FOLDERS.test(part));
  return (COMMON_SCRIPTS.test(name) && folder ? `${folder}-${name}` : name).toLowerCase();
}

/**
 * Names the app behind a process. The window's class is the app's own claim, so it counts only for a program that no
 * desktop entry runs directly, such as one behind a wrapper script.
 */
export function identify(
  executable: string,
  commandLine: string[],
  windowClasses: string[],
  entries: DesktopEntry[],
): App {
  const program = programOf(executable, commandLine);
  const classes = windowClasses.map((name) => name.toLowerCase());
  const claims = ({ id, windowClass }: DesktopEntry): boolean => classes.includes((windowClass ?? id).toLowerCase());
  const direct = entries.filter((entry) => entry.program === program);
  // A stray script that is merely named like an installed app does not inherit its consent.
  const stray =
    program !== basename(executable).toLowerCase() &&
    !commandLine.slice(1).some((word) => INSTALLED.test(word) || word.includes("/.local/bin/"));
  if (stray && direct.length > 0) return { id: `${program}-script`, name: `${program} (a script)`, executable };
  const installed = INSTALLED.test(executable) && program === basename(executable).toLowerCase();
  const wrapped =
    direct.length === 0 && installed
      ? entries.filter((entry) => claims(entry) || executable.includes(`/${entry.program}/`))
      : [];
  // An entry with options opens some part of the app, such as its settings.
  const options = ({ command }: DesktopEntry): number => command.filter((word) => word.startsWith("-")).length;
  const candidates = (direct.length > 0 ? direct : wrapped).toSorted((a, b) => options(a) - options(b));
  const entry = candidates.find(claims) ?? candidates.find(({ listed }) => listed) ?? candidates[0];
  return { ...(entry ? appOfEntry(entry) : { id: program, name: program }), executable };
}
