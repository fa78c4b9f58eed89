import { mkdir, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { build } from "esbuild";
import { VSIX } from "../../../scripts/packaging/vsix-path";
import { ROOT, run } from "../../../scripts/run";
import { codeServerCommand } from "../../../scripts/setup/code-server";

const SETTINGS = {
  // A server has no "ui" side that can run Node, so the extension must be told to run on the server.
  "remote.extensionKind": { "deskhand.deskhand": ["workspace"] },
  "workbench.startupEditor": "none",
  "workbench.tips.enabled": false,
  "security.workspace.trust.startupPrompt": "never",
  "telemetry.telemetryLevel": "off",
  "extensions.autoCheckUpdates": false,
  "git.enabled": false,
};

const PROBE_MANIFEST = {
  name: "probe",
  publisher: "test",
  version: "1.0.0",
  engines: { vscode: "^1.105.0" },
  main: "main.js",
  activationEvents: ["onStartupFinished"],
  capabilities: { untrustedWorkspaces: { supported: true } },
  contributes: {
    languageModelChatProviders: [{ vendor: "scripted", displayName: "Scripted" }],
    languageModelTools: [
      { name: "probe_nothing", displayName: "Nothing", modelDescription: "Does nothing.", when: "false" },
    ],
  },
};

/** Fills `folder` with an editor profile that has the VSIX and the probe. Returns the command that runs on it. */
export async function createProfile(folder: string, env: NodeJS.ProcessEnv, settings: object): Promise<string[]> {
  const user = join(folder, "data/User");
  const probe = join(folder, "extensions/test.probe-1.0.0");
  await mkdir(user, { recursive: true });
  await writeFile(join(user, "settings.json"), JSON.stringify({ ...SETTINGS, ...settings }));
  await writeFile(join(user, "chatLanguageModels.json"), JSON.stringify([{ vendor: "scripted", name: "Scripted" }]));
  await build({
    entryPoints: [join(ROOT, "test/editor/harness/probe-extension.ts")],
    outfile: join(probe, "main.js"),
    bundle: true,
    platform: "node",
    external: ["vscode"],
  });
  await writeFile(join(probe, "package.json"), JSON.stringify(PROBE_MANIFEST));
  const folders = ["--user-data-dir", join(folder, "data"), "--extensions-dir", join(folder, "extensions")];
  const command = [...codeServerCommand(), ...folders];
  run([...command, "--install-extension", VSIX], { env });
  return command;
}
