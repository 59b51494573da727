// Line drawings on a grid of 24 by 24, each one path.

export const ICONS = {
  read: "M2.5 12C5 7.5 8.2 5.5 12 5.5s7 2 9.5 6.5c-2.5 4.5-5.7 6.5-9.5 6.5S5 16.5 2.5 12zM12 9.2a2.8 2.8 0 1 0 0 5.6 2.8 2.8 0 0 0 0-5.6z",
  write: "M4 20l1-4.5L16 4.5a2.4 2.4 0 0 1 3.5 3.5L8.5 19zM14 6.5l3.5 3.5",
  destroy: "M4 7h16M9 7V4h6v3M6 7l1 13h10l1-13M10 11v5M14 11v5",
  send: "M20.5 3.5L3.5 10l7 3.5 3.5 7zM10.5 13.5l4-4",
  execute: "M3 5h18v14H3zM7 9.5l3 2.5-3 2.5M13 15h4",
  spend: "M3 6h18v12H3zM3 10h18M7 14.5h3",
  access:
    "M8 11.5a4.2 4.2 0 1 0 0 8.4 4.2 4.2 0 0 0 0-8.4zM11 12.7l8.5-8.5M16.5 7.2l3 3M14 9.7l2 2",
  launch: "M12 3.5V11M7 6.3a7.8 7.8 0 1 0 10 0",
  changes: "M4 8h15M15.5 4.5L19 8l-3.5 3.5M20 16H5M8.5 12.5L5 16l3.5 3.5",
  file: "M6 3h8l5 5v13H6zM14 3v5h5M9.5 13h6M9.5 17h4",
  question:
    "M8 4h8a5 5 0 0 1 5 5v4a5 5 0 0 1-5 5h-4l-5 3.5V18a5 5 0 0 1-4-5V9a5 5 0 0 1 5-5zM10 9.2c0-2.5 4-2.5 4 0 0 1.4-2 1.3-2 2.8M12 14.7v.1",
  alert: "M12 4l9.5 16h-19zM12 10v4.5M12 17.3v.1",
  info: "M12 3a9 9 0 1 0 0 18 9 9 0 0 0 0-18zM12 11v5.5M12 7.7v.1",
  key: "M8 11.5a4.5 4.5 0 1 0 0 9 4.5 4.5 0 0 0 0-9zM11.2 12.8L20 4M16.5 7.5l3 3",
  check: "M5 12.5l4.5 4.5L19 7.5",
  pause: "M9 6v12M15 6v12",
  server: "M4 4.5h16v6H4zM4 13.5h16v6H4zM7.5 7.5h.1M7.5 16.5h.1",
  chart: "M4 20h16M7 16.5v-5M12 16.5V5M17 16.5v-8",
  shield: "M12 3l7.5 2.8V12c0 4.2-3 7.3-7.5 9-4.5-1.7-7.5-4.8-7.5-9V5.8zM9 12l2.2 2.2L15.2 10",
  sliders: "M4 7.5h9M17 7.5h3M4 16.5h3M11 16.5h9M15 5v5M9 14v5",
  day: "M4 6h16v14H4zM4 10.5h16M8 3.5V7M16 3.5V7M8 14h3v3H8z",
  close: "M7 7l10 10M17 7L7 17",
  plus: "M12 5v14M5 12h14",
  previous: "M14.5 6l-6 6 6 6",
  next: "M9.5 6l6 6-6 6",
};

export type IconName = keyof typeof ICONS;
