import {
  createScanner,
  findNodeAtLocation,
  getNodeValue,
  type Node,
  type ParseError,
  parseTree,
  printParseErrorCode,
} from "jsonc-parser";
import { type Format, lineBreakOf, splice, withValue } from "./format";

/** JSON, with or without comments. The library's own `modify` reformats nearby lines and deletes nearby comments. */
export const json: Format = {
  parse(text: string): unknown {
    const root = treeOf(text);
    return root ? getNodeValue(root) : {};
  },
  set,
};

function treeOf(text: string): Node | undefined {
  const errors: ParseError[] = [];
  const root = parseTree(text, errors, { allowTrailingComma: true, allowEmptyContent: true });
  const [first] = errors;
  if (!first) return root;
  const cause = printParseErrorCode(first.error).replace(/\B[A-Z]/g, " $&");
  throw new Error(`line ${text.slice(0, first.offset).split("\n").length} is not valid JSON (${cause.toLowerCase()})`);
}

function set(text: string, path: string[], value: unknown): string {
  const root = treeOf(text);
  const eol = lineBreakOf(text);
  if (!root) return set(`${text}${/[^\r\n]$/.test(text) ? eol : ""}{}${eol}`, path, value);
  const node = findNodeAtLocation(root, path);
  if (value === undefined) return node?.parent ? remove(text, node.parent) : text;
  if (node) return splice(text, node.offset, endOf(node), JSON.stringify(value));
  const [above, key] = [path.slice(0, -1), path.slice(-1)];
  const parent = findNodeAtLocation(root, above);
  return parent ? append(text, parent, key.join(), value) : set(text, above, withValue({}, key, value));
}

function append(text: string, object: Node, key: string, value: unknown): string {
  const last = object.children?.at(-1);
  const eol = lineBreakOf(text);
  const step = /^[ \t]+(?=")/m.exec(text)?.[0] ?? "  ";
  const outer = indentAt(text, object.offset);
  const oneLine = !/[\r\n]/.test(text.slice(object.offset, endOf(object)));
  const newLine = eol + (last ? indentAt(text, last.offset) : outer + step);
  const property =
    last && oneLine
      ? ` ${JSON.stringify(key)}: ${JSON.stringify(value)}`
      : `\n${JSON.stringify(key)}: ${JSON.stringify(value, null, step)}`.replaceAll("\n", newLine);
  // After any comment, which belongs to the line that it is on.
  const at = text.slice(0, endOf(object) - 1).trimEnd().length;
  if (!last) return splice(text, at, at, property + (oneLine ? eol + outer : ""));
  if (commaAfter(text, last) !== undefined) return splice(text, at, at, `${property},`);
  return splice(splice(text, at, at, property), endOf(last), endOf(last), ",");
}

function remove(text: string, property: Node): string {
  const siblings = property.parent?.children ?? [];
  const previous = siblings[siblings.indexOf(property) - 1];
  const comma = commaAfter(text, property) ?? (previous && commaAfter(text, previous));
  const spaceStart = text.slice(0, property.offset).trimEnd().length;
  // The line break before it may end a comment, which must not swallow what follows on the property's last line.
  const needsBreak =
    /[\r\n]/.test(text.slice(spaceStart, property.offset)) && !/^,?[ \t]*[\r\n]/.test(text.slice(endOf(property)));
  const cuts: [number, number][] = [[needsBreak ? property.offset : spaceStart, endOf(property)]];
  if (comma !== undefined) cuts.push([comma, comma + 1]);
  return cuts.sort(([a], [b]) => b - a).reduce((rest, [start, end]) => splice(rest, start, end), text);
}

function commaAfter(text: string, node: Node): number | undefined {
  const scanner = createScanner(text, true);
  scanner.setPosition(endOf(node));
  scanner.scan();
  return text[scanner.getTokenOffset()] === "," ? scanner.getTokenOffset() : undefined;
}

function indentAt(text: string, offset: number): string {
  return /^[ \t]*/.exec(text.slice(text.lastIndexOf("\n", offset) + 1))?.[0] ?? "";
}

function endOf(node: Node): number {
  return node.offset + node.length;
}
