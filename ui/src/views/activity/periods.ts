// The spans of time that the chart shows, cut at local hours and midnights.

export const PERIODS = { day: "24 hours", week: "7 days", month: "30 days" };
export type Period = keyof typeof PERIODS;

const BARS = { day: 24, week: 7, month: 30 };
const HOUR_MS = 3_600_000;

/** The start of each bar, and the end of the last. */
export function edges(period: Period): number[] {
  const edge = (step: number): number => {
    const now = new Date();
    return period === "day"
      ? now.setMinutes(0, 0, 0) + step * HOUR_MS
      : now.setHours(24 * step, 0, 0, 0);
  };
  return Array.from({ length: BARS[period] + 1 }, (_, index) => edge(index + 1 - BARS[period]));
}

export function label(period: Period, time: number): string {
  const shape: Intl.DateTimeFormatOptions =
    period === "day" ? { timeStyle: "short" } : { day: "numeric", month: "short" };
  return new Date(time).toLocaleString("en-GB", shape);
}
