import * as z from "zod";
import { DeskhandError } from "../../errors";
import { defineTool } from "./tool";

export const stop = defineTool({
  name: "computer_stop",
  title: "End desktop task",
  description:
    "Ends your desktop task: cancels your running calls and releases held input. scope revoke also gives up your one-time consent; all stops every agent until the person resumes.",
  schema: z.strictObject({ scope: z.enum(["task", "revoke", "all"]).optional() }),
  reach: "service",
  async run({ scope = "task" }, { gate, host, session }) {
    if (scope === "all") {
      await host.setHold("stopped");
      return { text: "Every task has ended. Deskhand stays stopped until the person resumes it." };
    }
    gate.cancel(
      new DeskhandError("stopped", "This client ended its task. Start again from computer_observe."),
      session,
    );
    if (scope === "revoke") session.revoke();
    else session.endTask();
    return {
      text:
        scope === "revoke"
          ? "The task has ended, and its one-time consent with it."
          : "The task has ended. Consent is kept.",
    };
  },
});
