import { writeFile } from "node:fs/promises";
import { build } from "esbuild";

await build({
  entryPoints: {
    cli: "src/cli/main.ts",
    service: "src/service/main.ts",
    driver: "src/driver/main.ts",
  },
  outdir: "dist",
  bundle: true,
  platform: "node",
  format: "cjs",
  target: "node20",
  external: ["koffi", "sharp", "vscode"],
  logLevel: "warning",
});
// The sources are ES modules, but every editor host can load CommonJS.
await writeFile("dist/package.json", '{ "type": "commonjs" }\n');
