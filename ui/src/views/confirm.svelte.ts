// Whatever widens access, or cannot be undone, is first shown in a guarded dialog.

import { ask } from "../api/calls";
import type { EditPlan, ProfileEdit } from "../api/generated";

export interface Confirmation {
  /** The id of its plan, or else the name of its request. The app admits no other. */
  id: string;
  title: string;
  warnings: string[];
  notes?: string[];
  action: string;
  /** Whether it deletes something for good. */
  erases?: boolean;
  run: () => Promise<unknown>;
}

export const pending = $state<{ confirmation?: Confirmation }>({});

export function confirm(confirmation: Confirmation): void {
  pending.confirmation = confirmation;
}

/** Makes an edit at once, unless the gate says that it widens access. */
export async function editProfile(
  profile: string,
  edit: ProfileEdit,
  words: Pick<Confirmation, "title" | "action">,
  done?: (plan: EditPlan) => unknown,
): Promise<void> {
  const plan = await ask("plan_edit", { profile, edit });
  const apply = async (shown: string | null): Promise<void> => {
    await ask("apply_edit", { profile, edit, plan: shown });
    done?.(plan);
  };
  if (plan.widens.length === 0) return apply(null);
  const { id, widens, notes } = plan;
  confirm({ ...words, id, warnings: widens, notes, run: () => apply(id) });
}

export function unblock(profile: string, server: string, tool: string): void {
  confirm({
    id: "unblock",
    title: `Unblock ${tool} on ${server}?`,
    warnings: ["Your AI apps will see the tool again, and can use it under your rules."],
    action: "Unblock",
    run: () => ask("unblock", { profile, server, tool }),
  });
}

export function resume(): void {
  confirm({
    id: "set_paused",
    title: "End the pause?",
    warnings: ["Whatever you have approved will run again without asking."],
    action: "End the pause",
    run: () => ask("set_paused", { paused: false }),
  });
}
