// Facts worked out from a game's finished days.

/** The price of `good` at the close of each day, from day 0. @param {Scene} scene @param {string} good */
export function prices({ desk, days }, good) {
  const closes = days.map((day) => day.markets[good].quote.price);
  return [days[0]?.markets[good].quote.before ?? desk.goods[good].price, ...closes];
}

/** @param {PastDay | undefined} day @param {string} account */
export function lotsOf(day, account) {
  return Object.values(day?.markets ?? {}).flatMap(({ book }) =>
    book.filter((lot) => lot.account === account),
  );
}

/**
 * The mean price of the last `units` that the Patron traded on one side, or 0 if there were none.
 * @param {PastDay[]} days
 * @param {string} good
 * @param {string} side
 * @param {number} units
 */
export function entryPrice(days, good, side, units) {
  let [counted, paid] = [0, 0];
  for (const { book, quote } of days.map((day) => day.markets[good]).reverse()) {
    const traded = total(book, (lot) => (lot.account === "patron" && lot.side === side ? lot.filled : 0));
    const taken = Math.min(traded, units - counted);
    [counted, paid] = [counted + taken, paid + taken * quote.price];
  }
  return counted && Math.round(paid / counted);
}

/** The day's change in price, in percent. @param {Market["quote"]} quote */
export function change({ before, price }) {
  return Math.round(100 * (price / before - 1));
}

/** @param {Claim | null | undefined} one @param {Claim | null | undefined} other */
export function sameClaim(one, other) {
  return Boolean(one && other && one.good === other.good && one.direction === other.direction);
}

/** The good to open the ledger at this morning. @param {Scene} scene @param {string} last the one it was open at */
export function inQuestion({ desk, days }, last) {
  const held = [last, ...Object.keys(desk.goods)].find(
    (good) => desk.goods[good].have || desk.goods[good].short,
  );
  const talked = desk.stories.find(({ good }) => !desk.goods[good].legend)?.good;
  return held ?? days.at(-1)?.landed?.good ?? talked ?? last;
}

/** The days on which each legend affected `good`. @param {PastDay[]} days @param {string} good */
export function legendSpans(days, good) {
  const over = (/** @type {PastDay} */ day) =>
    day.landed?.good === good ||
    day.events.some((event) => event.kind === "legend_ends" && event.good === good);
  return days.flatMap(({ day, landed }) => {
    const last = (days.slice(day).find(over)?.day ?? days.length + 1) - 1;
    return landed?.good === good ? [{ tale: landed, first: day, last }] : [];
  });
}

/** @template T @param {T[]} items @param {(item: T) => number} of */
export function total(items, of) {
  return items.reduce((sum, item) => sum + of(item), 0);
}
