import type { Form } from "../../test/support/form";
import { Picture } from "../../test/support/picture";
import { type Caller, succeeded, type ToolResult } from "../../test/support/results";
import type { App } from "./apps";

interface Call {
  tool: string;
  args: object;
  holds(result: ToolResult): boolean | Promise<boolean>;
}

/** Makes calls as a task mixes them, and gives their number. Cycles count from 1. Throws unless the effect of each is seen. */
export async function mixedCycle(client: Caller, form: Form, factory: App, cycle: number): Promise<number> {
  const [small, large, text] = [{ app: form.app }, { app: factory.id }, `Cycle ${cycle}`];
  const says =
    (wanted: string): Call["holds"] =>
    (result) =>
      result.text.includes(wanted);
  const shows =
    (colour: string): Call["holds"] =>
    async (result) =>
      Boolean((await Picture.of(result)).find(colour));
  const has =
    (field: string, value: unknown): Call["holds"] =>
    async () =>
      (await form.state()).values[field] === value;
  const act = (step: object): Omit<Call, "holds"> => ({ tool: "act", args: { ...small, steps: [step] } });
  const calls: Call[] = [
    { tool: "list", args: { kind: "windows" }, holds: says(form.title) },
    { ...act({ action: "type", name: "Name", text, clear: true }), holds: has("Name", text) },
    { tool: "observe", args: small, holds: says(`"${text}"`) },
    { ...act({ action: "click", name: "Subscribe" }), holds: has("Subscribe", cycle % 2 === 1) },
    {
      ...act({ action: "key", name: "Name", key: "BackSpace" }),
      holds: async () => (await form.state()).values.Name !== text,
    },
    { tool: "screenshot", args: small, holds: shows(form.colour) },
    { tool: "observe", args: large, holds: says("checkbutton") },
    { tool: "observe", args: { ...large, query: "radiobutton" }, holds: says('radio "radiobutton"') },
    { tool: "screenshot", args: large, holds: shows(factory.colour) },
    { tool: "screenshot", args: { display: 1 }, holds: shows(form.colour) },
  ];
  for (const { tool, args, holds } of calls) {
    const result = await succeeded(client.call(`computer_${tool}`, args));
    if (!(await holds(result)))
      throw new Error(`No effect of ${tool} ${JSON.stringify(args)} was seen:\n${result.text}`);
  }
  return calls.length;
}
