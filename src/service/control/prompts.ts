import { Bell } from "../../waiting";
import type { Answer, Prompt } from "../transport/protocol";

const ANSWER_WITHIN_MS = 120_000;

export type Elicit = (prompt: Prompt, signal: AbortSignal) => Promise<Answer | null>;

/** The questions that are waiting for the person. */
export class Prompts {
  private readonly open = new Map<number, { prompt: Prompt; answer?: Answer }>();
  private readonly bell = new Bell();
  private lastId = 0;

  constructor(
    private readonly changed: () => void,
    private readonly answerWithinMs = ANSWER_WITHIN_MS,
  ) {}

  get pending(): Prompt[] {
    return [...this.open.values()].map(({ prompt }) => prompt);
  }

  /** Undefined when nobody answered in time. An abort withdraws the question. */
  async ask(
    question: Omit<Prompt, "id">,
    signal: AbortSignal,
    options: { timeoutMs?: number; via?: Elicit } = {},
  ): Promise<Answer | undefined> {
    const { timeoutMs = this.answerWithinMs, via } = options;
    const ended = new AbortController();
    const entry: { prompt: Prompt; answer?: Answer } = { prompt: { ...question, id: ++this.lastId } };
    this.open.set(entry.prompt.id, entry);
    this.changed();
    const { id } = entry.prompt;
    via?.(entry.prompt, ended.signal)
      .then((answer) => answer && this.answer(id, answer))
      .catch(() => {})
      .finally(() => this.close(id));
    try {
      await this.bell.until(() => !this.open.has(entry.prompt.id), timeoutMs, signal);
      return entry.answer;
    } finally {
      ended.abort();
      this.close(id);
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
