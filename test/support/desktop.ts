import type { ChildProcess } from "node:child_process";
import { copyFile, mkdir, mkdtemp, readFile, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { type DesktopOptions, PrivateDesktop } from "../../src/desktop/private-desktop";
import { Deskhand } from "./deskhand";
import { Form, type FormIdentity } from "./form";
import { processesWith, type RunningProcess } from "./processes";
import { until } from "./until";
import { X11Witness } from "./x11-witness";

const FORM_SCRIPT = new URL("../fixtures/form.py", import.meta.url);

export interface OpenFile {
  path: string;
  /** What is on disk now. */
  read(): Promise<string>;
}

/** Mousepad can take its own save for another program's change, and ask about it. In this environment it does not. */
export async function calmMousepad(home: string): Promise<NodeJS.ProcessEnv> {
  const settings = join(home, ".config/glib-2.0/settings");
  await mkdir(settings, { recursive: true });
  await writeFile(join(settings, "keyfile"), "[org/xfce/mousepad/preferences/file]\nmonitor-changes=false\n");
  return { GSETTINGS_BACKEND: "keyfile" };
}

/** A private desktop with apps on it, a witness of it, and Deskhand for it. */
export class TestDesktop implements AsyncDisposable {
  readonly x11: X11Witness;
  private readonly installations: Deskhand[] = [];
  private readonly formProcesses = new Map<Form, ChildProcess>();

  private constructor(readonly session: PrivateDesktop) {
    this.x11 = new X11Witness(session.env);
  }

  static async start(options: DesktopOptions = { width: 1280, height: 800 }): Promise<TestDesktop> {
    return new TestDesktop(await PrivateDesktop.start(options));
  }

  /** Deskhand as on its first run. It ends with the desktop at the latest. */
  deskhand(): Deskhand {
    const deskhand = new Deskhand(this.session.env);
    this.installations.push(deskhand);
    return deskhand;
  }

  /** Starts a program, and waits for a window whose title holds `title`. */
  async open(command: string[], title: string, env?: NodeJS.ProcessEnv): Promise<ChildProcess> {
    const child = this.session.spawn(command, { env });
    await this.x11.window(title);
    return child;
  }

  async openMousepad(contents: string, name = "note.txt"): Promise<OpenFile> {
    const path = join(this.session.home, name);
    await writeFile(path, contents);

    await this.open(["mousepad", "--disable-server", path], name, await calmMousepad(this.session.home));
    return { path, read: () => readFile(path, "utf8") };
  }

  /** Starts the GTK 3 fixture under any app id, and waits until it has drawn itself. */
  async openForm(identity: Partial<FormIdentity> = {}): Promise<Form> {
    const { form, command } = await this.prepareForm(identity);
    this.formProcesses.set(form, await this.open(command, form.title));
    await form.pid();
    return form;
  }

  /** Makes the fixture an installed app, and starts nothing. */
  async installForm(identity: Partial<FormIdentity>): Promise<Form> {
    const { form, command } = await this.prepareForm(identity);
    const folder = join(this.session.home, ".local/share/applications");
    const exec = `${command.map((word) => `"${word}"`).join(" ")} %F`;
    await mkdir(folder, { recursive: true });
    await writeFile(
      join(folder, `${form.app}.desktop`),
      `[Desktop Entry]\nType=Application\nName=${form.app}\nExec=${exec}\n`,
    );
    return form;
  }

  /** Ends a form that `openForm` started, whatever it is doing. */
  async closeForm(form: Form): Promise<void> {
    this.formProcesses.get(form)?.kill("SIGKILL");
    await until(`${form.title} to close`, async () => !(await this.x11.titles()).includes(form.title));
  }

  /** All that runs on this desktop: its servers, its apps and Deskhand. */
  processes(): RunningProcess[] {
    return processesWith("XAUTHORITY", this.session.env.XAUTHORITY);
  }

  async close(): Promise<void> {
    try {
      await Promise.all(this.installations.map((deskhand) => deskhand.close()));
    } finally {
      await this.session.close();
    }
  }

  [Symbol.asyncDispose](): Promise<void> {
    return this.close();
  }

  private async prepareForm({
    app = "form",
    title = `The ${app} window`,
    colour = "#20c060",
  }: Partial<FormIdentity>): Promise<{ form: Form; command: string[] }> {
    const folder = await mkdtemp(join(this.session.home, "form-"));
    // A script's app id is its file's name.
    const [script, log] = [join(folder, `${app}.py`), join(folder, "log")];
    await copyFile(FORM_SCRIPT, script);
    return { form: new Form({ app, title, colour }, log), command: ["/usr/bin/python3", script, log, title, colour] };
  }
}
