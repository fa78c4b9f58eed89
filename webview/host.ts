import type { FromPanel, ToPanel } from "../src/extension/messages";

declare function acquireVsCodeApi(): { postMessage(message: FromPanel): void };

const editor = acquireVsCodeApi();

export function send(message: FromPanel): void {
  editor.postMessage(message);
}

/** Listens to the extension, then tells it that it may speak. Returns what ends the listening. */
export function listen(handler: (message: ToPanel) => void): () => void {
  const receive = (event: MessageEvent<ToPanel>): void => handler(event.data);
  window.addEventListener("message", receive);
  send({ type: "ready" });
  return () => window.removeEventListener("message", receive);
}
