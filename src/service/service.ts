import { DeskhandError } from "../errors";
import { RESULT_BYTES } from "../limits";
import type { Hold } from "../state/hold";
import { CallContext, type Host } from "./call-context";
import { Gate } from "./control/gate";
import { Desk } from "./desk";
import { Numbering } from "./numbering";
import { Session } from "./session";
import { findTool } from "./tools/table";
import { type AppLabel, failure, type Identity, type ServiceState, type ToolResult } from "./transport/protocol";

/** The tools, the gate and the clients of one desktop. */
export class Service implements Host {
  readonly desk: Desk;
  readonly gate: Gate;
  readonly listeners = new Set<() => void>();
  private readonly connected = new Map<Session, number>();
  private readonly shared = new Map<string, Session>();
  private readonly acting = new Map<object, AppLabel>();

  constructor(stateFolder: string, driverCommand: string[], numbersFile: string) {
    this.desk = new Desk(driverCommand, new Numbering(numbersFile));
    this.gate = new Gate(stateFolder, () => this.changed());
  }

  get clients(): string[] {
    return [...this.connected.keys()].map(({ name }) => name);
  }

  get state(): ServiceState {
    const { gate } = this;
    return {
      hold: gate.hold,
      acting: [...this.acting.values()].at(-1),
      prompts: gate.prompts.pending,
      clients: this.clients,
      ...gate.consent.summary(),
    };
  }

  join({ name, access = {}, session: key, editor }: Identity): Session {
    // The flags are part of the key, so that a client with narrower ones never inherits wider ones.
    const sharedKey = key === undefined ? undefined : JSON.stringify([key, access]);
    const session = (sharedKey && this.shared.get(sharedKey)) || new Session(name, access, this.desk.numbering);
    if (sharedKey) this.shared.set(sharedKey, session);
    this.connected.set(session, (this.connected.get(session) ?? 0) + 1);
    if (editor) this.gate.consent.editors.add(editor);
    this.changed();
    return session;
  }

  leave(session: Session, { editor }: Identity): void {
    const others = (this.connected.get(session) ?? 1) - 1;
    if (others > 0) this.connected.set(session, others);
    else this.connected.delete(session);
    if (editor) this.gate.consent.editors.delete(editor);
    if (editor && this.gate.consent.editors.size === 0) this.gate.prompts.withdrawAll();
    this.changed();
  }

  setHold(hold: Hold): void {
    if (hold === "stopped") {
      for (const session of [...this.connected.keys(), ...this.shared.values()]) {
        session.revoke();
        session.declined.clear();
      }
      this.desk.latest = undefined;
      this.desk.targeted.ring();
    }
    this.gate.setHold(hold);
  }

  stopAll(): void {
    this.setHold("stopped");
  }

  /** The one way into a tool. */
  async call(session: Session, name: string, args: unknown, signal: AbortSignal): Promise<ToolResult> {
    const token = {};
    try {
      const tool = findTool(name);
      const { reach, run } = tool.prepare(args);
      using pass = this.gate.admit(session, tool.name, reach, signal);
      const context = new CallContext(this, session, pass.signal, ({ id, name }) => {
        this.acting.set(token, { id, name });
        this.changed();
      });
      const { text, images = [], error } = await run(context);
      const result = error ? failure(error) : { isError: false, text: "" };
      return { ...result, text: withinBudget([result.text, text].filter(Boolean).join("\n")), images };
    } catch (thrown) {
      const result = failure(DeskhandError.from(thrown));
      return { ...result, text: withinBudget(result.text) };
    } finally {
      this.desk.numbering.save();
      if (this.acting.delete(token)) this.changed();
    }
  }

  private changed(): void {
    for (const listener of this.listeners) listener();
  }
}

/** Tools page their own results. This catches what they could not foresee, such as a huge error. */
function withinBudget(text: string): string {
  if (Buffer.byteLength(text) <= RESULT_BYTES) return text;
  const notice = "\n… the rest was cut";
  const { read } = new TextEncoder().encodeInto(text, new Uint8Array(RESULT_BYTES - Buffer.byteLength(notice)));
  return text.slice(0, read) + notice;
}
