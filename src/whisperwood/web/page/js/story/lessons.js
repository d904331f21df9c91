// The first game, as lessons. Each has its words under `story` in the catalogue.

/**
 * A lesson with a `move` is given until a move of that kind is made. One without ends the day.
 * `apt` leaves a lesson out when the player has gone another way.
 * @typedef {{name: string, days: number[], move?: Move, apt?: (desk: Desk) => unknown}} Lesson
 */

const holding = (/** @type {Desk} */ desk) => desk.goods.firewood.have;
const short = (/** @type {Desk} */ desk) => desk.goods.honey.short;
const talk = (/** @type {Desk} */ desk) => desk.stories.some((story) => story.good === "honey");
const loan = (/** @type {Desk} */ desk) => desk.creatures.fenn.loan;

/** @type {Lesson[]} */
const LESSONS = [
  { name: "buy", days: [1], move: { move: "buy", good: "firewood" } },
  { name: "first_dusk", days: [1] },
  { name: "buy_late", days: [2], move: { move: "buy", good: "firewood" }, apt: (desk) => !holding(desk) },
  { name: "whisper", days: [2], move: { move: "whisper", to: "pip", good: "firewood", claim: "up" } },
  { name: "second_dusk", days: [2] },
  { name: "sell", days: [3], move: { move: "sell", good: "firewood" }, apt: holding },
  { name: "frost", days: [3] },
  { name: "sell_late", days: [4], move: { move: "sell", good: "firewood" }, apt: holding },
  // Not all that he would take, or too little is left to short with.
  { name: "lend", days: [4], move: { move: "lend", to: "fenn", amount: 250 }, apt: (desk) => !loan(desk) },
  { name: "bait", days: [4], move: { move: "whisper", to: "fenn", good: "honey", claim: "up" } },
  { name: "hook", days: [4] },
  {
    name: "hush",
    days: [5],
    move: { move: "bribe", to: "pip" },
    apt: (desk) => desk.creatures.pip.plea?.kind === "hush",
  },
  { name: "cool", days: [5], move: { move: "bribe", to: "magistrate" }, apt: (desk) => desk.heat },
  { name: "gossip", days: [5], apt: talk },
  {
    name: "ally",
    days: [6],
    move: { move: "ally", to: "fenn", partner: "bram" },
    apt: (desk) => !desk.alliances.length,
  },
  {
    name: "short",
    days: [7],
    move: { move: "short", good: "honey" },
    apt: (desk) => loan(desk)?.pledged.honey || talk(desk),
  },
  {
    name: "cover",
    days: [8, 9],
    move: { move: "cover", good: "honey" },
    apt: (desk) => short(desk) && loan(desk)?.called,
  },
  { name: "slide", days: [8, 9], apt: (desk) => loan(desk)?.pledged.honey && !loan(desk)?.called },
  { name: "cover_late", days: [10], move: { move: "cover", good: "honey" }, apt: short },
  { name: "last_dusk", days: [10] },
];

/** @param {Desk} desk @param {Move[]} moves those made today */
export function lessonFor(desk, moves) {
  const made = (/** @type {Move} */ wanted) =>
    moves.some(
      (move) =>
        move.move === wanted.move &&
        (move.to ? move.to === wanted.to || move.move !== "bribe" : move.good === wanted.good),
    );
  const due = (/** @type {Lesson} */ { days, move, apt }) =>
    days.includes(desk.day) &&
    (!apt || apt(desk)) &&
    !(move && (made(move) || (move.to && !desk.schemes_left)));
  return LESSONS.find(due) ?? { name: "dusk", days: [] };
}
