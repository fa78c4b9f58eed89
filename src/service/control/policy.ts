import { mkdirSync } from "node:fs";
import { join } from "node:path";
import writeFileAtomic from "write-file-atomic";
import * as z from "zod";
import type { App } from "../../backends/backend";
import { DeskhandError } from "../../errors";
import { readIfThere } from "../../state/files";
import type { AppLabel, Standing } from "../transport/protocol";
import { answersTo, isExcludedAtFirst } from "./exclusions";

const VERSION = 1;
const UTF_8 = new TextDecoder("utf-8", { fatal: true });

const label = { id: z.string().trim().toLowerCase().min(1), name: z.string().optional() };
const policySchema = z.strictObject({
  version: z.literal(VERSION),
  mode: z.enum(["ask", "allow_all", "read_only"]).default("ask"),
  apps: z.array(z.strictObject({ ...label, standing: z.enum(["allowed", "excluded"]) })).default([]),
  /** Apps in which a control that pays, sends or deletes is activated without asking. */
  waived: z.array(z.strictObject(label)).default([]),
});

export type Policy = z.infer<typeof policySchema>;

/** The person's lasting decisions. The file is read afresh each time, since the person may edit it. */
export class PolicyStore {
  private readonly file: string;

  constructor(
    private readonly folder: string,
    private readonly changed: () => void = () => {},
  ) {
    this.file = join(folder, "policy.json");
  }

  read(): Policy {
    let stored: unknown;
    try {
      const bytes = readIfThere(this.file);
      if (!bytes) return { version: VERSION, mode: "ask", apps: [], waived: [] };
      stored = JSON.parse(UTF_8.decode(bytes));
    } catch (error) {
      throw this.unreadable(`is not readable JSON in UTF-8 (${(error as Error).message.replace(/\s+/g, " ")})`);
    }
    const version = (stored as { version?: unknown } | null)?.version;
    if (typeof version === "number" && version > VERSION) throw this.unreadable("is from a newer release of Deskhand");
    const { data, error } = policySchema.safeParse(stored);
    if (data) return data;
    throw this.unreadable(
      `is not valid (${error.issues.map(({ path, message }) => `${path.join(".")}: ${message}`).join("; ")})`,
    );
  }

  /** A file that cannot be read is never overwritten. */
  update(change: (policy: Policy) => Policy): void {
    const next = change(this.read());
    mkdirSync(this.folder, { recursive: true, mode: 0o700 });
    writeFileAtomic.sync(this.file, `${JSON.stringify(next, null, 2)}\n`, { mode: 0o600 });
    this.changed();
  }

  setStanding({ id, name }: AppLabel, standing: Standing): void {
    this.update((policy) => ({
      ...policy,
      apps: [...without(policy.apps, id), ...(standing === "ask" ? [] : [{ id: id.toLowerCase(), name, standing }])],
    }));
  }

  setWaived({ id, name }: AppLabel, waived: boolean): void {
    this.update((policy) => ({
      ...policy,
      waived: [...without(policy.waived, id), ...(waived ? [{ id, name }] : [])],
    }));
  }

  private unreadable(why: string): DeskhandError {
    return new DeskhandError(
      "policy_unreadable",
      `${this.file} ${why}, so every app is refused. Ask the person to repair or remove it.`,
    );
  }
}

function without<Entry extends { id: string }>(entries: Entry[], id: string): Entry[] {
  return entries.filter((entry) => entry.id !== id.toLowerCase());
}

/** An exclusion holds under any name of the app; an allowance only under its id. */
export function standingOf(policy: Policy, app: App): Standing {
  if (policy.apps.some(({ id, standing }) => standing === "excluded" && answersTo(app, id))) return "excluded";
  if (policy.apps.some(({ id }) => id === app.id)) return "allowed";
  return isExcludedAtFirst(app) ? "excluded" : "ask";
}
