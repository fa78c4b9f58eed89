import { codeServerCommand } from "./code-server";
import { installPackages } from "./install-packages";
import { SYSTEM_PACKAGES } from "./system-packages";

const purpose = (["start", "bench"] as const).find((name) => name === process.argv[2]) ?? "test";
try {
  if (process.platform !== "linux") throw new Error("Deskhand has a backend for Linux only, so this needs Linux.");
  installPackages(SYSTEM_PACKAGES[purpose]);
  if (purpose !== "start") codeServerCommand();
} catch (error) {
  console.error(error instanceof Error ? error.message : error);
  process.exitCode = 1;
}
