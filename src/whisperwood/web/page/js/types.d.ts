// What the server sends, by the names of its Python classes: web/shown.py, web/opened.py and world/desk.py.

type Child = import("./lib/dom.js").Child;
interface Children extends Array<Child> {}
type Session = import("./game/session.js").Session;
type Table = import("./table/table.js").Table;
type Facts = Record<string, string | number | null | undefined>;
type By<T> = Record<string, T>;

type Direction = "up" | "down";
type Claim = { good: string; direction: Direction };
type Happening = { kind: string; who: string; other: string; good: string; amount: number };
type Tale = Claim & { id: string; title: By<string>; tale: By<string> };
type Lot = {
  account: string;
  side: "buy" | "sell";
  good: string;
  qty: number;
  price: number;
  kind: "own" | "short" | "cover" | "forced";
  filled: number;
};

/** Any move, or the part of one that a slip starts from. */
type Move = {
  move: string;
  to?: string;
  good?: string;
  claim?: Direction;
  words?: string;
  qty?: number;
  price?: number;
  amount?: number;
  rate?: number;
  term?: number;
  purpose?: string;
  partner?: string;
  legend?: string;
};

type Counter = { price: number; have: number; short: number; rot: number; legend: Tale | null };
type Debt = {
  principal: number;
  rate: number;
  owed: number;
  due: number;
  pledged: By<number>;
  call_prices: By<number>;
  called: boolean;
};
type Neighbour = {
  character: { name: string; species: string; temperament: string; main: string; side: string };
  purse: number;
  wellbeing: number;
  spare: By<number>;
  feelings: By<number>;
  regard: string;
  notes: { day: number; toward: string; reason: string; change: number }[];
  said: string;
  expects: Claim | null;
  heard: Claim | null;
  loan: Debt | null;
  plea: { kind: "loan" | "hush"; amount: number; until: number } | null;
  returns: number | null;
  repute: number;
  top_rate: number;
  top_loan: number;
  warm_price: number;
  rumour_price: number;
};
type Desk = {
  day: number;
  last_day: number;
  season: string;
  outcome: "won" | "lost" | "exiled" | null;
  openings: Happening[];
  purse: number;
  free_cash: number;
  debt: number;
  fortune: number;
  margin_called: boolean;
  orders: Lot[];
  schemes_left: number;
  foresight: (Claim & { earliest: number; latest: number }) | null;
  heat: number;
  law: { inquiry: number; freeze: number; exile: number; cooling: number };
  customs: By<number>;
  inquiry: boolean;
  convictions: number;
  frozen_until: number;
  cool_price: number;
  confidants: { who: string; claim: Claim }[];
  stakes: { witnesses: string[] }[];
  goods: By<Counter>;
  creatures: By<Neighbour>;
  stories: (Claim & { voices: string[]; days_left: number })[];
  alliances: { members: string[]; until: number; floors: By<number> }[];
};

type Arrival = { model: string; stage: string; done: number; total: number };
type Standing = {
  name: string;
  stage: "closed" | "opening" | "ready" | "failed" | "absent";
  reads: "nothing" | "english" | "unknown";
  models: Arrival[];
  notices: string[];
  problem: string;
};
type Pulse = { revision: string; decided: By<boolean>; council: Standing };
type State = {
  id: string;
  started: string;
  difficulty: string;
  revision: string;
  days_played: number;
  desk: Desk;
  moves: Move[];
  pulse: Pulse;
  numbers: By<number>;
  stock_words: By<string>;
  legends: Tale[];
};

type Cause = { kind: string; amount: number };
type Market = { quote: { before: number; price: number; volume: number }; book: Lot[]; causes: Cause[] };
type PastDay = {
  day: number;
  season: string;
  moves: Move[];
  voices: By<{ say: string; expects: Claim | null; stand_in: boolean }>;
  markets: By<Market>;
  landed: Tale | null;
  events: Happening[];
  ledger: Happening[];
  gazette: By<{ headline: string; lines: string[] }>;
  heat: number;
  fortune: number;
};

/** One morning, and the days that led to it. */
type Scene = { desk: Desk; days: PastDay[] };

type Preview = {
  cost: number;
  margin: number;
  daily_fee: number;
  worst_loss: number;
  price: number | null;
  fills: number;
  interest: number;
  heat: number;
  heat_later: number;
  exposure: number;
  exposed_heat: number;
  true: boolean | null;
  believers: By<string>;
  feelings: By<number>;
  floors: By<number>;
};
type Summary = {
  id: string;
  started: string;
  difficulty: string;
  council: string;
  day: number;
  last_day: number;
  outcome: Desk["outcome"];
  fortune: number;
  seed: number | null;
  problem: string;
};
type Health = { seats: By<{ replies: By<number>; seconds: number }>; problems: string[] };

type Tip = {
  day: number;
  move: number;
  to: string;
  paid: boolean;
  claim: Claim;
  words: string;
  true: boolean;
  believers: By<number>;
  earned: number;
};
type Answer = {
  decision: {
    orders: { side: string; good: string; qty: number; price: number }[];
    expects: Claim | null;
    say: string;
    thought: string;
  };
  model: string;
  status: string;
  messages: { role: string; content: string }[];
  raw: string;
  repairs: string[];
  problem: string;
  prompt_tokens: number;
  completion_tokens: number;
  seconds: number;
};
type OpenLedger = { seed: number; tips: Tip[]; models: By<string[]>; answers: By<Answer>[] };
type Imagined = {
  days: { day: number; prices: By<number>; fortune: number; exiled: boolean; refused: number; stand_ins: number }[];
  done: boolean;
};
