import { svg } from "../dom.js";

const PATHS = {
  overview: "M3 12h4l3-8 4 16 3-8h4",
  queues: "M5 6v12M10 6v12M15 6v12M19 12h2",
  routes: "M3 17h18M3 17h2c7 0 6-10 13-10h3",
  tail: "M5 7l5 5-5 5M13 18h6",
  journal: "M12 21a9 9 0 1 0 0-18 9 9 0 0 0 0 18M12 7.5V12l3 2",
  exchange: "M12 3l9 9-9 9-9-9z",
  subscription: "M8 7l-5 5 5 5M16 7l5 5-5 5",
  consumer: "M4 5h16v11H4zM9 20h6",
  theme: "M12 21a9 9 0 1 0 0-18 9 9 0 0 0 0 18M12 3v18M12 9l5-4M12 14l8-6M12 19l9-7",
  leave: "M10 4H5v16h5M10 12h10M16 8l4 4-4 4",
  close: "M6 6l12 12M18 6L6 18",
  alert: "M12 4l9 16H3zM12 10v4M12 17v.1",
};

export const icon = name => svg("svg.icon", { viewBox: "0 0 24 24", "aria-hidden": "true" }, svg("path", { d: PATHS[name] }));
