import { spawnSync } from "node:child_process";
import which from "which";
import type { SystemPackage } from "./system-packages";

/** Installs those that are missing. If it cannot, the error tells the person how to. */
export function installPackages(packages: SystemPackage[]): void {
  const missing = packages.filter((entry) => !entry.present());
  if (missing.length === 0) return;
  if (!which.sync("apt-get", { nothrow: true })) {
    const list = missing.map(({ apt, gives }) => `  ${gives} (Debian calls the package ${apt})`).join("\n");
    throw new Error(`Install these with your system's package manager, then run this again:\n\n${list}\n`);
  }
  const names = missing.map(({ apt }) => apt);
  const install = ["apt-get", "install", "-y", "--no-install-recommends", ...names];
  const sudo = process.getuid?.() === 0 ? [] : ["sudo"];
  const byHand = `\n\n  ${[...sudo, "apt-get update &&", ...sudo, ...install].join(" ")}\n`;
  console.log(`Installing system packages: ${names.join(" ")}`);
  if (sudo.length > 0 && !maySudo()) throw new Error(`That needs root. Run this, then try again:${byHand}`);
  // One unreachable source fails the update, though the others may have all that is needed.
  succeeds([...sudo, "apt-get", "update", "-qq"]);
  if (!succeeds([...sudo, "env", "DEBIAN_FRONTEND=noninteractive", ...install, "-qq"])) {
    throw new Error(`That failed. When the cause above is fixed, run:${byHand}`);
  }
}

/** sudo may ask for a password only where a person is there to type it. */
function maySudo(): boolean {
  if (spawnSync("sudo", ["-n", "true"]).status === 0) return true;
  return Boolean(process.stdin.isTTY) && succeeds(["sudo", "-v"]);
}

function succeeds([program = "", ...args]: string[]): boolean {
  return spawnSync(program, args, { stdio: "inherit" }).status === 0;
}
