import { Mutex } from "async-mutex";
import type { App } from "../../backends/backend";
import { DeskhandError } from "../../errors";
import { quote } from "../../quote";
import type { Access, AppLabel, Identity, Mode, Prompt, ServiceState, Standing } from "../transport/protocol";
import { answersTo, CLIPBOARD, EXCLUDED_AT_FIRST, isAlwaysExcluded, isExcludedAtFirst } from "./exclusions";
import type { Policy, PolicyStore } from "./policy";
import type { Prompts } from "./prompts";

/** A client, as far as consent is concerned. */
export interface Asker {
  readonly name: string;
  readonly access: Access;
  /** Ids of the apps that the person allowed for this client's task. */
  readonly granted: Set<string>;
  /** Ids of the apps that the person declined, and is not asked about again. */
  readonly declined: Set<string>;
}

/** An app, with its process when it runs. */
export interface Subject {
  app: App;
  pid?: number;
}

type Editor = NonNullable<Identity["editor"]>;
type Verdict = "allowed" | "undecided" | DeskhandError;

const CONFIRM: Prompt["choices"] = [
  { answer: "always", label: "Confirm" },
  { answer: "decline", label: "Cancel" },
];
const MODES_BY_STRICTNESS: Mode[] = ["allow_all", "ask", "read_only"];

/** Decides which apps a client may see and operate, and asks the person where that is still open. */
export class Consent {
  readonly editors = new Set<Editor>();
  /** One question at a time, so that calls that wait for the same app share one answer. */
  private readonly asking = new Mutex();

  constructor(
    private readonly store: PolicyStore,
    private readonly prompts: Prompts,
    private readonly changed: () => void,
  ) {}

  /** A judge for many apps at once, which reads the policy once and asks nobody. */
  judge(asker: Asker): (subject: Subject) => Verdict {
    const policy = this.store.read();
    return (subject) => this.verdict(policy, asker, subject);
  }

  /** Whether the app is closed to every client. */
  excludes(subject: Subject): boolean {
    return (
      this.judge({ name: "", access: {}, granted: new Set(), declined: new Set() })(subject) instanceof DeskhandError
    );
  }

  async require(asker: Asker, subject: Subject, signal: AbortSignal): Promise<void> {
    if (this.allows(asker, subject)) return;
    await this.asking.runExclusive(async () => {
      signal.throwIfAborted();
      if (!this.allows(asker, subject)) await this.ask(asker, subject.app, signal);
    });
    if (!this.allows(asker, subject)) throw declined(subject.app);
  }

  /** A yes or no from the person, for one action. */
  async confirm(question: Omit<Prompt, "id">, signal: AbortSignal, timeoutMs?: number): Promise<void> {
    if (this.editors.size === 0) {
      throw new DeskhandError(
        "needs_user",
        "The person must answer this, and no editor is attached to ask them. Ask them to open an editor with Deskhand, or to do it themselves.",
      );
    }
    const answer = await this.prompts.ask(question, signal, timeoutMs);
    if (answer === undefined || answer === "decline") {
      throw new DeskhandError("denied", `The person ${answer ? "declined" : "did not answer"}. Ask them how to go on.`);
    }
  }

  /** Killing loses unsaved work, so consent to the app is not enough. With no editor, `--allow kill` stands for it. */
  async confirmKill(asker: Asker, { app }: Subject, signal: AbortSignal): Promise<void> {
    if (this.editors.size === 0 && asker.access.allow?.some((name) => name.trim().toLowerCase() === "kill")) return;
    const choices: Prompt["choices"] = [
      { answer: "once", label: "Kill it" },
      { answer: "decline", label: "Cancel" },
    ];
    await this.confirm(
      { question: `Let ${quote(asker.name)} kill ${quote(app.name)}?`, detail: "Its unsaved work is lost.", choices },
      signal,
    );
  }

  get mode(): Mode {
    return this.store.read().mode;
  }

  async setStanding(app: AppLabel, standing: Standing, signal: AbortSignal): Promise<void> {
    const before = standingOf(this.store.read(), app);
    // An app that is excluded at first can only be let out by allowing it.
    const after = standing === "ask" && before === "excluded" && isExcludedAtFirst(app) ? "allowed" : standing;
    if (after === "allowed" || (after === "ask" && before === "excluded")) {
      const question =
        after === "allowed" ? `Always allow agents to use ${quote(app.name)}?` : `Stop excluding ${quote(app.name)}?`;
      const detail =
        after === "allowed" ? "Every client can then see and operate it." : "Agents can then ask to use it.";
      if ((await this.prompts.ask({ question, detail, choices: CONFIRM }, signal)) !== "always") return;
    }
    this.record(app, after);
  }

  async setMode(mode: Mode, signal: AbortSignal): Promise<void> {
    if (MODES_BY_STRICTNESS.indexOf(mode) < MODES_BY_STRICTNESS.indexOf(this.mode)) {
      const question =
        mode === "ask" ? "Let agents operate the apps that you allow?" : "Allow every app that is not excluded?";
      const detail =
        mode === "ask" ? "You are asked once for each app." : "Agents can then see and operate them without asking.";
      if ((await this.prompts.ask({ question, detail, choices: CONFIRM }, signal)) !== "always") return;
    }
    this.store.update((policy) => ({ ...policy, mode }));
    this.changed();
  }

  summary(): Pick<ServiceState, "mode" | "allowed" | "excluded" | "policyError"> {
    try {
      const policy = this.store.read();
      const having = (standing: Standing): AppLabel[] =>
        policy.apps.filter((app) => app.standing === standing).map(({ id, name }) => ({ id, name: name ?? id }));
      const untouched = EXCLUDED_AT_FIRST.filter((app) => !policy.apps.some(({ id }) => id === app.id));
      return {
        mode: policy.mode,
        allowed: having("allowed"),
        excluded: [
          ...having("excluded").map((app) => ({ ...app, builtIn: false })),
          ...untouched.map((app) => ({ ...app, builtIn: true })),
        ],
      };
    } catch (error) {
      return { mode: "ask", allowed: [], excluded: [], policyError: DeskhandError.from(error).message };
    }
  }

  /** Throws when the answer is a settled no. */
  private allows(asker: Asker, subject: Subject): boolean {
    const verdict = this.judge(asker)(subject);
    if (verdict instanceof DeskhandError) throw verdict;
    return verdict === "allowed";
  }

  private verdict(policy: Policy, asker: Asker, { app, pid }: Subject): Verdict {
    const excluded = (why: string): DeskhandError =>
      new DeskhandError("excluded", `${quote(app.name)} ${why}. Use another app, or ask the person to do this part.`);
    const isEditor = (editor: Editor): boolean =>
      editor.executable === app.executable || (pid !== undefined && editor.hostPids.includes(pid));
    if ([...this.editors].some(isEditor)) return excluded("is the editor, which is always excluded");
    if (isAlwaysExcluded(app))
      return excluded("is a lock screen or an authentication prompt, which is always excluded");
    if (asker.access.deny?.some((name) => name === "*" || answersTo(app, name)))
      return excluded("is excluded by --deny");
    const standing = standingOf(policy, app);
    if (standing === "excluded") return excluded("is excluded");
    if (standing === "allowed" || policy.mode === "allow_all" || asker.granted.has(app.id)) return "allowed";
    if (asker.declined.has(app.id)) return declined(app);
    const flagged = asker.access.allow?.some((name) => name === "*" || answersTo(app, name));
    return flagged && this.editors.size === 0 ? "allowed" : "undecided";
  }

  private async ask(asker: Asker, app: App, signal: AbortSignal): Promise<void> {
    if (this.editors.size === 0) {
      throw new DeskhandError(
        "needs_user",
        `The person has not allowed ${quote(app.name)}, and no editor is attached to ask them. Ask them to open an editor with Deskhand, or to start this client with --allow ${quote(app.id)}.`,
      );
    }
    const readOnly = asker.access.readOnly || this.mode === "read_only";
    const prompt: Omit<Prompt, "id"> = {
      question: `Allow ${quote(asker.name)} to use ${quote(app.name)}?`,
      detail:
        app === CLIPBOARD
          ? `It can read${readOnly ? "" : " and replace"} whatever you copy, in any app.`
          : `It can read and capture the app's windows${readOnly ? "" : ", and click and type in them"}.`,
      choices: [
        { answer: "once", label: "Allow this time" },
        { answer: "always", label: "Always allow" },
        { answer: "never", label: "Never" },
        { answer: "decline", label: "Not now" },
      ],
    };
    const answer = await this.prompts.ask(prompt, signal);
    if (answer === undefined) {
      throw new DeskhandError(
        "denied",
        `The person did not answer whether ${quote(app.name)} may be used. Ask them before you try again.`,
      );
    }
    if (answer === "once") asker.granted.add(app.id);
    else if (answer === "decline") asker.declined.add(app.id);
    else this.record(app, answer === "always" ? "allowed" : "excluded");
  }

  private record({ id, name }: AppLabel, standing: Standing): void {
    this.store.update((policy) => {
      const others = policy.apps.filter((app) => app.id !== id.toLowerCase());
      return { ...policy, apps: standing === "ask" ? others : [...others, { id: id.toLowerCase(), name, standing }] };
    });
    this.changed();
  }
}

/** An exclusion holds under any name of the app; an allowance only under its id. */
function standingOf(policy: Policy, app: App): Standing {
  if (policy.apps.some(({ id, standing }) => standing === "excluded" && answersTo(app, id))) return "excluded";
  if (policy.apps.some(({ id }) => id === app.id)) return "allowed";
  return isExcludedAtFirst(app) ? "excluded" : "ask";
}

function declined(app: App): DeskhandError {
  return new DeskhandError("denied", `The person declined ${quote(app.name)} for this task. Ask them how to go on.`);
}
