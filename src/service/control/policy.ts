import { mkdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import writeFileAtomic from "write-file-atomic";
import { z } from "zod";
import { DeskhandError } from "../../errors";

const VERSION = 1;

const policySchema = z.strictObject({
  version: z.literal(VERSION),
  mode: z.enum(["ask", "allow_all", "read_only"]).default("ask"),
  apps: z
    .array(
      z.strictObject({
        id: z.string().trim().toLowerCase().min(1),
        name: z.string().optional(),
        standing: z.enum(["allowed", "excluded"]),
      }),
    )
    .default([]),
});

export type Policy = z.infer<typeof policySchema>;

/** The person's lasting decisions. The file is read afresh each time, since the person may edit it. */
export class PolicyStore {
  private readonly file: string;

  constructor(private readonly folder: string) {
    this.file = join(folder, "policy.json");
  }

  read(): Policy {
    let stored: unknown;
    try {
      stored = JSON.parse(new TextDecoder("utf-8", { fatal: true }).decode(readFileSync(this.file)));
    } catch (error) {
      if ((error as NodeJS.ErrnoException).code === "ENOENT") return { version: VERSION, mode: "ask", apps: [] };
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
  }

  private unreadable(why: string): DeskhandError {
    return new DeskhandError(
      "policy_unreadable",
      `${this.file} ${why}, so every app is refused. Ask the person to repair or remove it.`,
    );
  }
}
