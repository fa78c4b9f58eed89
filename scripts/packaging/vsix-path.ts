import { join } from "node:path";
import { name, version } from "../../package.json";
import { ROOT } from "../run";

export const TARGET = `linux-${process.arch}`;

/** Where `npm run package` writes the extension. */
export const VSIX = join(ROOT, "out", `${name}-${TARGET}-${version}.vsix`);
