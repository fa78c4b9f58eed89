import { existsSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { CATALOG } from "../../src/service/tools/catalog";
import { Deskhand } from "../support/deskhand";
import { succeeded } from "../support/results";
import { anyText, fc } from "../unit/property";
import { exchange, framed, HELLO, request } from "./raw-socket";

const METHODS = [
  "hello",
  "call",
  "answer",
  "setStanding",
  "setMode",
  "endWaiver",
  "checks",
  "runningApps",
  "watchPreview",
];
const ODD_METHODS = ["$/cancelRequest", "$/progress", "$/setTrace", "__proto__", "constructor", ""];
const FIELDS = [
  "id",
  "tool",
  "args",
  "app",
  "window",
  "steps",
  "action",
  "kind",
  "text",
  "mode",
  "protocol",
  "__proto__",
];

const value = fc.oneof(fc.jsonValue({ maxDepth: 2 }), anyText(), fc.constantFrom("allow_all", "click", "read", "apps"));
const fields = fc.dictionary(fc.constantFrom(...FIELDS), value, { maxKeys: 4 });
const call = fc.record({ tool: fc.constantFrom(...CATALOG.map(({ name }) => name)), args: fc.oneof(fields, value) });
const method = fc.constantFrom(...METHODS, ...ODD_METHODS);
const params = fc.oneof(call, fields, value, fc.constant({ mode: "allow_all" }));
const envelope = fc.record(
  { jsonrpc: fc.constant("2.0"), id: value, method, params, result: value, error: value },
  { requiredKeys: [] },
);
const mutated = fc
  .tuple(call, fc.nat(), fc.uint8Array({ maxLength: 4 }), fc.nat(8))
  .map(([args, place, noise, dropped]) => {
    const bytes = Buffer.from(request("call", args));
    const at = place % bytes.length;
    return Buffer.concat([bytes.subarray(0, at), noise, bytes.subarray(at + dropped)]);
  });
const header = fc
  .constantFrom("-1", "0", "NaN", "1e9", "0x10", "", "99999999999999999999")
  .map((length) => `Content-Length: ${length}\r\n\r\n{}`);

/** One service takes every case, still answers another client after each, and stores no policy. */
async function survives<Case>(
  cases: fc.Arbitrary<Case>,
  send: (deskhand: Deskhand, each: Case) => Promise<unknown>,
): Promise<void> {
  await using deskhand = new Deskhand();
  const bystander = deskhand.library();
  await succeeded(bystander.call("computer_stop", {}));
  const pids = (): number[] => deskhand.processes("service").map(({ pid }) => pid);
  const before = pids();
  const property = fc.asyncProperty(cases, async (each) => {
    await send(deskhand, each);
    await succeeded(bystander.call("computer_stop", {}));
  });
  await fc.assert(property, { endOnFailure: true });
  expect(pids()).toEqual(before);
  expect(existsSync(join(deskhand.home, "policy.json"))).toBe(false);
}

test.each<[string, fc.Arbitrary<string | Uint8Array>]>([
  [
    "random bytes and broken frames",
    fc.oneof(fc.uint8Array({ maxLength: 200 }), mutated, header, anyText().map(framed)),
  ],
  ["JSON that is no proper message", fc.oneof(envelope, fc.jsonValue()).map((each) => framed(JSON.stringify(each)))],
])("the service outlives %s", (_, chunk) =>
  survives(fc.tuple(fc.boolean(), fc.array(chunk, { minLength: 1, maxLength: 4 })), (deskhand, [greets, chunks]) =>
    exchange(deskhand, greets ? [HELLO, ...chunks] : chunks),
  ),
);

test("every request with any parameters is answered, and never as an internal error", () =>
  survives(fc.oneof(fc.tuple(method, params), fc.tuple(fc.constant("call"), call)), async (deskhand, [name, given]) => {
    const heard = await exchange(deskhand, [HELLO, request(name, given)], (text) => /"id":1,.*\}$/s.test(text));
    expect(heard).toContain('"id":1,');
    expect(heard).not.toContain('"internal"');
  }));
