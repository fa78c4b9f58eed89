import { createRequire } from "node:module";
import { join } from "node:path";
import nativeSharp from "sharp";
import { Channel } from "../src/backends/linux/atspi/channel";
import { XConnection } from "../src/backends/linux/x11/connection";
import { native } from "../src/backends/linux/x11/native";
import { figure, median, type Table } from "./suite";

// A program of its own, because libxcb takes its display from the environment. It prints its rows as JSON.
const [rounds = "", wasmDist = ""] = process.argv.slice(2);

// From X.h and sys/ipc.h.
const [Z_PIXMAP, ALL_PLANES, IPC_PRIVATE, IPC_CREAT, IPC_RMID] = [2, 0xffffffff, 0, 0o1000, 0];
const REPLY_HEADER = 32;
const SCREEN = { width: 1920, height: 1080 };
const WINDOW = { left: 20, top: 40, width: 1366, height: 741 };
const BYTES = SCREEN.width * SCREEN.height * 4;

type Ref = [name: string, path: string];

const rows: Table = [];

async function time<Value>(
  name: string,
  work: () => Value | Promise<Value>,
  holds: (value: Value) => boolean | Promise<boolean>,
): Promise<void> {
  const samples: number[] = [];
  for (let round = 0; round <= Number(rounds); round++) {
    const start = performance.now();
    const value = await work();
    samples.push(performance.now() - start);
    if (!(await holds(value))) throw new Error(`"${name}" gave a wrong answer.`);
  }
  const ms = median(samples.slice(1));
  rows.push([name, ms < 1 ? ms.toFixed(2) : figure(ms)]);
}

const x = new XConnection(() => process.exit(1));
const area = [x.root, 0, 0, SCREEN.width, SCREEN.height, ALL_PLANES];
const hasWhite = (pixels?: Buffer): boolean => pixels?.length === BYTES && pixels.includes("ffffff", 0, "hex");
await time("X GetImage of the screen", () => x.ask("GetImage", [Z_PIXMAP, ...area])?.subarray(REPLY_HEADER), hasWhite);

const { libc } = native();
const [memory, segment] = [libc.shmget(IPC_PRIVATE, BYTES, IPC_CREAT | 0o600), x.newId()];
const shared = libc.shmat(memory, null, 0);
libc.shmctl(memory, IPC_RMID, null);
x.send("MIT-SHM.Attach", [segment, memory, 0]);
const screen = Buffer.alloc(BYTES);
await time(
  "The same through shared memory",
  () => x.ask("MIT-SHM.GetImage", [...area, Z_PIXMAP, segment, 0]),
  () => {
    libc.memcpy(screen, shared, BYTES);
    return hasWhite(screen);
  },
);

const rgb = await nativeSharp(screen, { raw: { ...SCREEN, channels: 4 } })
  .removeAlpha()
  .raw()
  .toBuffer();
const wasmSharp: typeof nativeSharp = createRequire(join(wasmDist, "driver.js"))("sharp");
for (const [build, sharp] of Object.entries({ native: nativeSharp, wasm: wasmSharp })) {
  sharp.cache(false);
  const source = (): ReturnType<typeof sharp> => sharp(rgb, { raw: { ...SCREEN, channels: 3 } });
  const hasWidth =
    (width: number) =>
    async (image: Buffer): Promise<boolean> =>
      (await nativeSharp(image).metadata()).width === width;
  await time(
    `Scale the screen to 1365x768 and encode it as JPEG, ${build}`,
    () =>
      source()
        .resize(1365, 768, { fit: "fill", kernel: "cubic" })
        .jpeg({ quality: 80, optimiseCoding: false })
        .toBuffer(),
    hasWidth(1365),
  );
  await time(
    `Encode a 1366x741 window as PNG, ${build}`,
    () => source().extract(WINDOW).png({ compressionLevel: 1 }).toBuffer(),
    hasWidth(WINDOW.width),
  );
}

const ACCESSIBLE = "org.a11y.atspi.Accessible";
const bus = await Channel.bus(x.text(x.root, "AT_SPI_BUS")() ?? "");
const [[root]] = (await bus.call(
  "org.a11y.atspi.Registry",
  "/org/a11y/atspi/accessible/root",
  ACCESSIBLE,
  "GetChildren",
)) as [[Ref]];
const [address] = await bus.call(...root, "org.a11y.atspi.Application", "GetApplicationBusAddress");
const app = Channel.direct(address as string);
const ask = async (ref: Ref, member: string): Promise<unknown> => (await app.call(...ref, ACCESSIBLE, member))[0];

async function rolesUnder(ref: Ref): Promise<unknown[]> {
  const [role, children] = await Promise.all([ask(ref, "GetRoleName"), ask(ref, "GetChildren")]);
  return [role, ...(await Promise.all((children as Ref[]).map(rolesUnder))).flat()];
}

await time(
  "One AT-SPI round trip",
  () => ask(root, "GetRoleName"),
  (role) => role === "application",
);
await time(
  "1,000 of them, pipelined",
  () => Promise.all(Array.from({ length: 1_000 }, () => ask(root, "GetRoleName"))),
  (roles) => roles.every((role) => role === "application"),
);
await time(
  `Role and children of the widget factory's ${(await rolesUnder(root)).length} nodes, pipelined`,
  () => rolesUnder(root),
  (roles) => roles.includes("check box"),
);

process.stdout.write(JSON.stringify(rows), () => process.exit());
