import type { ErrorCode } from "../../errors";
import type { Hold } from "../../state/hold";

/** Raised whenever a message below changes. Two different versions refuse each other. */
export const PROTOCOL_VERSION = 1;

/** A client's own flags. `allow` counts only while no editor is attached; the rest always hold. */
export interface Access {
  allow?: string[];
  deny?: string[];
  readOnly?: boolean;
  tools?: string[];
}

export interface Identity {
  /** Shown to the person in prompts and in the panel. */
  name: string;
  access?: Access;
  /** Connections that give one key share refs, screenshots and one-time grants for as long as the service runs. */
  session?: string;
  /** Makes this an editor connection. Windows of these processes and of this executable are always excluded. */
  editor?: { pid: number; hostPids: number[]; executable: string };
}

export interface Hello extends Identity {
  protocol: number;
}

export interface ToolImage {
  mimeType: "image/png" | "image/jpeg";
  /** Base64. */
  data: string;
}

export interface ToolResult {
  isError: boolean;
  code?: ErrorCode;
  text: string;
  images: ToolImage[];
}

export type Answer = "once" | "always" | "never" | "decline";
export type Standing = "allowed" | "excluded" | "ask";
export type Mode = "ask" | "allow_all" | "read_only";

export interface AppLabel {
  id: string;
  name: string;
}

export interface Prompt {
  id: number;
  /** One sentence for the person. It holds text from apps and clients, so it must be shown as plain text. */
  question: string;
  detail: string;
  /** The buttons, in order. */
  choices: { answer: Answer; label: string }[];
}

export interface ServiceState {
  hold: Hold;
  /** The app that a call is working on right now. */
  acting?: AppLabel;
  /** Open prompts, oldest first. No input flows while there is one. */
  prompts: Prompt[];
  mode: Mode;
  allowed: AppLabel[];
  /** `builtIn` marks what is excluded until the person says otherwise. */
  excluded: (AppLabel & { builtIn: boolean })[];
  clients: string[];
  /** Why the policy cannot be read. Every app is refused while this is set. */
  policyError?: string;
}

/** The latest target. `image` is absent once there is none, or consent for it has ended. */
export interface Preview {
  app?: AppLabel;
  title?: string;
  image?: ToolImage;
}

type Empty = Record<string, never>;

/** What a client may ask. From `answer` on, only editor connections may. */
export interface Requests {
  hello: { params: Hello; result: { pid: number } };
  call: { params: { tool: string; args: unknown }; result: ToolResult };
  /** Resuming is refused to other connections while an editor is attached. */
  hold: { params: { hold: Hold }; result: null };
  answer: { params: { prompt: number; answer: Answer }; result: null };
  /** Tightening applies at once. Loosening opens a prompt, and the request ends when that is answered. */
  setStanding: { params: { app: AppLabel; standing: Standing }; result: null };
  setMode: { params: { mode: Mode }; result: null };
  /** Running apps, for the exclusion picker. */
  runningApps: { params: Empty; result: AppLabel[] };
  /** While on, `preview` notifications follow the latest target as it changes. */
  watchPreview: { params: { on: boolean }; result: null };
}

/** What the service sends to editor connections. `state` comes on attaching and on every change. */
export interface Notifications {
  state: ServiceState;
  preview: Preview;
}

export function failure(error: { code: ErrorCode; message: string }): ToolResult {
  return { isError: true, code: error.code, text: `${error.code}: ${error.message}`, images: [] };
}
