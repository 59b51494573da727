// An edit of hosts' files: planned again whenever its options change, and applied as it was shown.

import { untrack } from "svelte";

import { ask } from "../../api/calls";
import type {
  Host,
  HostsAction,
  HostsApplied,
  HostsPlan,
  HostsOptions,
  HostServer,
  HostView,
} from "../../api/generated";
import { Loaded, Task } from "../../api/state.svelte";
import { guardDeciding } from "../../window/guard.svelte";
import { list } from "../../window/text";

export interface Target {
  action: HostsAction;
  /** Null for every host. */
  host: Host | null;
  /** The server to add or take out, or the only one to unprotect. */
  server?: { profile: string; name: string };
  /** Whether moving keys starts out ticked. */
  moveKeys?: boolean;
}

export class HostsEdit {
  profile = $state("default");
  moveKeys = $state(false);
  confirmed = $state<string[]>([]);
  applied = $state.raw<HostsApplied>();
  readonly task = new Task();
  readonly planned: Loaded<{ options: HostsOptions; plan: HostsPlan }>;

  /** It is also planned again when something that `target` reads has changed. */
  constructor(target: () => Target) {
    this.moveKeys = untrack(target).moveKeys ?? false;
    this.planned = new Loaded(async () => {
      const { action, host, server } = target();
      const choices = {
        profile: server?.profile ?? this.profile,
        server: server?.name ?? null,
        move_keys: this.moveKeys,
        confirmed: [...this.confirmed],
      };
      const options = { action, host, ...choices, file: null, origin: null };
      return { options, plan: await ask("plan_hosts", { options }) };
    });
  }

  /** The id of the plan, while there is something to apply. */
  get id(): string | undefined {
    const plan = this.planned.value?.plan;
    return !this.applied && plan?.edits.length ? plan.id : undefined;
  }

  /** For a plan that is shown outside a dialog. */
  guard(): void {
    guardDeciding(() => (this.id ? [this.id] : []));
  }

  apply(): Promise<void> {
    return this.task.run(async () => {
      if (!this.planned.value) return;
      const { options, plan } = this.planned.value;
      this.applied = await ask("apply_hosts", { options, plan: plan.id });
    });
  }
}

export function serversOf(host: HostView, state?: HostServer["protection"]["state"]): HostServer[] {
  const servers = host.files.flatMap((file) => file.servers);
  return servers.filter((server) => !state || server.protection.state === state);
}

/** Whether it has reached Askfirst through a server that the edit has just changed. */
export function hasConnected(host: HostView, { written }: HostsApplied): boolean {
  const isWritten = (path: string, name: string): boolean =>
    written.some((file) => file.path === path && file.servers.includes(name));
  return host.files.some(({ path, servers }) =>
    servers.some(
      ({ name, protection }) =>
        isWritten(path, name) && protection.state === "protected" && protection.connected,
    ),
  );
}

export function editedBy(hosts: HostView[], { written }: HostsApplied): HostView[] {
  return hosts.filter(({ host }) => written.some((file) => file.host === host));
}

/** The servers that Askfirst asks for, by the shim or by the hook. */
export function coveredOf(host: HostView): HostServer[] {
  return [...serversOf(host, "protected"), ...serversOf(host, "hooked")];
}

/** Sentences on each way in which it can still run a tool without Askfirst. */
export function waysRound(host: HostView): string[] {
  const bare = [...serversOf(host, "unprotected"), ...serversOf(host, "uncoverable")];
  return [
    ...(bare.length > 0 ? [`Askfirst does not ask for ${list(bare.map((it) => it.name))}.`] : []),
    ...(host.hook?.problems ?? []),
    ...host.out_of_reach,
  ];
}
