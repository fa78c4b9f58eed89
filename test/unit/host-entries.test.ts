import { parse as parseJsonc } from "jsonc-parser";
import { parse as parseToml, stringify } from "smol-toml";
import { describe, expect, test } from "vitest";
import { editEntry } from "../../src/hosts/entry";
import { json } from "../../src/hosts/json";
import { toml } from "../../src/hosts/toml";
import { anyText, fc } from "./property";

const OURS = { command: "/state/deskhand", args: ["mcp"], env: { A: "1" }, env_vars: ["DISPLAY"] };
const tricky = fc.oneof(anyText(12), fc.constantFrom("[s.deskhand]", "# = ]", "// /* , }", "$&"));
const wanted = tricky.map((command) => ({ ...OURS, command: `/${command}` }));
const others = fc.dictionary(
  fc.constantFrom("a", "deskhand2", "b.c", "d e"),
  fc.record({ command: tricky, args: fc.array(tricky, { maxLength: 2 }) }),
);
const lineBreak = fc.constantFrom("\n", "\r\n");
const plain = (value: unknown): any => JSON.parse(JSON.stringify(value));

/** Whether deletions alone lead from `whole` to `part`. */
function contains(whole: string, part: string): boolean {
  let found = 0;
  for (let index = 0; index < whole.length; index++) if (whole[index] === part[found]) found++;
  return found === part.length;
}

const jsonConfig = fc
  .tuple(fc.option(others, { nil: undefined }), tricky, fc.constantFrom("", "  ", "    ", "\t"), lineBreak)
  .chain(([s, theme, indent, eol]) =>
    fc.tuple(fc.constantFrom("", " // note, }", " /* note */"), fc.boolean()).map(([comment, trailingCommas]) => {
      const text = JSON.stringify({ s, theme }, null, indent);
      const commas = trailingCommas ? text.replace(/(?<![[{,])(?=\n\s*[\]}])/g, ",") : text;
      return `${commas}\n`.replaceAll("\n", comment + eol);
    }),
  );

const tomlConfig = fc
  .tuple(others, tricky, lineBreak, fc.constantFrom("", " # note = [x]"), fc.boolean())
  .map(([s, model, eol, comment, longString]) => {
    const body = stringify(Object.keys(s).length > 0 ? { model, s } : { model }).replaceAll("\n", `${comment}\n`);
    return ((longString ? "prompt = '''\n[s.deskhand]\n# x\n'''\n" : "") + body).replaceAll("\n", eol);
  });

describe.each([
  { name: "JSON", format: json, config: jsonConfig, read: (text: string) => plain(parseJsonc(text)) },
  { name: "TOML", format: toml, config: tomlConfig, read: (text: string) => plain(parseToml(text)) },
])("any $name config", ({ format, config, read }) => {
  test("gains the entry, loses no character, and keeps its line breaks", () => {
    fc.assert(
      fc.property(config, wanted, (text, entry) => {
        const edited = editEntry(format, text, "s", entry);
        expect(read(edited)).toEqual({ ...read(text), s: { ...read(text).s, deskhand: entry } });
        expect(contains(edited, text)).toBe(true);
        expect(edited).not.toMatch(text.includes("\r\n") ? /(?<!\r)\n/ : /\r/);
      }),
    );
  });

  test("ends the same after a second edit as if that had been the first", () => {
    fc.assert(
      fc.property(config, wanted, wanted, (text, first, second) => {
        const direct = editEntry(format, text, "s", second);
        expect(editEntry(format, editEntry(format, text, "s", first), "s", second)).toBe(direct);
        expect(editEntry(format, direct, "s", second)).toBe(direct);
      }),
    );
  });

  test("is as it was once the entry is removed, if it had other servers", () => {
    fc.assert(
      fc.property(config, wanted, (text, entry) => {
        const removed = editEntry(format, editEntry(format, text, "s", entry), "s", undefined);
        expect({ s: {}, ...read(removed) }).toEqual({ s: {}, ...read(text) });
        expect(contains(removed, text)).toBe(true);
        if (Object.keys(read(text).s ?? {}).length > 0) expect(removed).toBe(text);
      }),
    );
  });
});

describe("an entry that the person has edited", () => {
  const merged = {
    command: "/state/deskhand",
    args: ["mcp", "--allow", "calc"],
    env: { A: "1", B: "2" },
    env_vars: ["LANG", "DISPLAY"],
  };
  const args = `["/old/cli.js", "mcp", "--allow", "calc"]`;

  test.each([
    ["a section", `[s.deskhand]\ncommand = 'node' # mine\nargs = ${args}\nenv_vars = ["LANG"]\nenv = { B = "2" }`],
    [
      "subsections",
      `[s."deskhand"] # mine\ncommand="node"\nargs = ${args}\nenv_vars = [\n"LANG",\n]\n[z]\n[s.deskhand.env]\nB = "2"\n`,
    ],
    [
      "dotted keys",
      `[s]\ndeskhand.command = "node" # mine\ndeskhand.args = ${args}\ndeskhand.env.B = "2"\ndeskhand.env_vars = ["LANG"]\n`,
    ],
    ["an inline table", `[s]\ndeskhand = { command = "n", args = ${args}, env.B = "2", env_vars = ["LANG"] } # mine\n`],
  ])("keeps their additions in TOML written as %s", (_form, text) => {
    const edited = editEntry(toml, text, "s", OURS);
    expect(plain(parseToml(edited)).s.deskhand).toEqual(merged);
    expect(edited).toContain("# mine");
    expect(editEntry(toml, edited, "s", undefined)).not.toContain("deskhand");
  });

  test("keeps their additions in JSON", () => {
    const text = `{"s": {"deskhand": {"command": "node", // mine\n"args": ${args}, "env": {"B": "2"}, "env_vars": ["LANG"]}}}`;
    const edited = editEntry(json, text, "s", OURS);
    expect(parseJsonc(edited).s.deskhand).toEqual(merged);
    expect(edited).toContain("// mine");
  });

  test("keeps their flags where the command is one list", () => {
    const text = '{"s": {"deskhand": {"command": ["deskhand", "mcp", "--read-only"], "enabled": false}}}';
    expect(JSON.parse(editEntry(json, text, "s", { command: ["/new", "mcp"] })).s.deskhand).toEqual({
      command: ["/new", "mcp", "--read-only"],
      enabled: false,
    });
  });

  test("leaves the comments around it when it is removed", () => {
    const text = '{"s": { // one\n"deskhand": {"args": ["mcp"]}, "b": 1 // two\n}}';
    expect(editEntry(json, text, "s", undefined)).toBe('{"s": { // one\n "b": 1 // two\n}}');
  });
});

test.each([
  [json, '{\n"a": 1\n"b": 2}', "line 3 is not valid JSON (comma expected)"],
  [json, "[]", "does not hold a table"],
  [json, '{"s": []}', "s is not a table"],
  [json, '{"s": {}, "s": {}}', "a key appears twice"],
  [json, '{"s": {"deskhand": {"url": "x"}}}', "does not run `deskhand mcp`"],
  [toml, "a = 1\nb = \n", "line 2 is not valid TOML"],
  [toml, "s = { a = { command = 'x' } }\n", "s is one inline table"],
])("a config that cannot be edited is refused with its cause (%#)", (format, text, cause) => {
  expect(() => editEntry(format, text, "s", OURS)).toThrow(cause);
});
