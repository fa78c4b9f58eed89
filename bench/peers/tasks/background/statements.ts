/** A piece of a script for `run_script`. None of these can ask for the foreground or send input to the desktop. */
export interface Statement {
  code: string;
  /** The names in it that a model has to have known. */
  names?: string[];
}

interface Lookup {
  role?: string;
  name?: string;
  nth?: number;
}

/** A lookup, which walks the tree again, or the token of an earlier result, or an element that the script has `seen`. */
type Target = Lookup | string | Statement;

const json = JSON.stringify;

function expression(target: Target): Statement {
  if (typeof target === "string") return { code: json(target) };
  if ("code" in target) return target;
  return { code: json(target), names: target.name === undefined ? [] : [target.name] };
}

function using(target: Target, codeWith: (target: string) => string): Statement {
  const { code, names } = expression(target);
  return { code: codeWith(code), names };
}

/** Later statements act on this app's front window. */
export const inApp = (name: string): Statement => ({ code: `var app = await cua.getApp(${json(name)})` });
export const launch = (name: string, files: string[]): Statement => ({
  code: `await cua.call("launch_app", ${json({ name, additional_arguments: files })})`,
});

export const click = (target: Target): Statement => using(target, (it) => `await app.click(${it})`);
export const set = (target: Target, value: string | Statement): Statement =>
  using(target, (it) => `await app.setValue(${it}, ${expression(value).code})`);

/** One walk, for the statements that follow. */
export const look = (lookup: Lookup): Statement => using(lookup, (it) => `var rows = await app.query(${it})`);
/** Without its default limits, which end a walk long before a large page does. */
export const lookEverywhere = (query: string): Statement => {
  const view = { query, tree_format: "elements", include_screenshot: false, max_elements: 100_000, timeout_ms: 50_000 };
  return { code: `var rows = (await app.getState(${json(view)})).elements`, names: [query] };
};

/** An element of the last look. GTK 4 says a button's label twice. */
export const seen = (role: string, name?: string): Statement => {
  const named = name === undefined ? "" : ` && ${json([name, `${name} ${name}`])}.includes(label)`;
  return {
    code: `rows.find(({ role, label }) => role === ${json(role)}${named}).element_token`,
    names: name === undefined ? [] : [name],
  };
};
/** Of the last look's first element, after the text `before`. */
export const valueSeen = (before = ""): Statement => ({ code: `${json(before)} + rows[0].value` });

/** Returns the text of each element of the last look. */
export const TEXTS: Statement = { code: 'return rows.map(({ label, value }) => value ?? label ?? "")' };
/** Returns a line with a token for each element of the last look that fits `filter`. */
export const list = (filter: RegExp): Statement => ({
  code: `return rows.map((row) => [row.element_token, row.role, row.label ?? row.value ?? row.description].join(" "))
    .filter((line) => ${filter}.test(line))`,
});
