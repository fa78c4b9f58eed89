import { expect, test } from "vitest";
import { AWKWARD_TEXT } from "../support/awkward-text";
import { succeeded } from "../support/results";
import type { Scene } from "./scene";

export function values(scene: Scene): void {
  const set = (name: string, value: string): object => ({ action: "set_value", name, value });

  test("are set on a field, a checkbox, a slider and a combo box in one call", async () => {
    const { text } = await succeeded(
      scene.act(set("Name", AWKWARD_TEXT), set("Subscribe", "true"), set("Volume", "35"), set("Size", "Large")),
    );
    const wanted = { Name: AWKWARD_TEXT, Subscribe: true, Volume: 35, Size: "Large" };
    expect((await scene.form.state()).values).toMatchObject(wanted);
    expect(text.match(/^\d set_value e\d+: confirmed/gm)).toHaveLength(4);
  });

  test("that a checkbox has already do not toggle it", async () => {
    await succeeded(scene.act(set("Subscribe", "true"), set("Subscribe", "true"), set("Subscribe", "false")));
    expect((await scene.form.received()).map(({ value }) => value)).toEqual([true, false]);
  });

  test("that a control cannot take are refused, and change nothing", async () => {
    expect((await scene.act(set("Volume", "101"))).code).toBe("bad_args");
    const { code, text } = await scene.act(set("Size", "Huge"));
    expect(code).toBe("not_found");
    expect(text).toContain('"Medium"');
    expect(await scene.form.received()).toEqual([]);
  });
}
