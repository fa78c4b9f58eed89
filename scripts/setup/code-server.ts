import { existsSync, mkdirSync, mkdtempSync, renameSync, rmSync } from "node:fs";
import { delimiter, join } from "node:path";
import envPaths from "env-paths";
import which from "which";
import { run } from "../run";

/** A release that bundles Copilot Chat. It runs on Node 24 only. */
const CODE_SERVER = "4.139.1";
const NODE_FROM_CONDA = "nodejs=24";
const NODE_FROM_NPM = `node-linux-${process.arch}@24.23.0`;
/** The only addons that the workbench and the extension host cannot start without. */
const ADDONS = ["@vscode/spdlog", "@vscode/native-watchdog"];

const CACHE = envPaths("deskhand", { suffix: "" }).cache;
const FOLDER = join(CACHE, `code-server-${CODE_SERVER}-${process.arch}`);

/** The command that runs the editor for tests. The first call installs it into the user's cache folder. */
export function codeServerCommand(): string[] {
  if (!existsSync(FOLDER)) install();
  return [join(FOLDER, "node/bin/node"), join(FOLDER, "editor/out/node/entry.js")];
}

function install(): void {
  console.log(`Installing code-server ${CODE_SERVER} into ${FOLDER}. This takes a minute or two, once.`);
  mkdirSync(CACHE, { recursive: true });
  // Built beside its place and then renamed, so that an interrupted install is never taken for a whole one.
  const draft = mkdtempSync(`${FOLDER}-draft-`);
  try {
    const node = join(draft, "node");
    const editor = join(draft, "editor");
    installNode(node);
    unpack(`code-server@${CODE_SERVER}`, editor);
    const env = {
      ...process.env,
      PATH: join(node, "bin") + delimiter + process.env.PATH,
      npm_config_nodedir: node,
      // conda-forge keeps libuv's headers apart from Node's.
      CPATH: join(node, "include"),
    };
    const npm = which.sync("npm");
    // Its own install scripts download binaries from outside the registry, for features that no test uses.
    for (const part of [".", "lib/vscode", "lib/vscode/extensions"]) {
      run([npm, "install", "--omit=dev", "--ignore-scripts", "--no-audit"], { cwd: join(editor, part), env });
    }
    for (const addon of ADDONS) {
      // `npm exec` puts npm's own node-gyp on the path.
      const build = [npm, "exec", "--call", "node-gyp rebuild --jobs max"];
      run(build, { cwd: join(editor, "lib/vscode/node_modules", addon), env });
    }
    if (!existsSync(FOLDER)) renameSync(draft, FOLDER);
  } finally {
    rmSync(draft, { recursive: true, force: true });
  }
}

/** Both sources carry the headers that the addons are built against. */
function installNode(folder: string): void {
  if (which.sync("micromamba", { nothrow: true })) {
    console.log(`Installing ${NODE_FROM_CONDA} for it from conda-forge.`);
    run(["micromamba", "create", "-y", "-p", folder, "--override-channels", "-c", "conda-forge", NODE_FROM_CONDA]);
  } else {
    console.log(`Installing ${NODE_FROM_NPM} for it from npm.`);
    unpack(NODE_FROM_NPM, folder);
  }
}

function unpack(spec: string, folder: string): void {
  mkdirSync(folder);
  const archive = join(folder, run(["npm", "pack", "--silent", spec], { cwd: folder }).trim());
  run(["tar", "-xzf", archive, "--strip-components=1", "--no-same-owner", "-C", folder]);
  rmSync(archive);
}
