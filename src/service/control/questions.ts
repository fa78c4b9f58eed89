import type { App } from "../../backends/backend";
import { quote } from "../../quote";
import type { AppLabel, Mode, Prompt } from "../transport/protocol";
import { CLIPBOARD } from "./exclusions";

/** The wording of every question that the person is asked. */
export type Question = Omit<Prompt, "id">;

const WARNINGS: Record<NonNullable<App["kind"]>, string> = {
  terminal: "This is a terminal. With it, the agent can run any command as you, and so reach everything that you can.",
  browser: "This is a browser. With it, the agent can use every site and account that you are signed in to.",
  files: "This is a file manager. With it, the agent can open, move and delete any of your files, and start programs.",
};

const CONFIRM: Prompt["choices"] = [
  { answer: "always", label: "Confirm" },
  { answer: "decline", label: "Cancel" },
];

export function useApp(client: string, app: App, readOnly: boolean): Question {
  const ofApp = `It can read and capture the app's windows${readOnly ? "" : ", and click and type in them"}.`;
  return {
    question: `Allow ${quote(client)} to use ${quote(app.name)}?`,
    detail:
      app === CLIPBOARD ? `It can read${readOnly ? "" : ", paste and replace"} whatever you copy, in any app.` : ofApp,
    warning: app.kind && !readOnly ? WARNINGS[app.kind] : undefined,
    choices: [
      { answer: "once", label: "Allow this time" },
      { answer: "always", label: "Always allow" },
      { answer: "never", label: "Never" },
      { answer: "decline", label: "Not now" },
    ],
  };
}

export function activateRisky(client: string, app: App, control: string): Question {
  return {
    question: `Let ${quote(client)} activate ${quote(control, 80)} in ${quote(app.name)}?`,
    detail: "It may pay, buy, send, transfer or delete something.",
    choices: [
      { answer: "once", label: "Go ahead" },
      { answer: "always", label: "Stop asking for this app" },
      { answer: "decline", label: "Cancel" },
    ],
  };
}

export function kill(client: string, app: App): Question {
  return {
    question: `Let ${quote(client)} kill ${quote(app.name)}?`,
    detail: "Its unsaved work is lost.",
    choices: [
      { answer: "once", label: "Kill it" },
      { answer: "decline", label: "Cancel" },
    ],
  };
}

export function handOff(client: string, app: App, request: string): Question {
  return {
    question: `${quote(client)} asks you to do this in ${quote(app.name)}: ${quote(request, 500)}`,
    detail: "No input flows until you answer.",
    choices: [
      { answer: "once", label: "Done" },
      { answer: "decline", label: "Cancel" },
    ],
  };
}

export function alwaysAllow({ name }: AppLabel): Question {
  return {
    question: `Always allow agents to use ${quote(name)}?`,
    detail: "Every client can then see and operate it.",
    choices: CONFIRM,
  };
}

export function stopExcluding({ name }: AppLabel): Question {
  return { question: `Stop excluding ${quote(name)}?`, detail: "Agents can then ask to use it.", choices: CONFIRM };
}

export function loosenMode(mode: Mode): Question {
  return mode === "ask"
    ? {
        question: "Let agents operate the apps that you allow?",
        detail: "You are asked once for each app.",
        choices: CONFIRM,
      }
    : {
        question: "Allow every app that is not excluded?",
        detail: "Agents can then see and operate them without asking.",
        warning: "That includes terminals, browsers and file managers, and so everything that you can do.",
        choices: CONFIRM,
      };
}
