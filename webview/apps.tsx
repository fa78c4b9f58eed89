import type { JSX } from "preact";
import type { AppLabel, ServiceState } from "../src/service/transport/protocol";
import { send } from "./host";
import { ModeChoice } from "./mode-choice";
import { Fold, IconButton, Section } from "./section";

export function Apps({ service }: { service?: ServiceState }): JSX.Element {
  if (!service) {
    return (
      <Section id="apps" title="Apps">
        <p class="muted">Choose which apps agents may use, and which they must keep out of.</p>
        <vscode-button block secondary onClick={() => send({ type: "startService" })}>
          Manage apps
        </vscode-button>
      </Section>
    );
  }
  const { mode, allowed, excluded, waived } = service;
  const builtIn = excluded.filter((app) => app.builtIn);
  return (
    <>
      <ModeChoice mode={mode} />
      <Section
        id="allowed"
        title="Allowed apps"
        action={{ icon: "add", label: "Allow an app", message: { type: "addApp", standing: "allowed" } }}
      >
        <AppRows apps={allowed} icon="pass" />
        {allowed.length === 0 && <p class="muted">No app is always allowed.</p>}
      </Section>
      {waived.length > 0 && (
        <Section id="waived" title="Confirmations waived">
          <AppRows apps={waived} icon="unlock" removal="endWaiver" />
          <p class="muted">In these apps, agents pay, send and delete without asking.</p>
        </Section>
      )}
      <Section
        id="excluded"
        title="Excluded apps"
        action={{ icon: "add", label: "Exclude an app", message: { type: "addApp", standing: "excluded" } }}
      >
        <AppRows apps={excluded.filter((app) => !app.builtIn)} icon="circle-slash" />
        {builtIn.length > 0 && (
          <Fold summary={`${builtIn.length} excluded by default`}>
            <AppRows apps={builtIn} icon="circle-slash" />
          </Fold>
        )}
        <p class="muted">This editor is always excluded.</p>
      </Section>
    </>
  );
}

interface AppRowsProps {
  apps: AppLabel[];
  icon: string;
  removal?: "removeApp" | "endWaiver";
}

function AppRows({ apps, icon, removal = "removeApp" }: AppRowsProps): JSX.Element {
  return (
    <ul>
      {apps.map(({ id, name }) => (
        <li key={id}>
          <vscode-icon class="standing" name={icon} />
          <span class="line" title={id}>
            {name}
          </span>
          <IconButton
            icon="close"
            label={removal === "removeApp" ? `Remove ${name}` : `Ask again in ${name}`}
            message={{ type: removal, app: { id, name } }}
          />
        </li>
      ))}
    </ul>
  );
}
