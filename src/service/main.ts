import { once } from "node:events";
import { join } from "node:path";
import { LEAN } from "../node-options";
import { stateFolder } from "../state/paths";
import { Service } from "./service";
import { ownSocket } from "./transport/presence";
import { SocketServer } from "./transport/server";

async function main(): Promise<void> {
  // The folder must not depend on where the first client happened to run, nor keep that place in use.
  const folder = stateFolder(process.env);
  process.env.DESKHAND_HOME = folder;
  process.chdir("/");
  const service = new Service(
    folder,
    [process.execPath, ...LEAN.driver, join(__dirname, "driver.js")],
    `${ownSocket(process.env)}.numbers`,
  );
  const server = new SocketServer(service, process.env);
  if (!(await server.listen())) return;
  process.stdout.on("error", () => {}).write("ready\n");
  await Promise.race([server.deserted(), server.unreachable(), once(process, "SIGTERM"), once(process, "SIGINT")]);
  server.close();
  service.desk.close();
}

main().then(
  () => process.exit(0),
  (error: unknown) => {
    console.error(error);
    process.exit(1);
  },
);
