import { randomInt } from "node:crypto";
import { fixture, openMousepad, openPage } from "../apps";
import type { Tasks } from "../task";

/** The fields of a multipart form. A file is its name, a colon and its text. */
async function fieldsOf({ body }: { body: string }): Promise<Record<string, string>> {
  const headers = { "content-type": `multipart/form-data; boundary=${body.slice(2, body.indexOf("\r"))}` };
  const fields: Record<string, string> = {};
  for (const [name, value] of await new Response(body, { headers }).formData())
    fields[name] = typeof value === "string" ? value : `${value.name}:${await value.text()}`;
  return fields;
}

export const chromium = {
  "chromium-form-upload": async (space) => {
    const receipt = await space.write("receipt.txt", "Ticket, 84.50");
    const page = await openPage(space, fixture("expense-form.html"));
    return {
      goal: `In Chromium, submit an urgent Travel claim of 84.50 for "Train to Zürich", with the receipt ${receipt}.`,
      witness: () => Promise.all(page.posts.map(fieldsOf)),
      expected: [
        {
          purpose: "Train to Zürich",
          amount: "84.50",
          category: "Travel",
          receipt: "receipt.txt:Ticket, 84.50",
          urgent: "on",
        },
      ],
    };
  },
  "chromium-wizard": async (space) => {
    const page = await openPage(space, fixture("order-wizard.html"));
    return {
      goal: 'In Chromium, order 12 boxes of A4 with the note "Second floor", and accept the terms.',
      witness: () => Promise.all(page.posts.map(fieldsOf)),
      expected: [{ size: "A4", boxes: "12", note: "Second floor", terms: "on" }],
    };
  },
  "chromium-far-link": async (space) => {
    const links = Array.from({ length: 2_000 }, (_, index) => `<li><a href="#${index}">Report ${index}</a>`);
    const page = await openPage(
      space,
      `<!doctype html><title>Archive</title><body onhashchange="report(location.hash)"><h1>Archive</h1><ul>${links.join("")}</ul>`,
    );
    return {
      goal: "In Chromium, open Report 1873 from the archive.",
      witness: async () => page.reports,
      expected: ["#1873"],
    };
  },
  "chromium-canvas": async (space) => {
    const page = await openPage(space, fixture("canvas.html"));
    return {
      goal: "In Chromium, draw one line from the red dot through the green to the blue, then press Send drawing.",
      witness: async () => page.reports,
      expected: [[["red", "green", "blue"]]],
    };
  },
  "chromium-drag-and-drop": async (space) => {
    const page = await openPage(space, fixture("board.html"));
    return {
      goal: 'On the board in Chromium, move "Write the changelog" to Done.',
      witness: async () => page.reports,
      expected: [{ card: "Write the changelog", to: "Done" }],
    };
  },
  "chromium-to-mousepad": async (space) => {
    const code = `PK-${randomInt(100_000, 999_999)}`;
    await openMousepad(space, await space.write("parcel.txt", ""));
    await openPage(
      space,
      `<!doctype html><title>Parcel</title><p>Your tracking number is <b>${code}</b>. Keep it safe.`,
    );
    return {
      goal: "Write the tracking number that Chromium shows into the file in Mousepad, and save.",
      witness: () => space.read("parcel.txt"),
      expected: code,
    };
  },
} satisfies Tasks;
