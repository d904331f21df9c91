// Bad news: a passing message, and a standing one while the server is out of reach.

import { button, byId, fill } from "./dom.js";
import { t } from "./words.js";

let fading = 0;

/** @param {any} error */
export function complain(error) {
  const toast = byId("toast");
  const words = error?.key ? t(error.key, error.facts) : t("problem.plain", { message: String(error) });
  fill(
    toast,
    words,
    button("dismiss", "×", () => fill(toast), { "aria-label": t("common.close"), class: "close" }),
  );
  clearTimeout(fading);
  fading = setTimeout(() => fill(toast), 12_000);
}

/** @param {boolean} offline */
export function showOffline(offline) {
  const banner = byId("offline");
  if (offline !== banner.hasChildNodes()) fill(banner, offline && t("problem.offline"));
}
