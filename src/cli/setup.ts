import { type SetupOptions, setUpHost, thisAccount } from "../hosts/setup";
import { HOSTS, type HostName } from "../hosts/table";

export function setup(name: HostName, dist: string, options: SetupOptions): void {
  const { summary, entry } = setUpHost(HOSTS[name], thisAccount(), dist, options);
  console.log(summary);
  if (options.dryRun && entry) console.log(JSON.stringify(entry, null, 2));
}
