import { accessSync, constants, existsSync, lstatSync, mkdirSync, readFileSync } from "node:fs";
import { dirname } from "node:path";
import writeFileAtomic from "write-file-atomic";
import { DeskhandError } from "../errors";
import { editEntry, readEntry } from "./entry";
import type { Format, Table } from "./format";
import { json } from "./json";
import { toml } from "./toml";

const BOM = "\ufeff";

/** One config file of a host. A missing file counts as an empty one. */
export class ConfigFile {
  private readonly format: Format;

  constructor(
    readonly path: string,
    private readonly section: string,
  ) {
    this.format = path.endsWith(".toml") ? toml : json;
  }

  hasEntry(): boolean {
    return this.explaining(() => readEntry(this.format, this.read().text, this.section) !== undefined);
  }

  /** Sets the entry, or removes it for undefined, and returns it as it then stands. */
  edit(wanted: Table | undefined, dryRun: boolean): { changed: boolean; entry?: Table } {
    return this.explaining(() => {
      const { bom, text } = this.read();
      const edited = editEntry(this.format, text, this.section, wanted);
      const changed = edited !== text;
      if (changed && !dryRun) this.write(bom + edited);
      return { changed, entry: readEntry(this.format, edited, this.section) };
    });
  }

  private read(): { bom: string; text: string } {
    if (!existsSync(this.path)) return { bom: "", text: "" };
    const whole = new TextDecoder("utf-8", { fatal: true, ignoreBOM: true }).decode(readFileSync(this.path));
    const bom = whole.startsWith(BOM) ? BOM : "";
    return { bom, text: whole.slice(bom.length) };
  }

  private write(text: string): void {
    const exists = lstatSync(this.path, { throwIfNoEntry: false }) !== undefined;
    // A rename would replace a read-only file, or a link that leads nowhere, without complaint.
    if (exists) accessSync(this.path, constants.W_OK);
    else mkdirSync(dirname(this.path), { recursive: true });
    // The library follows links and keeps the mode. A new file is private, as hosts go on to store keys in it.
    writeFileAtomic.sync(this.path, text, exists ? {} : { mode: 0o600 });
  }

  private explaining<Result>(work: () => Result): Result {
    try {
      return work();
    } catch (error) {
      const { message, syscall } = error as NodeJS.ErrnoException;
      throw new DeskhandError(
        syscall ? "permission_missing" : "policy_unreadable",
        `${this.path} was left untouched: ${message}. Fix that, and try again.`,
      );
    }
  }
}
