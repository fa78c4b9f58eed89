import { execFile } from "node:child_process";
import { mkdir, readFile, rm, writeFile } from "node:fs/promises";
import { dirname, join } from "node:path";
import { promisify } from "node:util";
import type { TestDesktop } from "../../test/support/desktop";
import { Sentinel } from "../../test/support/sentinel";
import { openApp, type RunningApp } from "../../test/support/toolkit-apps";
import { until } from "../../test/support/until";

const BOUNDS = { x: 20, y: 40, width: 900, height: 640 };
/** Where the apps keep anything from one start to the next, under the home folder. */
const APP_STATE = ["Documents", ".config", ".local"];

/** One run's share of the desktop: an empty Documents folder, apps with no history, and the witnesses of both. */
export class Workspace implements AsyncDisposable {
  private readonly apps: RunningApp[] = [];

  private constructor(readonly desktop: TestDesktop) {}

  static async clean(desktop: TestDesktop): Promise<Workspace> {
    const space = new Workspace(desktop);
    for (const name of APP_STATE)
      await rm(join(desktop.session.home, name), { recursive: true, force: true, maxRetries: 5 });
    await mkdir(space.path("."));
    return space;
  }

  /** In the Documents folder. */
  path(name: string): string {
    return join(this.desktop.session.home, "Documents", name);
  }

  /** Gives the file's path. */
  async write(name: string, text: string): Promise<string> {
    const path = this.path(name);
    await mkdir(dirname(path), { recursive: true });
    await writeFile(path, text);
    return path;
  }

  read(name: string): Promise<string> {
    return readFile(this.path(name), "utf8");
  }

  /** Starts a program, and waits for a window whose title holds `title`. */
  async open(command: string[], title: string, bounds = BOUNDS): Promise<void> {
    this.own(await openApp(this.desktop, command, title, bounds));
  }

  /** Ends `app` with the run. */
  own<App extends RunningApp>(app: App): App {
    this.apps.push(app);
    return app;
  }

  async output(program: string, ...args: string[]): Promise<string> {
    return (await promisify(execFile)(program, args, { env: this.desktop.session.env })).stdout.trim();
  }

  clipboard(): Promise<string> {
    return this.output("xclip", "-out", "-selection", "clipboard");
  }

  async hasWindow(title: string): Promise<boolean> {
    return (await this.desktop.x11.titles()).some((each) => each.includes(title));
  }

  async [Symbol.asyncDispose](): Promise<void> {
    for (const app of this.apps) await app.close();
    // The other apps, such as one that the solution launched, end with their connection to the display.
    const { x11 } = this.desktop;
    await until("the task's windows to go", async () => {
      const left = (await x11.windows()).filter(({ title }) => title !== Sentinel.TITLE);
      for (const { id } of left) await x11.run("xdotool", "windowkill", id).catch(() => undefined);
      return left.length === 0;
    });
  }
}
