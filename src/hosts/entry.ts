import { isDeepStrictEqual } from "node:util";
import { type Format, isTable, type Table, valueAt, withValue } from "./format";
import { SERVER_NAME } from "./table";

type Change = [path: string[], value: unknown];

/** Deskhand's entry in a config's text. Throws if the text is no config, or the name is another server's. */
export function readEntry(format: Format, text: string, section: string): Table | undefined {
  const root = parsed(format, text);
  if (!isTable(root)) throw new Error("it does not hold a table of settings");
  if (root[section] !== undefined && !isTable(root[section])) throw new Error(`${section} is not a table of servers`);
  const entry = valueAt(root, [section, SERVER_NAME]);
  if (entry === undefined || (isTable(entry) && flagsOf(entry))) return entry;
  throw new Error(`its server named ${SERVER_NAME} does not run \`deskhand mcp\``);
}

/** `text` with its entry brought in line with `wanted`, or removed for undefined. */
export function editEntry(format: Format, text: string, section: string, wanted: Table | undefined): string {
  const path = [section, SERVER_NAME];
  const entry = readEntry(format, text, section);
  const changes = differences(path, entry, entry && wanted ? merge(entry, wanted) : wanted);
  const edited = changes.reduce((draft, change) => format.set(draft, ...change), text);
  const expected = changes.reduce((root, change) => withValue(root, ...change), parsed(format, text));
  // A format may drop a table of servers that has become empty.
  const comparable = (root: unknown): unknown => ({ [section]: {}, ...(root as Table) });
  if (isDeepStrictEqual(comparable(parsed(format, edited)), comparable(expected))) return edited;
  throw new Error("the edit would not read back as meant, as happens when a key appears twice");
}

/** The parsers make objects without a prototype, which never equal plain ones. */
function parsed(format: Format, text: string): unknown {
  return structuredClone(format.parse(text));
}

/** What follows `mcp` on the entry's command line. */
function flagsOf({ command, args }: Table): unknown[] | undefined {
  const words = [command, args ?? []].flat();
  const at = words.indexOf("mcp");
  // A program and perhaps its script. Anything longer, such as ssh or env, is the person's own way to run it.
  return at === 1 || at === 2 ? words.slice(at + 1) : undefined;
}

/** The command is Deskhand's to set. Its flags, and every other value that is already there, are the person's. */
function merge(entry: Table, wanted: Table): Table {
  const merged = { ...entry };
  for (const [key, ours] of Object.entries(wanted)) {
    const theirs = entry[key];
    if (key === "command" || key === "args") {
      merged[key] = Array.isArray(ours) ? [...ours, ...(flagsOf(entry) ?? [])] : ours;
    } else if (Array.isArray(ours) && Array.isArray(theirs)) {
      merged[key] = [...theirs, ...ours.filter((item) => !theirs.includes(item))];
    } else {
      merged[key] = isTable(ours) && isTable(theirs) ? { ...ours, ...theirs } : (theirs ?? ours);
    }
  }
  return merged;
}

/** The smallest changes, so that comments inside the entry stay too. */
function differences(path: string[], before: unknown, after: unknown): Change[] {
  if (isDeepStrictEqual(before, after)) return [];
  if (!isTable(before) || !isTable(after)) return [[path, after]];
  return Object.keys(after).flatMap((key) => differences([...path, key], before[key], after[key]));
}
