// An edit of hosts' files: planned again whenever its options change, and applied as it was shown.

import { untrack } from "svelte";

import { ask, hostsToQuit, startAtLogin } from "../../api/calls";
import type {
  Host,
  HostsAction,
  HostsApplied,
  HostsPlan,
  HostsOptions,
  HostServer,
  HostView,
  WrittenFile,
} from "../../api/generated";
import { Loaded, Task } from "../../api/state.svelte";
import { guardDeciding } from "../../window/guard.svelte";
import { list } from "../../window/text";
import { ticks } from "../../window/ticks.svelte";

export interface Target {
  action: HostsAction;
  /** Null for every host. */
  host: Host | null;
  /** The server to add or take out, or the only one to unprotect. */
  server?: { profile: string; name: string };
  /** Whether moving keys starts out ticked. */
  moveKeys?: boolean;
  /** Whether nothing is protected yet, so that start at login comes with it. */
  isFirst?: boolean;
}

export class HostsEdit {
  profile = $state("default");
  moveKeys = $state(false);
  confirmed = $state<string[]>([]);
  atLogin = $state(true);
  applied = $state.raw<HostsApplied>();
  readonly task = new Task();
  readonly planned: Loaded<{ options: HostsOptions; plan: HostsPlan }>;
  readonly hosts: Loaded<HostView[]>;
  /** Those that were read after the edit was made. */
  readonly #afterwards = new WeakSet<HostView[]>();
  readonly #running: Loaded<Host[]>;
  readonly #offersLogin: Loaded<boolean>;

  /** It is also planned again when something that `target` reads has changed. */
  constructor(target: () => Target) {
    const { moveKeys = false, isFirst = false } = untrack(target);
    const tick = ticks();
    this.moveKeys = moveKeys;
    this.hosts = new Loaded(async () => {
      const isApplied = (target(), !!this.applied);
      const hosts = await ask("get_hosts", { origin: null });
      if (isApplied) this.#afterwards.add(hosts);
      return hosts;
    });
    this.#running = new Loaded(async () => (this.id ? (tick(), hostsToQuit()) : []));
    this.#offersLogin = new Loaded(async () => isFirst && !(await startAtLogin(null)));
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

  /** The names of the hosts in the plan that run, and could write their old settings back. */
  get toQuit(): string[] {
    const edits = this.id ? (this.planned.value?.plan.edits ?? []) : [];
    const names = edits
      .filter((it) => this.#running.value?.includes(it.host))
      .map((it) => it.host_name);
    return names.filter((name, index) => names.indexOf(name) === index);
  }

  /** The hosts that have written their old settings back over the servers just protected. */
  get undone(): HostView[] {
    const [{ applied }, hosts] = [this, this.hosts.value];
    const wasProtecting = this.planned.value?.options.action === "protect";
    if (!applied || !hosts || !wasProtecting || !this.#afterwards.has(hosts)) return [];
    return hosts.filter((host) => hasUndone(host, applied));
  }

  get offersLogin(): boolean {
    return !!this.id && (this.#offersLogin.value ?? false);
  }

  /** For a plan that is shown outside a dialog. */
  guard(): void {
    guardDeciding(() => (this.id ? [this.id] : []));
  }

  again(): void {
    this.applied = undefined;
  }

  apply(): Promise<void> {
    return this.task.run(async () => {
      if (!this.planned.value) return;
      const { options, plan } = this.planned.value;
      const turnsOnLogin = this.offersLogin && this.atLogin;
      const applied = await ask("apply_hosts", { options, plan: plan.id });
      try {
        if (turnsOnLogin && applied.written.length > 0) await startAtLogin(true);
      } finally {
        this.applied = applied;
      }
    });
  }
}

export function serversOf(host: HostView, state?: HostServer["protection"]["state"]): HostServer[] {
  const servers = host.files.flatMap((file) => file.servers);
  return servers.filter((server) => !state || server.protection.state === state);
}

/** Whether it has reached Askfirst through a server that the edit has just changed. */
export function hasConnected(host: HostView, { written }: HostsApplied): boolean {
  return host.files.some(({ path, servers }) =>
    servers.some(
      ({ name, protection }) =>
        isWritten(written, path, name) && protection.state === "protected" && protection.connected,
    ),
  );
}

function hasUndone(host: HostView, { written }: HostsApplied): boolean {
  return host.files.some(({ path, servers }) =>
    servers.some(
      ({ name, protection }) =>
        protection.state === "unprotected" && isWritten(written, path, name),
    ),
  );
}

function isWritten(written: WrittenFile[], path: string, name: string): boolean {
  return written.some((file) => file.path === path && file.servers.includes(name));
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
