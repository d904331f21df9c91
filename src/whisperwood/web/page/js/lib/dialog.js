// A modal dialog, drawn as a sheet of paper. The browser traps focus in it, and restores focus afterwards.

import { button, h } from "./dom.js";
import { t } from "./words.js";

/** @param {string} title @param {Child} content @param {string} [className] @param {Child} [beside] the title */
export function openSheet(title, content, className = "", beside = null) {
  const closing = new AbortController();
  // The browser's own close event comes later, by when another sheet may have opened.
  const close = () => {
    dialog.close();
    dialog.remove();
    closing.abort();
  };
  /** @type {HTMLDialogElement} */
  const dialog = h(
    "dialog",
    {
      class: `sheet paper ${className}`,
      "aria-label": title,
      closedby: "any",
      onclose: close,
    },
    h(
      "header",
      {},
      h("h2", {}, title),
      beside,
      button("close", "×", close, { class: "close", "aria-label": t("common.close") }),
    ),
    content,
  );
  document.body.append(dialog);
  dialog.showModal();
  addEventListener("hashchange", close, { signal: closing.signal });
  return { close, closed: closing.signal };
}
