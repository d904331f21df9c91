// What the magistrate would make of a given heat.

/** @param {Desk} desk @param {number} heat */
export function verdictAt({ law, convictions }, heat) {
  if (heat < law.inquiry) return "dismissed";
  if (heat >= law.exile || convictions > 0) return "exiled";
  return heat >= law.freeze ? "frozen" : "fined";
}
