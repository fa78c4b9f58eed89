import * as z from "zod";
import { DeskhandError } from "../../errors";
import { LIMITS } from "../../limits";
import { bare, count } from "../../quote";

export interface JsonSchema {
  type?: string;
  description?: string;
  enum?: string[];
  properties?: Record<string, JsonSchema>;
  required?: string[];
  items?: JsonSchema;
}

/** The keywords that every model provider accepts. The service checks the rest itself. */
export function portableSchema(schema: z.ZodType): JsonSchema {
  const keep = ({ type, description, enum: values, properties, required, items }: JsonSchema): JsonSchema => ({
    type,
    description,
    enum: values,
    properties: properties && Object.fromEntries(Object.entries(properties).map(([name, each]) => [name, keep(each)])),
    required,
    items: items && keep(items),
  });
  return JSON.parse(JSON.stringify(keep(z.toJSONSchema(schema, { io: "input" }) as JsonSchema)));
}

/** Reads a value as its schema means it, in the forms that models and people also write. It never guesses. */
function tidy(value: unknown, schema: JsonSchema): unknown {
  if (typeof value === "string" && schema.type !== "string") {
    try {
      const parsed: unknown = JSON.parse(schema.type === "boolean" ? value.toLowerCase() : value);
      if (schema.type !== "array" || typeof parsed === "object")
        return typeof parsed === "string" ? value : tidy(parsed, schema);
    } catch {
      // It is plain text, then.
    }
  }
  if (schema.enum && typeof value === "string")
    return value
      .trim()
      .toLowerCase()
      .replace(/[\s-]+/g, "_");
  if (schema.type === "string" && (typeof value === "number" || typeof value === "boolean")) return String(value);
  const { items, properties } = schema;
  if (items) return (Array.isArray(value) ? value : [value]).map((item) => tidy(item, items));
  if (!properties || typeof value !== "object" || value === null || Array.isArray(value)) return value;
  const given = Object.entries(value).filter(([, each]) => each !== null && each !== undefined);
  return Object.fromEntries(
    given.map(([name, each]) => [name, Object.hasOwn(properties, name) ? tidy(each, properties[name] ?? {}) : each]),
  );
}

export function parseArguments<Args>(schema: z.ZodType<Args>, json: JsonSchema, input: unknown): Args {
  refuseLongLists(input);
  const { data, error } = schema.safeParse(tidy(input ?? {}, json));
  if (!error) return data;
  const issue = error.issues.find(({ code }) => code === "unrecognized_keys") ?? error.issues[0];
  const path = issue?.path ?? [];
  const where =
    path
      .map((part) => (typeof part === "number" ? `[${part}]` : `.${String(part)}`))
      .join("")
      .slice(1) || "The arguments";
  if (issue?.code === "unrecognized_keys") {
    const owner = path.reduce<JsonSchema | undefined>(
      (each, part) => (typeof part === "number" ? each?.items : each?.properties?.[String(part)]),
      json,
    );
    const valid = Object.keys(owner?.properties ?? {}).join(", ") || "no arguments";
    throw new DeskhandError(
      "bad_args",
      `${path.length > 0 ? `${where} has` : "There is"} no argument ${bare(issue.keys[0] ?? "")}. Use: ${valid}.`,
    );
  }
  if (issue?.code === "too_big" && (issue.origin === "array" || issue.maximum === LIMITS.waitMs))
    throw tooLarge(where, Number(issue.maximum));
  const reason = issue?.message
    .replace(/^Invalid (input|option): /, "")
    .replace("received undefined", "but it is missing");
  throw new DeskhandError("bad_args", `${where}: ${reason}. Correct that, and call again.`);
}

/** No argument takes a longer list, and checking each item of a huge one would cost more than refusing it. */
const LONGEST_LIST = 1_000;

function refuseLongLists(input: unknown): void {
  for (const [name, value] of Object.entries(typeof input === "object" ? (input ?? {}) : {})) {
    if (Array.isArray(value) && value.length > LONGEST_LIST)
      throw tooLarge(bare(name), name === "steps" ? LIMITS.steps : LONGEST_LIST);
  }
}

function tooLarge(where: string, limit: number): DeskhandError {
  return new DeskhandError(
    "too_large",
    `${where} is past its limit of ${count(limit)}. Split the work over several calls.`,
  );
}
