// Where in the main window the person is.

import type { TypedServer } from "../api/generated";
import type { IconName } from "../parts/icons";

export const VIEWS = {
  today: { title: "Today", icon: "day" },
  waiting: { title: "Waiting", icon: "question" },
  servers: { title: "Servers", icon: "server" },
  approvals: { title: "Approvals", icon: "check" },
  activity: { title: "Activity", icon: "chart" },
  hosts: { title: "AI apps", icon: "shield" },
  settings: { title: "Settings", icon: "sliders" },
} satisfies Record<string, { title: string; icon: IconName }>;

export type View = keyof typeof VIEWS;

/** A target's value, and what a person calls it. */
export type TargetName = { value: string; label: string };

export type Place =
  | { view: View; page?: undefined }
  | { view: "activity"; page: "target"; target: TargetName }
  | { view: "settings"; page: "rules"; profile: string }
  | { view: "servers"; page: "import" | "catalog" }
  | { view: "servers"; page: "add" | "edit"; profile?: string; typed?: TypedServer }
  | { view: "servers"; page: "server"; profile: string; server: string }
  | {
      view: "servers";
      page: "pick";
      profile: string;
      server: string;
      folder?: string | null;
      typed?: TypedServer;
    };

export const place = $state<{ now: Place }>({ now: { view: "today" } });

export function go(to: Place): void {
  place.now = to;
}

export function showServer(profile: string, server: string): void {
  go({ view: "servers", page: "server", profile, server });
}

/** Escape leads nowhere from the top of a view. */
export function stay(): void {}
