import { expect, test } from "vitest";
import { succeeded } from "../support/results";
import { until } from "../support/until";
import { PATIENCE, SharedForm } from "./shared-form";

const shared = new SharedForm();

test("the activity log names each step, and holds no typed text", async () => {
  const { editor, client } = await shared.allowedByEditor();
  const text = "marmalade";
  await succeeded(
    shared.act(client, { action: "type", name: "Name", text }, { action: "set_value", name: "Password", value: text }),
  );
  expect((await shared.act(client, { action: "type", name: "Digits", text })).code).toBe("mismatch");
  expect((await shared.act(client, { action: "type", text, [text]: true })).code).toBe("bad_args");
  expect((await shared.form.state()).values).toMatchObject({ Name: text, Password: text });
  await expect
    .poll(() => editor.activity, PATIENCE)
    .toMatchObject([
      { client: "test library", app: { id: "form" }, action: "type", subject: 'textbox "Name"', outcome: "confirmed" },
      { action: "set_value" },
      { action: "type", outcome: "mismatch" },
      { outcome: "bad_args" },
    ]);
  expect(JSON.stringify(editor.activity)).not.toContain(text);
});

test("a ring shows where the agent clicks, lets the next click through, and goes", async () => {
  const { x11 } = shared.desktop;
  const client = shared.deskhand.library({ allow: ["form"] });
  const ring = () => x11.run("xwininfo", "-name", "Deskhand ring").catch(() => "");
  let clicks = 0;
  const shown = await until("the ring", async () => {
    await succeeded(shared.act(client, { action: "click", name: "Swatch" }));
    return ++clicks > 1 && (await ring()).match(/X: +(\d+).*?Y: +(\d+).*Width: (\d+).*IsViewable/s);
  });
  const [, left = 0, top = 0, size = 0] = shown.map(Number);
  const presses = (await shared.form.received()).filter(({ event, count }) => event === "press" && count === 1);
  expect(presses).toHaveLength(clicks);
  const [window, { swatch }] = [await x11.bounds(shared.form.title), await shared.form.state()];
  expect({ x: left + size / 2 - window.x - swatch.x, y: top + size / 2 - window.y - swatch.y }).toEqual({
    x: presses[0]?.x,
    y: presses[0]?.y,
  });
  await expect.poll(ring, PATIENCE).toContain("IsUnMapped");
});
