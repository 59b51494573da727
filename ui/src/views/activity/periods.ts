// The spans of time that the chart shows, cut at local hours and midnights.

import { day } from "../../window/text";

export const PERIODS = { day: "24 hours", week: "7 days", month: "30 days" };
export type Period = keyof typeof PERIODS;

const BARS = { day: 24, week: 7, month: 30 };
const HOUR_MS = 3_600_000;

/** The start of the day that is this many after today. */
export function midnight(days: number): number {
  return new Date().setHours(24 * days, 0, 0, 0);
}

/** The start of each bar, and the end of the last. */
export function edges(period: Period): number[] {
  const edge = (step: number): number => {
    const now = new Date();
    return period === "day" ? now.setMinutes(0, 0, 0) + step * HOUR_MS : midnight(step);
  };
  return Array.from({ length: BARS[period] + 1 }, (_, index) => edge(index + 1 - BARS[period]));
}

export function label(period: Period, time: number): string {
  if (period !== "day") return day(time);
  return new Date(time).toLocaleString("en-GB", { timeStyle: "short" });
}

/** The times that the rows can be narrowed to, each as its start and its end. */
export const TIMES = {
  "Any time": () => [null, null],
  "The last hour": () => [Date.now() - HOUR_MS, null],
  Today: () => [midnight(0), null],
  Yesterday: () => [midnight(-1), midnight(0)],
  "The last 7 days": () => [midnight(-6), null],
  "The last 30 days": () => [midnight(-29), null],
} satisfies Record<string, () => [number | null, number | null]>;
