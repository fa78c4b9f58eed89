import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { Deskhand, DIST } from "../support/deskhand";

const skill = readFileSync(join(DIST, "../media/skills/deskhand/SKILL.md"), "utf8");

test("the skill is served as short instructions and as a resource, with no service", async () => {
  await using deskhand = new Deskhand();
  const { sdk } = await deskhand.mcp();
  const { resources } = await sdk.listResources();
  expect(resources.map(({ uri }) => uri)).toEqual(["deskhand://guide"]);
  const { contents } = await sdk.readResource({ uri: "deskhand://guide" });
  expect(contents).toMatchObject([{ mimeType: "text/markdown", text: skill.split("---\n\n")[1] }]);
  expect(sdk.getInstructions()).toMatch(/^Deskhand operates .{100,450} deskhand:\/\/guide says more\.$/);
  await expect(sdk.readResource({ uri: "deskhand://other" })).rejects.toMatchObject({ code: -32002 });
  expect(deskhand.processes("service")).toEqual([]);
});

test("the guide names only real tools, and its example is a valid call", async () => {
  await using deskhand = new Deskhand();
  const client = await deskhand.mcp();
  expect(await client.toolNames()).toEqual(expect.arrayContaining(skill.match(/computer_[a-z]+/g)!));
  const example = JSON.parse(skill.match(/```json(.+?)```/s)![1]!);
  expect((await client.call("computer_act", example)).code).toBe("no_desktop");
});
