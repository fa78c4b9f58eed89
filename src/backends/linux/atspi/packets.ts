import { marshall } from "dbus-native/lib/message";

// From the D-Bus specification: where a message's header holds its serial, and where its fields begin.
export const SERIAL_AT = 8;
const HEADER_FIELDS_AT = 16;
const MOST_FORMS = 5_000;

export interface Request {
  destination: string;
  path: string;
  interface: string;
  member: string;
  signature?: string;
  body?: unknown[];
}

/** A request in its wire form, which can be sent any number of times. */
export interface Packet {
  destination: string;
  bytes: Buffer;
}

export function pack(request: Request): Packet {
  return { destination: request.destination, bytes: marshall({ ...request, serial: 1 }) };
}

const forms = new Map<string, { packet: Packet; pathAt: number }>();

/** Packing is most of what a question costs us, and the same one goes to many nodes. It is kept, so it must hold no text. */
export function packQuestion(request: Request): Packet {
  const { destination, path, member, body } = request;
  const key = `${destination} ${path.length} ${request.interface} ${member} ${body ?? ""}`;
  const form = forms.get(key);
  if (form) {
    const bytes = Buffer.from(form.packet.bytes);
    bytes.write(path, form.pathAt, "latin1");
    return { destination, bytes };
  }
  const packet = pack(request);
  if (forms.size >= MOST_FORMS) forms.clear();
  forms.set(key, { packet, pathAt: packet.bytes.indexOf(`${path}\0`, HEADER_FIELDS_AT, "latin1") });
  return packet;
}
