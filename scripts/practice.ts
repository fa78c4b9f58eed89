// A first task for a real MCP client: write a line in Mousepad, save it, and check the file on disk.
import { type ChildProcess, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdir, mkdtemp, readFile, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { basename, join } from "node:path";
import { setTimeout as pause } from "node:timers/promises";
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";
import type { CallToolResult, ImageContent } from "@modelcontextprotocol/sdk/types.js";
import { PrivateDesktop } from "../src/desktop/private-desktop";
import { ROOT } from "./run";

const TEXT = "  Grüße, 世界 🐳 <a&b> ";
const PATIENCE_MS = 30_000;

interface Result {
  isError: boolean;
  text: string;
  image?: ImageContent;
}

/** An MCP client on `deskhand mcp --allow mousepad`, with a state folder that is thrown away. */
class Agent implements AsyncDisposable {
  private constructor(
    private readonly client: Client,
    private readonly state: string,
  ) {}

  static async start(desktop: NodeJS.ProcessEnv): Promise<Agent> {
    const state = await mkdtemp(join(tmpdir(), "deskhand-state-"));
    const client = new Client({ name: "practice task", version: "1.0.0" });
    const args = [join(ROOT, "dist/cli.js"), "mcp", "--allow", "mousepad"];
    const env = { ...desktop, DESKHAND_HOME: state };
    await client.connect(new StdioClientTransport({ command: process.execPath, args, env }));
    return new Agent(client, state);
  }

  async call(name: string, args: Record<string, unknown>): Promise<Result> {
    const { content, isError = false } = (await this.client.callTool({ name, arguments: args })) as CallToolResult;
    const text = content.flatMap((part) => (part.type === "text" ? part.text : [])).join("\n");
    return { isError, text, image: content.find((part) => part.type === "image") };
  }

  /** A call that is printed with its result, and has to work. */
  async show(name: string, args: Record<string, unknown>): Promise<Result> {
    console.log(`\n> ${name} ${JSON.stringify(args)}`);
    const result = await this.call(name, args);
    console.log(result.text.replace(/^/gm, "  "));
    if (result.isError) throw new Error(`${name} failed.`);
    return result;
  }

  /** The service ends as soon as its folder has gone. */
  async [Symbol.asyncDispose](): Promise<void> {
    await this.client.close();
    await rm(this.state, { recursive: true, force: true, maxRetries: 5 });
  }
}

/** Why the task cannot run on the person's own desktop, if it cannot. */
async function obstacleHere(): Promise<string | undefined> {
  if (!process.env.DISPLAY) return "There is no X11 display.";
  await using agent = await Agent.start(process.env);
  const { isError, text } = await agent.call("computer_status", {});
  return isError ? text.split("\n")[0] : text.match(/^missing .*/m)?.[0];
}

/** Starts a Mousepad that shares no window, setting or list of recent files with the person's own. */
async function startMousepad(desktop: NodeJS.ProcessEnv, folder: string, file: string): Promise<ChildProcess> {
  const profile = join(folder, "profile");
  const settings = join(profile, "glib-2.0/settings");
  await mkdir(settings, { recursive: true });
  // Mousepad can take its own save for another program's change, and would then ask about it.
  await writeFile(join(settings, "keyfile"), "[org/xfce/mousepad/preferences/file]\nmonitor-changes=false\n");
  const env = { ...desktop, GSETTINGS_BACKEND: "keyfile", XDG_CONFIG_HOME: profile, XDG_DATA_HOME: profile };
  const mousepad = spawn("mousepad", ["--disable-server", file], { env, stdio: "ignore" });
  await once(mousepad, "spawn").catch(() => {
    throw new Error("Mousepad is not installed. On Debian and Ubuntu, run: sudo apt-get install mousepad");
  });
  return mousepad;
}

async function until<Value>(failure: string, probe: () => Promise<Value | false | undefined>): Promise<Value> {
  for (const deadline = performance.now() + PATIENCE_MS; performance.now() < deadline; await pause(50)) {
    const value = await probe();
    if (value) return value;
  }
  throw new Error(failure);
}

async function doTask(agent: Agent, mousepad: ChildProcess, file: string): Promise<void> {
  const list = { kind: "windows", app: "mousepad" };
  const window = await until("Mousepad's window did not open.", async () => {
    const lines = (await agent.call("computer_list", list)).text.split("\n");
    return lines.find((line) => line.includes(basename(file)))?.split(" ")[0];
  });
  await agent.show("computer_list", list);
  await agent.show("computer_observe", { window });
  const steps = [
    { action: "type", role: "textbox", text: TEXT, clear: true },
    { action: "key", key: "ctrl+s" },
  ];
  await agent.show("computer_act", { window, steps });
  await until("The file on disk does not hold the text.", async () => (await readFile(file, "utf8")) === TEXT);
  const { image } = await agent.show("computer_screenshot", { window });
  if (!image) throw new Error("The screenshot holds no image.");
  const screenshot = join(ROOT, "out", `practice.${basename(image.mimeType)}`);
  await mkdir(join(ROOT, "out"), { recursive: true });
  await writeFile(screenshot, image.data, "base64");
  await agent.show("computer_window", { action: "close", window });
  await until("Mousepad did not close.", async () => mousepad.exitCode !== null);
  console.log(`\nIt worked: the file on disk held exactly ${JSON.stringify(TEXT)}.`);
  console.log(`The screenshot is in ${screenshot}`);
}

async function practise(): Promise<void> {
  const obstacle = await obstacleHere();
  console.log(obstacle ? `${obstacle}\nPractising on a private desktop.` : "Practising on this desktop.");
  await using desktop = obstacle ? await PrivateDesktop.start({ width: 1280, height: 800 }) : undefined;
  const env = desktop?.env ?? process.env;
  const folder = await mkdtemp(join(tmpdir(), "deskhand-practice-"));
  await using _folder = { [Symbol.asyncDispose]: () => rm(folder, { recursive: true, force: true, maxRetries: 5 }) };
  // Its name is in no other window's title.
  const file = join(folder, `${basename(folder)}.txt`);
  await writeFile(file, "An agent will replace this line.");
  const mousepad = await startMousepad(env, folder, file);
  const exited = once(mousepad, "exit");
  await using _mousepad = { [Symbol.asyncDispose]: async () => void (mousepad.kill() && (await exited)) };
  await using agent = await Agent.start(env);
  await doTask(agent, mousepad, file);
}

await practise().catch((error: unknown) => {
  console.error(`\nThe practice task failed. ${error instanceof Error ? error.message : error}`);
  process.exitCode = 1;
});
