import { Bell } from "../../waiting";
import type { Answer, Prompt } from "../transport/protocol";

const ANSWER_WITHIN_MS = 120_000;

/** The questions that are waiting for the person. */
export class Prompts {
  private readonly open = new Map<number, { prompt: Prompt; answer?: Answer }>();
  private readonly bell = new Bell();
  private lastId = 0;

  constructor(private readonly changed: () => void) {}

  get pending(): Prompt[] {
    return [...this.open.values()].map(({ prompt }) => prompt);
  }

  /** Undefined when nobody answered in time. An abort withdraws the question. */
  async ask(
    question: Omit<Prompt, "id">,
    signal: AbortSignal,
    timeoutMs = ANSWER_WITHIN_MS,
  ): Promise<Answer | undefined> {
    const entry: { prompt: Prompt; answer?: Answer } = { prompt: { ...question, id: ++this.lastId } };
    this.open.set(entry.prompt.id, entry);
    this.changed();
    try {
      await this.bell.until(() => !this.open.has(entry.prompt.id), timeoutMs, signal);
      return entry.answer;
    } finally {
      this.close(entry.prompt.id);
    }
  }

  /** An answer that the prompt did not offer is ignored. */
  answer(id: number, answer: Answer): void {
    const entry = this.open.get(id);
    if (!entry?.prompt.choices.some((choice) => choice.answer === answer)) return;
    entry.answer = answer;
    this.close(id);
  }

  /** Leaves every question unanswered. */
  withdrawAll(): void {
    for (const id of this.open.keys()) this.close(id);
  }

  async noneOpen(signal: AbortSignal): Promise<void> {
    await this.bell.until(() => this.open.size === 0, Number.POSITIVE_INFINITY, signal);
  }

  private close(id: number): void {
    if (!this.open.delete(id)) return;
    this.bell.ring();
    this.changed();
  }
}
