// A sheet of paper over the screen. The browser traps focus in it, and gives focus back.

import { button, h } from "./dom.js";
import { t } from "./words.js";

/** @param {string} title @param {Child} content @param {string} [className] */
export function openSheet(title, content, className = "") {
  const closing = new AbortController();
  /** @type {HTMLDialogElement} */
  const dialog = h(
    "dialog",
    {
      class: `sheet paper ${className}`,
      "aria-label": title,
      closedby: "any",
      onclose: () => {
        closing.abort();
        dialog.remove();
      },
    },
    h(
      "header",
      {},
      h("h2", {}, title),
      button("close", "×", () => dialog.close(), { class: "close", "aria-label": t("common.close") }),
    ),
    content,
  );
  document.body.append(dialog);
  dialog.showModal();
  addEventListener("hashchange", () => dialog.close(), { signal: closing.signal });
  return { close: () => dialog.close(), closed: closing.signal };
}
