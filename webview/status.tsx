import type { JSX } from "preact";
import type { DeskState, Phase } from "../src/extension/messages";
import { send } from "./host";

const PHASES: Record<Phase, { icon: string; title: string; hint: string }> = {
  idle: { icon: "device-desktop", title: "Idle", hint: "No agent is using an app." },
  acting: { icon: "inspect", title: "Acting", hint: "You can pause at any time." },
  asking: { icon: "shield", title: "Needs permission", hint: "Agents wait for your answer." },
  paused: { icon: "debug-pause", title: "Paused", hint: "Nothing runs until you resume." },
  stopped: { icon: "debug-stop", title: "Stopped", hint: "Every task has ended." },
};

export function Status({ state: { phase, service } }: { state: DeskState }): JSX.Element {
  const { icon, title, hint } = PHASES[phase];
  const held = phase === "paused" || phase === "stopped";
  return (
    <header class={`status ${phase}`}>
      <div class="summary" role="status">
        <span class="emblem">
          <vscode-icon name={icon} size={18} />
        </span>
        <div>
          <h1>{phase === "acting" ? `${title} on ${service?.acting?.name}` : title}</h1>
          <p class="muted">{hint}</p>
        </div>
      </div>
      <div class="buttons">
        <vscode-button
          block
          secondary={!held}
          title={held ? undefined : "Ctrl+Alt+Shift+P"}
          icon={held ? "debug-continue" : "debug-pause"}
          onClick={() => send({ type: "hold", hold: held ? "running" : "paused" })}
        >
          {held ? "Resume" : "Pause"}
        </vscode-button>
        <vscode-button
          block
          secondary
          icon="debug-stop"
          title="Ctrl+Alt+Shift+Escape"
          disabled={phase === "stopped"}
          onClick={() => send({ type: "hold", hold: "stopped" })}
        >
          Stop
        </vscode-button>
      </div>
    </header>
  );
}
