import { execFileSync } from "node:child_process";

/** An XML element of the protocol descriptions in the xcb-proto package. */
export interface Tag {
  tag: string;
  attributes: Record<string, string>;
  text: string | null;
  children: Tag[];
}

const XML_TO_JSON = `
import glob, json, xml.etree.ElementTree as xml
plain = lambda e: dict(tag=e.tag, attributes=e.attrib, text=e.text, children=[plain(c) for c in e if c.tag != "doc"])
print(json.dumps([plain(xml.parse(file).getroot()) for file in glob.glob("/usr/share/xcb/*.xml")]))`;

const PROTOCOLS: Tag[] = JSON.parse(
  execFileSync("/usr/bin/python3", ["-c", XML_TO_JSON], { encoding: "utf8", maxBuffer: Number.POSITIVE_INFINITY }),
);
const CORE = PROTOCOLS.find(({ attributes }) => attributes.header === "xproto");
const LETTERS: Record<string, string> = {
  ...{ BOOL: "B", BYTE: "B", CARD8: "B", INT8: "B" },
  ...{ CARD16: "H", INT16: "H", CARD32: "I", INT32: "I" },
};

/** An extension by the name that the server knows it by, or else the core protocol. */
export function protocol(extension?: string): Tag {
  const found = extension ? PROTOCOLS.find(({ attributes }) => attributes["extension-xname"] === extension) : CORE;
  if (!found) throw new Error(`xcb-proto does not describe ${extension ?? "the core protocol"}. Is it installed?`);
  return found;
}

export function child({ children }: Tag, tags: string[], name: string): Tag {
  const found = children.find(({ tag, attributes }) => tags.includes(tag) && attributes.name === name);
  if (!found) throw new Error(`xcb-proto has no ${tags[0]} ${name}.`);
  return found;
}

function letterOf(type: string, owner: Tag): string {
  const name = type.replace(/^\w+:/, "");
  const definition = [owner, protocol(), ...PROTOCOLS]
    .flatMap(({ children }) => children)
    .find(({ tag, attributes }) => (tag.startsWith("xid") ? attributes.name : attributes.newname) === name);
  const alias = definition?.attributes.oldname;
  return LETTERS[name] ?? (alias ? letterOf(alias, owner) : definition ? "I" : `<${name}>`);
}

/** A request's fixed fields, in the letters of `REQUESTS`. They end where its first list begins. */
export function layoutOf(request: Tag, owner: Tag): string {
  let layout = "";
  for (const { tag, attributes } of request.children) {
    if (tag === "list" || tag === "switch") break;
    if (tag === "pad") layout += "x".repeat(Number(attributes.bytes ?? 0));
    if (tag === "field" || tag === "exprfield") layout += letterOf(attributes.type ?? "", owner);
  }
  return layout;
}
