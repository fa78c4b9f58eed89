import { once } from "node:events";
import { connect } from "node:net";
import { ownSocket } from "../../src/service/transport/presence";
import { PROTOCOL_VERSION } from "../../src/service/transport/protocol";
import type { Deskhand } from "../support/deskhand";

export function framed(message: unknown): string {
  const body = typeof message === "string" ? message : JSON.stringify(message);
  return `Content-Length: ${Buffer.byteLength(body)}\r\n\r\n${body}`;
}

export function request(method: string, params: unknown, id: unknown = 1): string {
  return framed({ jsonrpc: "2.0", id, method, params });
}

export const HELLO = request("hello", { protocol: PROTOCOL_VERSION, name: "raw client" }, 0);

/** Writes bytes to the service of `deskhand`, and gives all that it sent until `done` holds of that or it hung up. */
export async function exchange(
  deskhand: Deskhand,
  chunks: (string | Uint8Array)[],
  done?: (heard: string) => boolean,
): Promise<string> {
  const socket = connect(ownSocket(deskhand.env));
  await once(socket, "connect");
  let heard = "";
  socket.on("data", (data) => {
    heard += data;
    if (done?.(heard)) socket.destroy();
  });
  // The service may hang up in the middle of a write.
  const closed = new Promise((resolve) => socket.on("error", () => {}).once("close", resolve));
  for (const chunk of chunks) await new Promise((resolve) => socket.write(chunk, resolve));
  if (!done) socket.end();
  await closed;
  return heard;
}
