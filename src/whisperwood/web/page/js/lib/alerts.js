// Error messages: a brief one for a failure, and one that stays while the server is unreachable.

import { button, byId, fill } from "./dom.js";
import { t } from "./words.js";

let fading = 0;

/**
 * A message is a popover, so that it shows above an open dialog.
 * @param {string} id
 * @param {Child} [content]
 */
function post(id, content) {
  byId(id).togglePopover(false);
  byId(id).togglePopover(Boolean(content));
  fill(byId(id), content);
}

/** @param {any} error */
export function complain(error) {
  const words = error?.key ? t(error.key, error.facts) : t("problem.plain", { message: String(error) });
  const dismiss = () => post("toast");
  post("toast", [
    words,
    button("dismiss", "×", dismiss, { "aria-label": t("common.close"), class: "close" }),
  ]);
  clearTimeout(fading);
  fading = setTimeout(dismiss, 10_000);
}

/** @param {boolean} offline */
export function showOffline(offline) {
  if (offline !== byId("offline").hasChildNodes()) post("offline", offline && t("problem.offline"));
}
