import { once } from "node:events";
import { mkdtemp } from "node:fs/promises";
import { createServer } from "node:net";
import { join } from "node:path";
import { createInterface } from "node:readline";
import type { Readable } from "node:stream";
import { chromium, type Page } from "playwright-core";
import type * as vscode from "vscode";
import which from "which";
import { BROWSERS } from "../../../scripts/setup/system-packages";
import type { PrivateDesktop } from "../../../src/desktop/private-desktop";
import { Rpc } from "../../../src/rpc";
import type { ScriptedModel } from "./probe-extension";
import { createProfile } from "./profile";

const START_TIMEOUT_MS = 120_000;
const SERVER_FLAGS = ["--bind-addr=127.0.0.1:0", "--disable-telemetry", "--disable-update-check", "--disable-proxy"];

export interface EditorOptions {
  /** User settings, on top of the harness's own. */
  settings?: Record<string, unknown>;
  /** With false, the workspace opens in Restricted Mode. */
  trusted?: boolean;
}

/** Real VS Code (code-server) with the VSIX that `npm run package` wrote, shown in a headless browser. */
export class Editor implements AsyncDisposable {
  private constructor(
    /** The workbench. */
    readonly page: Page,
    private readonly probe: Rpc,
    /** Another window of the same editor, with a workspace and an extension host of its own. */
    readonly openWindow: () => Promise<Editor>,
    /** Ends the editor with all its windows. */
    readonly close: () => Promise<void>,
  ) {}

  /** Resolves once Deskhand is active. The editor's extensions run on `desktop`. */
  static async start(desktop: PrivateDesktop, { settings = {}, trusted = true }: EditorOptions = {}): Promise<Editor> {
    const signal = AbortSignal.timeout(START_TIMEOUT_MS);
    const folder = await mkdtemp(join(desktop.home, "editor-"));
    // The server gives a shell to whoever reaches its port, so other users of the machine must not get in.
    const password = crypto.randomUUID();
    const env = { EXTENSIONS_GALLERY: "{}", PASSWORD: password, PROBE_SOCKET: join(folder, "probe") };
    const command = await createProfile(folder, { ...desktop.env, ...env }, settings);
    const flags = [...SERVER_FLAGS, ...(trusted ? ["--disable-workspace-trust"] : [])];

    const browser = await chromium.launch({ executablePath: browserPath(), args: ["--disable-quic"] });
    const listener = createServer().listen(env.PROBE_SOCKET);
    const server = desktop.spawn([...command, ...flags], { env, stdio: "pipe" });
    const exited = once(server, "exit");
    const close = async (): Promise<void> => {
      await browser.close();
      listener.close();
      // Closing its tether ends the server's whole process group, the extension host included.
      server.stdio[3]?.destroy();
      await exited;
    };

    try {
      const url = await addressOf(server.stdout as Readable, signal);
      const context = await browser.newContext({ viewport: { width: 1400, height: 900 } });
      await context.request.post(`${url}login`, { form: { password }, maxRedirects: 0 });
      const openWindow = async (): Promise<Editor> => {
        const workspace = await mkdtemp(join(folder, "workspace-"));
        const page = await context.newPage();
        const [[socket]] = await Promise.all([
          once(listener, "connection", { signal: AbortSignal.timeout(START_TIMEOUT_MS) }),
          page.goto(`${url}?folder=${encodeURIComponent(workspace)}`, { waitUntil: "commit" }),
        ]);
        const probe = new Rpc(socket, socket, "The extension host has ended.");
        await page.locator('[id="deskhand.deskhand.status"]').waitFor({ timeout: START_TIMEOUT_MS });
        return new Editor(page, probe, openWindow, close);
      };
      return await openWindow();
    } catch (error) {
      await close();
      throw error;
    }
  }

  /** Runs a function in the extension host. It travels as text, so it sees only its parameters; values are JSON. */
  async run<Result, Argument = undefined>(
    work: (api: typeof vscode, argument: Argument, model: ScriptedModel) => Result,
    argument?: Argument,
  ): Promise<Awaited<Result>> {
    const { value } = await this.probe.request<{ value: Awaited<Result> }>("run", { source: String(work), argument });
    return value;
  }

  /** Leaving the page tells the server that the window is gone for good, which closing the tab may not. */
  async closeWindow(): Promise<void> {
    this.page.on("dialog", (dialog) => dialog.accept());
    await this.page.goto("about:blank");
  }

  [Symbol.asyncDispose](): Promise<void> {
    return this.close();
  }
}

function browserPath(): string {
  const path = BROWSERS.map((name) => which.sync(name, { nothrow: true })).find(Boolean);
  if (!path) throw new Error("The editor needs Chromium. Run: npm run setup");
  return path;
}

async function addressOf(output: Readable, signal: AbortSignal): Promise<string> {
  const lines: string[] = [];
  for await (const line of createInterface({ input: output, signal })) {
    const url = line.match(/listening on (http:\S+\/)/)?.[1];
    if (url) {
      // A full pipe would block the server.
      setImmediate(() => output.resume());
      return url;
    }
    lines.push(line);
  }
  throw new Error(`code-server did not start:\n${lines.join("\n")}`);
}
