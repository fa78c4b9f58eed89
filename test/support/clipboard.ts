import { type ChildProcess, execFile } from "node:child_process";
import { once } from "node:events";
import type { Readable } from "node:stream";
import { fileURLToPath } from "node:url";
import { promisify } from "node:util";
import type { PrivateDesktop } from "../../src/desktop/private-desktop";

const SCRIPT = fileURLToPath(new URL("../fixtures/clipboard.py", import.meta.url));

/** What another app would paste. */
export async function clipboardText({ env }: PrivateDesktop): Promise<string> {
  return (await promisify(execFile)("/usr/bin/python3", [SCRIPT, "read"], { env })).stdout;
}

/** Copies text in another app, which serves it until it is ended. */
export async function offerOnClipboard(session: PrivateDesktop, text: string): Promise<ChildProcess> {
  const owner = session.spawn(["/usr/bin/python3", SCRIPT, "offer"], { stdio: "pipe" });
  owner.stdin?.end(text);
  await once(owner.stdout as Readable, "data", { signal: AbortSignal.timeout(30_000) });
  return owner;
}
