// Which face a creature wears: the freshest trouble or joy first, then how it feels about the Patron.

const HUNGRY = 65;

/** @type {By<string>} */
const BY_REGARD = {
  hostile: "angry",
  wary: "wary",
  unsure: "wary",
  neutral: "calm",
  warm: "warm",
  devoted: "glad",
};

/** @param {Scene} scene @param {string} who */
export function moodOf({ desk, days }, who) {
  const creature = desk.creatures[who];
  const befell = (/** @type {string} */ kind) =>
    days.at(-1)?.ledger.some((entry) => entry.kind === kind && entry.who === who);
  if (creature.returns || creature.loan?.called) return "sad";
  if (creature.regard === "hostile" || befell("tip_fooled_me")) return "angry";
  if (befell("tip_came_good")) return "glad";
  if (creature.plea) return creature.plea.kind === "hush" ? "wary" : "worried";
  if (creature.expects) return creature.expects.direction === "up" ? "eager" : "worried";
  return creature.wellbeing < HUNGRY ? "sad" : BY_REGARD[creature.regard];
}

/** @param {Desk} desk */
export function magistrateMood({ heat, inquiry, law }) {
  if (inquiry || heat >= law.inquiry) return "angry";
  return heat >= law.inquiry / 2 ? "wary" : heat ? "thinking" : "calm";
}
