// All that a page can ask of the app. Which page may ask what is decided on the Rust side.

import { Channel, invoke } from "@tauri-apps/api/core";

import type { AuditSearch, ExportFormat, Host, Page, Requests, Scene } from "./generated";

export function ask<Name extends keyof Requests>(
  name: Name,
  request: Requests[Name]["request"],
): Promise<Requests[Name]["reply"]> {
  return invoke("ask", { request: { [name]: request } });
}

export const nextScene = (seen: number | null): Promise<Scene> => invoke("next_scene", { seen });
export const shown = (ids: string[]): Promise<unknown> => invoke("shown", { ids });
export const open = (page: Page): Promise<unknown> => invoke("open", { page });
export const tour = (): Promise<unknown> => invoke("tour");
export const goOn = (): Promise<unknown> => invoke("go_on");
export const startAtLogin = (on: boolean | null): Promise<boolean> =>
  invoke("start_at_login", { on });
export const commandInTerminals = (on: boolean | null): Promise<boolean | null> =>
  invoke("command_in_terminals", { on });
export const allowNotifications = (): Promise<null> => invoke("allow_notifications");
export const hostsToQuit = (): Promise<Host[]> => invoke("hosts_to_quit");
export const decodeText = (bytes: ArrayBuffer): Promise<string> => invoke("decode_text", bytes);
export const chooseFolder = (): Promise<string | null> => invoke("choose_folder");
export const openRules = (profile: string): Promise<null> => invoke("open_rules", { profile });
export const saveLock = (profile: string): Promise<string> => invoke("save_lock", { profile });
export const saveReport = (): Promise<string> => invoke("save_report");
export const saveCard = (profile: string, server: string): Promise<string> =>
  invoke("save_card", { profile, server });
export const saveAudit = (
  wish: { format: ExportFormat; search: AuditSearch },
  onrows: (rows: number) => void,
): Promise<[path: string, rows: number]> =>
  invoke("save_audit", { ...wish, progress: new Channel(onrows) });
export const close = (): Promise<unknown> => invoke("close");

/** The words of a `Failure`, or of anything else that a call throws. */
export function messageOf(error: unknown): string {
  if (error instanceof Object && "message" in error) return String(error.message);
  // Tauri's own words come before the reason why a typed name is not valid.
  return String(error).replace(/^invalid args .*?: /, "");
}
