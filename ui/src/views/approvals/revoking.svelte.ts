// What runs without asking, and the ways to end it. Today, Activity and Approvals each have one.

import { ask } from "../../api/calls";
import type { Approvals, Revoked, RuleView, UsedGrant } from "../../api/generated";
import { Loaded, Task } from "../../api/state.svelte";
import { count } from "../../window/text";
import { confirm } from "../confirm.svelte";

export class Revoking {
  readonly task = new Task();
  readonly approvals: Loaded<Approvals>;
  /** What the last revocation did, and what it left running. */
  notes = $state<string[]>([]);
  /** Whether that was "Revoke everything", which rules outlive. */
  endedAll = $state(false);
  #done = $state(0);

  /** It is loaded again whenever something that `follows` reads has changed. */
  constructor(follows: () => unknown) {
    this.approvals = new Loaded(() => (follows(), void this.#done, ask("get_approvals", {})));
  }

  /** The rules that "End them too" would end. */
  get rulesLeft(): RuleView[] {
    return this.approvals.value?.rules.filter((it) => it.server || it.tools.length > 0) ?? [];
  }

  grant({ id }: UsedGrant): Promise<void> {
    return this.#end(async () => ["Revoked.", ...(await ask("revoke_grant", { id })).notes]);
  }

  target({ profile, server }: UsedGrant, target: string, label: string): Promise<void> {
    return this.#end(async () => {
      const { notes } = await ask("revoke_target", { profile, server, target });
      return [`Took out ${label}.`, ...notes];
    });
  }

  /** With no id, every rule. */
  rule(id: string | null): Promise<void> {
    return this.#end(() => ask("revoke_rules", { id }).then(() => ["Revoked."]));
  }

  async all(profile: string | null, server: string | null = null): Promise<void> {
    const said = ({ grants, notes }: Revoked): string[] => [
      `Revoked ${count(grants, "approval")}.`,
      ...(profile === null ? [] : notes),
    ];
    await this.#end(() => ask("revoke", { profile, server, tool: null }).then(said));
    this.endedAll = profile === null;
  }

  temporary(): Promise<void> {
    return this.#end(() => ask("new_session", {}).then(() => ["Temporary approvals have ended."]));
  }

  narrow({ id, server, title }: UsedGrant): Promise<void> {
    return this.task.run(async () => {
      const { id: plan, targets } = await ask("plan_narrowing", { id });
      confirm({
        id: plan,
        title: `Narrow ${title} on ${server}?`,
        warnings:
          targets.length > 0
            ? ["It will run without asking only for what it has been used for:"]
            : ["It has not been used for any person, folder or site, so each of those will ask."],
        notes: targets.map((target) => target.label),
        action: "Narrow it",
        run: () => ask("narrow_grant", { id, plan }).then(() => this.#say(["Narrowed."])),
      });
    });
  }

  undo(): void {
    const last = this.approvals.value?.undo;
    if (!last) return;
    confirm({
      id: last.id,
      title: "Let these run without asking again?",
      warnings: last.restores,
      action: "Put them back",
      run: () => ask("undo_revocation", { id: last.id }).then(() => this.#say(["Put back."])),
    });
  }

  #end(request: () => Promise<string[]>): Promise<void> {
    return this.task.run(async () => {
      this.#say(await request());
      // The button that had the focus is about to go.
      document.querySelector("h1")?.focus();
    });
  }

  #say(notes: string[]): void {
    [this.notes, this.endedAll] = [notes, false];
    this.#done++;
  }
}
