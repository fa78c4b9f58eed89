import type { JSX } from "preact";
import type { AppLabel, Mode, ServiceState } from "../src/service/transport/protocol";
import { send } from "./host";

type ListedApp = AppLabel & { builtIn?: boolean };
type List = "allowed" | "excluded";

const LISTS: Record<List, { title: string; add: string; icon: string }> = {
  allowed: { title: "Allowed apps", add: "Allow an app", icon: "pass" },
  excluded: { title: "Excluded apps", add: "Exclude an app", icon: "circle-slash" },
};

const OTHER_APPS: Record<Mode, string> = {
  ask: "Deskhand asks before an agent uses any other app.",
  allow_all: "Agents may use every app that is not excluded.",
  read_only: "Agents may look at apps, but not operate them.",
};

export function Apps({ service }: { service?: ServiceState }): JSX.Element {
  if (!service) {
    return (
      <section aria-labelledby="apps">
        <div class="heading">
          <h2 id="apps">Apps</h2>
        </div>
        <p class="muted">Choose which apps agents may use, and which they must keep out of.</p>
        <vscode-button block secondary onClick={() => send({ type: "startService" })}>
          Manage apps
        </vscode-button>
      </section>
    );
  }
  return (
    <>
      <AppList list="allowed" apps={service.allowed} note={OTHER_APPS[service.mode]} />
      <AppList list="excluded" apps={service.excluded} note="This editor is always excluded." />
    </>
  );
}

function AppList({ list, apps, note }: { list: List; apps: ListedApp[]; note: string }): JSX.Element {
  const { title, add, icon } = LISTS[list];
  const builtIn = apps.filter((app) => app.builtIn);
  const rows = (shown: ListedApp[]): JSX.Element => (
    <ul>
      {shown.map(({ id, name }) => (
        <li key={id}>
          <vscode-icon class="standing" name={icon} />
          <span class="line" title={id}>
            {name}
          </span>
          <vscode-toolbar-button
            icon="close"
            label={`Remove ${name}`}
            title="Remove"
            onClick={() => send({ type: "removeApp", app: { id, name } })}
          />
        </li>
      ))}
    </ul>
  );
  return (
    <section class={list} aria-labelledby={list}>
      <div class="heading">
        <h2 id={list}>{title}</h2>
        <vscode-toolbar-button
          icon="add"
          label={add}
          title={add}
          onClick={() => send({ type: "addApp", standing: list })}
        />
      </div>
      {rows(apps.filter((app) => !app.builtIn))}
      {builtIn.length > 0 && (
        <details>
          <summary>
            <vscode-icon class="chevron" name="chevron-right" />
            {builtIn.length} excluded by default
          </summary>
          {rows(builtIn)}
        </details>
      )}
      <p class="muted">{note}</p>
    </section>
  );
}
