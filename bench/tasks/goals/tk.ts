import { fileURLToPath } from "node:url";
import { fixture } from "../apps";
import type { Assignment, Tasks } from "../task";
import type { Workspace } from "../workspace";

async function openLabeller(space: Workspace): Promise<Assignment["witness"]> {
  await space.desktop.open(
    ["/usr/bin/python3", fileURLToPath(fixture("labeller.py")), space.path("saved.json")],
    "Labeller",
  );
  return async () => JSON.parse(await space.read("saved.json"));
}

export const tk = {
  "tk-form": async (space) => ({
    goal: 'In Labeller, replace the text in the yellow field with "Größe 42" and press the green Save button.',
    witness: await openLabeller(space),
    expected: { label: "Größe 42", binned: [] },
  }),
  "tk-drag": async (space) => ({
    goal: "In Labeller, drag the blue box into the pink bin and press the green Save button.",
    witness: await openLabeller(space),
    expected: { label: "untitled", binned: ["blue"] },
  }),
} satisfies Tasks;
