import type { ServiceClient } from "../service/transport/client";
import { stateFolder } from "../state/paths";
import { EXIT, exitCodeOf } from "./exit-codes";

/** Prints what the service reports of this desktop. Each line that starts with `missing` names its fix. */
export async function doctor(client: ServiceClient): Promise<number> {
  const { text, code } = await client.call("computer_status", {});
  const healthy = code === undefined && !/^missing /m.test(text);
  console.log(`${text}\nstate folder: ${stateFolder(process.env)}\n`);
  console.log(healthy ? "Nothing is missing." : "Fix what is named above, then run this again.");
  return healthy ? EXIT.ok : exitCodeOf(code) || EXIT.unavailable;
}
