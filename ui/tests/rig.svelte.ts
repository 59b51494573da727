// Plays the app and the person for a page, on a clock that only the test moves.

import { mockIPC } from "@tauri-apps/api/mocks";
import { type Component, flushSync, mount, unmount } from "svelte";
import { beforeEach, onTestFinished, vi } from "vitest";

import { GUARD_MS, type Requests } from "../src/api/generated";
import { guard } from "../src/window/guard.svelte";

type Replies = { [Name in keyof Requests]?: (request: Requests[Name]["request"]) => unknown };

export const app = {
  /** A request with no entry here fails. */
  replies: {} as Replies,
  /** Each request that a page has made of the gate or the app, as `{ name: request }`. */
  asked: [] as object[],
  /** Each list of ids that the guard has reported as drawn. */
  shown: [] as string[][],
};

/** Two frames of the fake clock, after which the guard takes a page to be drawn. */
export const PAINT_MS = 32;

export async function wait(ms = 0): Promise<void> {
  flushSync();
  await vi.advanceTimersByTimeAsync(ms);
  flushSync();
}

export async function outwaitGuard(): Promise<void> {
  await wait();
  await wait(PAINT_MS + GUARD_MS);
}

export function draw<Props extends Record<string, unknown>>(
  component: Component<Props>,
  props: Props,
): void {
  const drawn = mount(component, { target: document.body, props });
  onTestFinished(() => unmount(drawn));
  flushSync();
}

/** Runs code that has effects, as a component would. */
export function withEffects<T>(make: () => T): T {
  let made!: T;
  onTestFinished($effect.root(() => void (made = make())));
  flushSync();
  return made;
}

export function button(label: string): HTMLButtonElement {
  const found = [...document.querySelectorAll("button")].find((it) =>
    it.textContent.trim().startsWith(label),
  );
  if (!found) throw new Error(`There is no button "${label}".`);
  return found;
}

const FROM_PERSON = { bubbles: true, cancelable: true };

export const press = (target: Element): boolean =>
  target.dispatchEvent(new PointerEvent("pointerdown", FROM_PERSON));
export const release = (target: Element, detail = 1): boolean =>
  target.dispatchEvent(new MouseEvent("click", { ...FROM_PERSON, detail }));

export function click(target: Element): void {
  press(target);
  release(target);
  flushSync();
}

/** Whether the key was left to do what it usually does. */
export function key(target: Element, type: "keydown" | "keyup", init: KeyboardEventInit): boolean {
  return target.dispatchEvent(new KeyboardEvent(type, { ...FROM_PERSON, ...init }));
}

guard.install();

beforeEach(() => {
  vi.useFakeTimers();
  Object.assign(app, { replies: {}, asked: [], shown: [] });
  mockIPC((command, payload) => {
    const { ids, request = { [command]: payload } } = payload as {
      ids: string[];
      request?: object;
    };
    if (command === "shown") return void app.shown.push(ids);
    app.asked.push(request);
    const [name, body] = Object.entries(request)[0] ?? [];
    const reply = app.replies[name as keyof Requests];
    if (!reply) throw new Error(`The page asked for ${name}.`);
    return reply(body);
  });
  guard.show(undefined);
});
