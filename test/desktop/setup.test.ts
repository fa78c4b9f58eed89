import { spawnSync } from "node:child_process";
import * as fs from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { parse as parseToml } from "smol-toml";
import { afterEach, beforeEach, expect, test } from "vitest";
import { refreshLauncher } from "../../src/hosts/launcher";
import { DIST } from "../support/deskhand";
import { McpClient } from "../support/mcp-client";

let home: string;
let env: NodeJS.ProcessEnv;
const at = (path: string): string => join(home, path);
const read = (path: string): string => fs.readFileSync(at(path), "utf8");

beforeEach(() => {
  // The name would break any script that had it pasted in.
  home = fs.mkdtempSync(join(tmpdir(), 'deskhand it\'s "$(x)" é-'));
  env = { HOME: home, DESKHAND_HOME: at("state"), DISPLAY: ":77", XAUTHORITY: "/frozen" };
});
afterEach(() => fs.rmSync(home, { recursive: true }));

function write(path: string, contents: string | Buffer): void {
  fs.mkdirSync(dirname(at(path)), { recursive: true });
  fs.writeFileSync(at(path), contents);
}

function setup(args: string[], dist = DIST): { status: number | null; stdout: string; stderr: string } {
  return spawnSync(process.execPath, [join(dist, "cli.js"), "setup", ...args], { env, encoding: "utf8" });
}

test.each([
  ["claude-code", ".claude.json", "mcpServers", { type: "stdio", args: ["mcp"] }],
  ["claude-desktop", ".config/Claude/claude_desktop_config.json", "mcpServers", { args: ["mcp"] }],
  ["codex", ".codex/config.toml", "mcp_servers", { env_vars: expect.arrayContaining(["DISPLAY", "XAUTHORITY"]) }],
  ["cursor", ".cursor/mcp.json", "mcpServers", { env: { DISPLAY: `\${env:DISPLAY}` } }],
  ["gemini", ".gemini/settings.json", "mcpServers", { env: { XAUTHORITY: `\${XAUTHORITY}` } }],
  ["kiro", ".kiro/settings/mcp.json", "mcpServers", { env: { DISPLAY: `\${DISPLAY}` } }],
  ["opencode", ".config/opencode/opencode.json", "mcp", { type: "local", command: [expect.any(String), "mcp"] }],
  ["windsurf", ".codeium/windsurf/mcp_config.json", "mcpServers", { env: { DISPLAY: `\${env:DISPLAY}` } }],
])("%s gets a private file with its own kind of entry, once, and loses it again", (host, file, section, entry) => {
  expect(setup([host]).status).toBe(0);
  const text = read(file);
  expect((host === "codex" ? parseToml : JSON.parse)(text)[section].deskhand).toMatchObject(entry);
  expect(text).not.toMatch(/:77|\/frozen/);
  expect(fs.statSync(at(file)).mode & 0o777).toBe(0o600);
  expect(setup([host]).stdout).toContain("already");
  expect(read(file)).toBe(text);
  setup([host, "--remove"]);
  expect(read(file)).not.toContain("deskhand");
});

test.each([
  ["claude-code", "CLAUDE_CONFIG_DIR", ".claude.json"],
  ["codex", "CODEX_HOME", "config.toml"],
  ["gemini", "GEMINI_CLI_HOME", ".gemini/settings.json"],
  ["opencode", "XDG_CONFIG_HOME", "opencode/opencode.json"],
])("%s follows %s", (host, variable, file) => {
  env[variable] = at("moved");
  setup([host]);
  expect(read(`moved/${file}`)).toContain("deskhand");
});

test("of two files, the one that has the entry is edited", () => {
  setup(["opencode"]);
  write(".config/opencode/opencode.jsonc", "{}");
  setup(["opencode", "--remove"]);
  expect(read(".config/opencode/opencode.json")).not.toContain("deskhand");
});

test("a dry run, a needless removal and an unknown host write nothing", () => {
  expect(setup(["codex", "--dry-run"]).stdout).toMatch(/would be set up.*env_vars/s);
  expect(setup(["codex", "--remove"]).status).toBe(0);
  expect(setup(["notepad"])).toMatchObject({ status: 2, stderr: expect.stringContaining("claude-code") });
  expect(fs.readdirSync(home)).toEqual([]);
});

test("a link, a mode, a BOM, CRLF and comments are kept", () => {
  const original = '\ufeff{\r\n\t"mcpServers": {\r\n\t\t"a": { "command": "x" } // mine\r\n\t}\r\n}\r\n';
  write("dotfiles/claude.json", original);
  fs.chmodSync(at("dotfiles/claude.json"), 0o660);
  fs.symlinkSync("dotfiles/claude.json", at(".claude.json"));
  setup(["claude-code"]);
  expect(read("dotfiles/claude.json")).toContain('// mine\r\n\t\t"deskhand": {\r\n\t\t\t"type"');
  setup(["claude-code", "--remove"]);
  expect(read("dotfiles/claude.json")).toBe(original);
  expect(fs.lstatSync(at(".claude.json")).isSymbolicLink()).toBe(true);
  expect(fs.statSync(at(".claude.json")).mode & 0o777).toBe(0o660);
});

test.each([
  [Buffer.from('{\n"a": '), "line 2"],
  [Buffer.from('{"a": "é"}', "latin1"), "utf-8"],
])("an unreadable file is left untouched, with its cause (%#)", (bytes, cause) => {
  write(".claude.json", bytes);
  expect(setup(["claude-code"])).toMatchObject({ status: 4, stderr: expect.stringContaining(cause) });
  expect(fs.readFileSync(at(".claude.json"))).toEqual(bytes);
  expect(fs.readdirSync(home)).toEqual([".claude.json"]);
});

test("the written command serves MCP after the extension has moved", async () => {
  for (const part of ["dist/cli.js", "dist/package.json", "media/skills"]) {
    fs.cpSync(join(DIST, "..", part), at(`release-1/${part}`), { recursive: true });
  }
  setup(["claude-code"], at("release-1/dist"));
  const { command, args } = JSON.parse(read(".claude.json")).mcpServers.deskhand;
  fs.renameSync(at("release-1"), at("release-2"));
  expect(spawnSync(command, args, { env: { HOME: home }, encoding: "utf8" }).stderr).toContain("no longer at");

  refreshLauncher(env, at("release-2/dist"));
  await using client = await McpClient.start([command, ...args, "--tools", "observe"], { HOME: home });
  expect(await client.toolNames()).toEqual(["computer_observe"]);
});

test("the launcher restores the state folder, and drops references that the host left unexpanded", () => {
  setup(["gemini"]);
  write("witness/cli.js", "console.log(JSON.stringify(process.env))");
  refreshLauncher(env, at("witness"));
  const entry = JSON.parse(read(".gemini/settings.json")).mcpServers.deskhand;
  const { stdout } = spawnSync(entry.command, { env: { ...entry.env, DISPLAY: ":77" }, encoding: "utf8" });
  expect(JSON.parse(stdout)).toMatchObject({ DESKHAND_HOME: at("state"), DISPLAY: ":77", ELECTRON_RUN_AS_NODE: "1" });
  expect(JSON.parse(stdout)).not.toHaveProperty("XAUTHORITY");
});
