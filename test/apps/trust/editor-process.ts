import { setTimeout as pause } from "node:timers/promises";
import { StandInEditor } from "../../support/stand-in-editor";

const CHANGE_EVERY_MS = 50;

/** An editor that can be killed. It keeps the service writing the policy, so that a kill can land in a write. */
async function main(): Promise<void> {
  const editor = new StandInEditor(process.argv[2] ?? "", process.env, []);
  await editor.attach();
  console.log("attached");
  for (let change = 0; ; change++) {
    const app = { id: "changing", name: `Change ${change}` };
    await editor.client.request("setStanding", { app, standing: "excluded" }).catch(() => {});
    await pause(CHANGE_EVERY_MS);
  }
}

void main();
