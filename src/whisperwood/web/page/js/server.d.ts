// Written by scripts/page_types.py.
type Routes = {
  "GET /phrases/{language}": Record<string, string>;
  "GET /councils": Array<Standing>;
  "POST /councils": Standing;
  "GET /difficulties": Record<string, Level>;
  "GET /games": Array<Summary>;
  "POST /games": State;
  "GET /games/{game}": State;
  "DELETE /games/{game}": Array<Summary>;
  "GET /games/{game}/pulse": Pulse;
  "PUT /games/{game}/council": State;
  "GET /games/{game}/health": Health;
  "GET /games/{game}/advice/trade": Trade;
  "GET /games/{game}/advice/loan": Lend;
  "GET /games/{game}/advice/pitches": Array<Suggestion> | Declined;
  "GET /games/{game}/advice/questions": Questions | Declined;
  "POST /games/{game}/reading": Hearing | Declined;
  "POST /games/{game}/preview": Foreseen | Declined;
  "POST /games/{game}/moves": State;
  "DELETE /games/{game}/moves/{index}": State;
  "GET /games/{game}/days": Array<PastDay>;
  "PUT /games/{game}/days/{day}": State;
  "GET /games/{game}/desks/{day}": Desk;
  "GET /games/{game}/ledger": OpenLedger;
  "POST /games/{game}/days/{day}/without/{move}": Imagined;
};
type Accounts = {
  goods: Array<"honey" | "berries" | "firewood" | "acorns" | "mushrooms">;
  profit: number;
  gains: Array<Gain>;
  deals: Array<Deal>;
  heat_before: number;
  weighed: number;
};
type Advice = {
  name: string;
  move: Trade | Lend | Whisper | Parley | Bribe | Ally | Spring | Finish | null;
  facts: Record<string, number | string>;
};
type Alliance = {
  members: [string, string];
  until: number;
  floors: Record<string, number>;
};
type Ally = {
  move: "ally";
  to: "oona" | "fenn" | "bram" | "pip" | "moss";
  partner: "oona" | "fenn" | "bram" | "pip" | "moss" | "patron";
};
type Answer = {
  decision: Decision;
  model: string;
  status: "clean" | "repaired" | "dropped" | "failed";
  messages: Array<Record<string, string>>;
  raw: string;
  repairs: Array<string>;
  problem: string;
  prompt_tokens: number;
  completion_tokens: number;
  seconds: number;
  cause: string;
  reasoning: string;
  steps: Array<Step>;
};
type Answer_Retort_ = {
  decision: Retort;
  model: string;
  status: "clean" | "repaired" | "dropped" | "failed";
  messages: Array<Record<string, string>>;
  raw: string;
  repairs: Array<string>;
  problem: string;
  prompt_tokens: number;
  completion_tokens: number;
  seconds: number;
  cause: string;
  reasoning: string;
  steps: Array<Step>;
};
type Answer_str_ = {
  decision: string;
  model: string;
  status: "clean" | "repaired" | "dropped" | "failed";
  messages: Array<Record<string, string>>;
  raw: string;
  repairs: Array<string>;
  problem: string;
  prompt_tokens: number;
  completion_tokens: number;
  seconds: number;
  cause: string;
  reasoning: string;
  steps: Array<Step>;
};
type Answering = {
  to: string;
  words: string;
  translations: Record<string, string>;
  so_far: string;
};
type Arrival = {
  model: string;
  stage: string;
  done: number;
  total: number;
};
type Bribe = {
  move: "bribe";
  to: "oona" | "fenn" | "bram" | "pip" | "moss" | "magistrate";
  purpose: "warm" | "rumour" | "hush" | "cool" | null;
  good: "honey" | "berries" | "firewood" | "acorns" | "mushrooms" | null;
  claim: "up" | "down" | null;
  words: string;
};
type Case = {
  landing: boolean | null;
  holds: Record<string, boolean>;
  chance: number;
  heat: Span;
  verdict: Verdict;
  worst: Verdict;
  later: number;
  looming: Verdict;
  margin_call: boolean;
  fortune: number | null;
  fill: Fill | null;
};
type Cause = {
  kind: string;
  amount: number;
};
type Character = {
  name: string;
  species: string;
  temperament: "hoarder" | "speculator" | "steady" | "follower" | "contrarian";
  main: "honey" | "berries" | "firewood" | "acorns" | "mushrooms";
  side: "honey" | "berries" | "firewood" | "acorns" | "mushrooms";
  skill: number;
};
type Claim = {
  good: "honey" | "berries" | "firewood" | "acorns" | "mushrooms";
  direction: "up" | "down";
};
type Confidant = {
  who: string;
  claim: Claim;
};
type Counter = {
  price: number;
  have: number;
  short: number;
  unsold: number;
  uncovered: number;
  rot: number;
  bids: Array<[number, number]>;
  asks: Array<[number, number]>;
  legend: Tale | null;
  legend_landed: number | null;
};
type Customs = {
  margin: number;
  short_limit: number;
  least_loan: number;
  least_term: number;
  most_term: number;
  fair_rate: number;
  pact_fee: number;
  resentment: number;
  bribe_cools: number;
  bribe_rise: number;
  slur_cools: number;
  informing: number;
  patience: number;
  fresh_days: number;
  friends: number;
  distrust: number;
};
type Deal = {
  good: "honey" | "berries" | "firewood" | "acorns" | "mushrooms";
  short: boolean;
  earned: number;
};
type Debt = {
  principal: number;
  rate: number;
  owed: number;
  due: number;
  pledged: Record<string, number>;
  call_prices: Record<string, number>;
  called: boolean;
};
type Decision = {
  orders: Array<Order>;
  expects: Claim | null;
  say: string;
  thought: string;
  scoffs: string;
  reads: "up" | "down" | "calm" | null;
  verdicts: Array<StoryVerdict>;
  usual: boolean;
};
type Declined = {
  refusal: Problem;
};
type Desk = {
  day: number;
  last_day: number;
  season: "spring" | "summer" | "autumn" | "winter";
  outcome: "won" | "lost" | "exiled" | null;
  openings: Array<Happening>;
  purse: number;
  free_cash: number;
  debt: number;
  fortune: number;
  margin_called: boolean;
  orders: Array<Lot>;
  schemes_left: number;
  foresight: Foresight | null;
  heat: number;
  heat_to_come: number;
  law: MagistrateRules;
  customs: Customs;
  inquiry: boolean;
  convictions: number;
  frozen_until: number;
  stakes: Array<Stake>;
  confidants: Array<Confidant>;
  cool_price: number;
  goods: Record<string, Counter>;
  creatures: Record<string, Neighbour>;
  stories: Array<Story>;
  alliances: Array<Alliance>;
};
type Happening = {
  kind: string;
  who: string;
  other: string;
  good: string;
  amount: number;
};
type Fill = {
  landing: boolean | null;
  holds: Record<string, boolean>;
  chance: number;
  units: Span;
  price: Span;
  lapses: boolean;
};
type Finish = {
  move: "finish";
};
type Forecast = {
  heat: Span;
  rulings: Array<"nothing" | "inquiry" | "dismissed" | "fined" | "frozen" | "exiled">;
  later: number;
  looming: "nothing" | "inquiry" | "dismissed" | "fined" | "frozen" | "exiled";
  fine: number;
  orders: Array<Array<Fill>>;
  cases: Array<Case>;
};
type Foreseen = {
  preview: Preview;
};
type Foresight = {
  good: "honey" | "berries" | "firewood" | "acorns" | "mushrooms";
  direction: "up" | "down";
  earliest: number;
  latest: number;
};
type Gain = {
  kind: "traded" | "paper" | "loans" | "schemes" | "cut" | "fee" | "fine";
  amount: number;
  good: "honey" | "berries" | "firewood" | "acorns" | "mushrooms" | null;
};
type Gazette = {
  headline: string;
  lines: Array<string>;
};
type Health = {
  seats: Record<string, SeatHealth>;
  problems: Array<string>;
};
type Hearing = {
  waiting: boolean;
  hearers: Array<Understood>;
  objection: Problem | null;
};
type Imagined = {
  days: Array<ImaginedDay>;
  done: boolean;
  missing: Array<string>;
};
type ImaginedDay = {
  day: number;
  prices: Record<string, number>;
  fortune: number;
  exiled: boolean;
  refused: number;
  stand_ins: number;
};
type Jotting = {
  kind: "saw" | "said";
  day: number;
  words: string;
  translations: Record<string, string>;
};
type Learnt = {
  day: number;
  points: Array<Point>;
};
type Lend = {
  move: "lend";
  to: "oona" | "fenn" | "bram" | "pip" | "moss";
  amount: number;
  rate: number;
  term: number;
};
type Level = {
  days: number;
  debt: number;
};
type Lot = {
  account: string;
  side: "buy" | "sell";
  good: "honey" | "berries" | "firewood" | "acorns" | "mushrooms";
  qty: number;
  price: number;
  kind: "own" | "short" | "cover" | "forced";
  filled: number;
};
type MagistrateRules = {
  heat_share: number;
  witness: number;
  cooling: number;
  inquiry: number;
  freeze: number;
  exile: number;
  fine: number;
  frozen_days: number;
  after_verdict: number;
};
type Market = {
  quote: Quote;
  book: Array<Lot>;
  causes: Array<Cause>;
};
type Neighbour = {
  character: Character;
  purse: number;
  wellbeing: number;
  repute: number;
  spare: Record<string, number>;
  feelings: Record<string, number>;
  regard: "hostile" | "wary" | "unsure" | "neutral" | "warm" | "devoted";
  notes: Array<Note>;
  said: string;
  expects: Claim | null;
  heard: Claim | null;
  witness: boolean;
  loan: Debt | null;
  plea: Plea | null;
  returns: number | null;
  top_rate: number;
  top_loan: number;
  warm_price: number;
  rumour_price: number;
  scoffs: Claim | null;
  conviction: "believes" | "sure" | null;
  shown: Record<string, "love" | "hate" | "plain">;
  parley: Array<Turn>;
  arrears: number;
  thinks_ill_of: Array<"oona" | "fenn" | "bram" | "pip" | "moss">;
  record: TipRecord;
  sighting: Sighting | null;
  learnt: Array<Learnt>;
  hushed: boolean;
  may_pitch: boolean;
};
type Note = {
  day: number;
  toward: string;
  reason: string;
  change: number;
};
type OpenLedger = {
  seed: number;
  tips: Array<Tip>;
  models: Record<string, Array<string>>;
  stand_ins: Record<string, number>;
  riddles: Record<string, Riddle>;
  answers: Array<Record<string, Answer>>;
  parleys: Array<Array<Answer_Retort_>>;
  tastes: Record<string, Record<string, "reason" | "greed" | "fear" | "crowd" | "flattery">>;
  usual: Record<string, Record<string, Score>>;
  quarrels: Array<Array<Answer_str_>>;
  signs: Array<SignRead>;
};
type Order = {
  side: "buy" | "sell";
  good: "honey" | "berries" | "firewood" | "acorns" | "mushrooms";
  qty: number;
  price: number;
};
type Parley = {
  move: "parley";
  to: "oona" | "fenn" | "bram" | "pip" | "moss";
  words: string;
  good: "honey" | "berries" | "firewood" | "acorns" | "mushrooms" | null;
  claim: "up" | "down" | null;
  against: "oona" | "fenn" | "bram" | "pip" | "moss" | null;
  appeal: "reason" | "greed" | "fear" | "crowd" | "flattery" | null;
  act: "claim" | "against" | "urges" | "for" | "asks sign" | "asks forecast" | "asks stock" | "asks news" | "asks price" | "asks source" | "asks opinion" | "asks why" | "asks taste" | "asks purse" | "asks mood" | "asks self" | "asks unknown" | "greets" | "farewell" | "thanks" | "apology" | "praise" | "insult" | "joke" | "chat" | "noise" | null;
  about: string | null;
};
type ParleyTurn = {
  move: number;
  to: string;
  words: string;
  words_translated: Record<string, string>;
  response: Retort;
  translations: Record<string, string>;
  failure: string;
  lets_go: Claim | Slur | null;
  plain: boolean;
};
type PastDay = {
  day: number;
  season: "spring" | "summer" | "autumn" | "winter";
  moves: Array<Trade | Lend | Whisper | Parley | Bribe | Ally | Spring | Finish>;
  voices: Record<string, Voice>;
  markets: Record<string, Market>;
  landed: Tale | null;
  events: Array<Happening>;
  ledger: Array<Happening>;
  gazette: Record<string, Gazette>;
  heat: number;
  fortune: number;
  reactions: Array<Reaction>;
  accounts: Accounts;
  parleys: Array<ParleyTurn>;
  tellings: Array<Telling>;
  quarrel: Quarrel | null;
};
type Plea = {
  kind: "loan" | "hush";
  amount: number;
  until: number;
};
type Point = {
  topic: string;
  good: "honey" | "berries" | "firewood" | "acorns" | "mushrooms" | null;
  direction: "up" | "down" | null;
  who: string;
  numbers: Array<number>;
  words: string;
};
type Preview = {
  forecast: Forecast;
  feelings: Record<string, number>;
  cost: number;
  margin: number;
  daily_fee: number;
  worst_loss: number;
  interest: number;
  exposure: number;
  true: boolean | null;
  believers: Record<string, "likely" | "maybe" | "unlikely">;
  floors: Record<string, number>;
};
type Problem = {
  key: string;
  facts: Record<string, string | number>;
  message: string;
};
type Pulse = {
  revision: string;
  decided: Record<string, boolean>;
  council: Standing;
  answering: Answering | null;
};
type Quarrel = {
  teller: string;
  witness: string;
  story: Claim;
  denial: Voice;
  rejoinder: Voice;
};
type Questions = {
  apt: Array<Suggestion>;
  headings: Record<string, Array<Suggestion>>;
};
type Quote = {
  before: number;
  price: number;
  volume: number;
};
type Reaction = {
  who: string;
  kind: "believes" | "reads" | "agrees" | "forgets" | "doubts" | "dropped";
  claim: Claim | Slur;
};
type Reading = {
  act: "claim" | "against" | "urges" | "for" | "asks sign" | "asks forecast" | "asks stock" | "asks news" | "asks price" | "asks source" | "asks opinion" | "asks why" | "asks taste" | "asks purse" | "asks mood" | "asks self" | "asks unknown" | "greets" | "farewell" | "thanks" | "apology" | "praise" | "insult" | "joke" | "chat" | "noise";
  claims: Array<Claim>;
  good: "honey" | "berries" | "firewood" | "acorns" | "mushrooms" | null;
  about: string;
  appeal: "reason" | "greed" | "fear" | "crowd" | "flattery";
};
type TipRecord = [number, number];
type Retort = {
  heard: Claim | Slur | null;
  appeal: "reason" | "greed" | "fear" | "crowd" | "flattery";
  taste: "love" | "hate" | "plain";
  stance: "believes" | "doubts" | "refuses";
  say: string;
  reading: Reading | null;
  strength: "refuses" | "doubts" | "wavers" | "believes" | "sure" | null;
  also: StoryVerdict | null;
  told: Array<Point>;
};
type Riddle = {
  model: string;
  clues: Array<string>;
  tells: Record<string, Score>;
};
type Score = {
  right: number;
  of: number;
};
type SeatHealth = {
  replies: Record<string, number>;
  seconds: number;
};
type Sighting = {
  day: number;
  good: "honey" | "berries" | "firewood" | "acorns" | "mushrooms";
  words: string;
};
type SignRead = {
  day: number;
  who: string;
  good: "honey" | "berries" | "firewood" | "acorns" | "mushrooms";
  words: string;
  translations: Record<string, string>;
  oblique: boolean;
  meaning: "up" | "down" | "calm";
  read: "up" | "down" | "calm" | null;
  model: string;
  stand_in: boolean;
  legend: Tale | null;
  lands: number | null;
  settled: boolean;
};
type Slur = {
  against: string;
};
type Span = {
  low: number;
  likely: number;
  high: number;
};
type Spring = {
  move: "spring";
  legend: string;
};
type Stake = {
  claim: Claim;
  units: number;
  price: number;
  witnesses: Array<string>;
};
type Standing = {
  name: string;
  stage: "closed" | "opening" | "ready" | "failed" | "absent";
  reads: "nothing" | "english" | "unknown";
  models: Array<Arrival>;
  notices: Array<string>;
  problem: string;
  outages: Array<string>;
};
type State = {
  id: string;
  started: string;
  difficulty: string;
  revision: string;
  days_played: number;
  desk: Desk;
  moves: Array<Trade | Lend | Whisper | Parley | Bribe | Ally | Spring | Finish>;
  pulse: Pulse;
  numbers: Record<string, number>;
  stock_words: Record<string, string>;
  legends: Array<Tale>;
  sandbox: boolean;
  forecast: Forecast | null;
  offers: Record<string, Trade | Lend | Whisper | Parley | Bribe | Ally | Spring | Finish>;
  hindrances: Record<string, Problem>;
  lesson: Advice | null;
  tips: Array<Tip>;
  parleys: Array<ParleyTurn>;
  unlettered: Array<string>;
  jottings: Record<string, Array<Jotting>>;
};
type Step = {
  kind: "read" | "sign" | "weigh" | "market" | "say";
  prompt: string;
  raw: string;
  status: "clean" | "repaired" | "dropped" | "failed";
  prompt_tokens: number;
  completion_tokens: number;
  earlier: Array<Record<string, string>>;
};
type Story = {
  good: "honey" | "berries" | "firewood" | "acorns" | "mushrooms";
  direction: "up" | "down";
  voices: Array<"oona" | "fenn" | "bram" | "pip" | "moss">;
  days_left: number;
  heeded: boolean;
};
type Suggestion = {
  move: Parley;
  translations: Record<string, string>;
};
type Summary = {
  id: string;
  started: string;
  difficulty: string;
  council: string;
  day: number;
  last_day: number;
  outcome: "won" | "lost" | "exiled" | null;
  fortune: number;
  seed: number | null;
  problem: string;
  played: number;
};
type Tale = {
  id: string;
  good: "honey" | "berries" | "firewood" | "acorns" | "mushrooms";
  direction: "up" | "down";
  title: Record<string, string>;
  tale: Record<string, string>;
};
type Telling = {
  day: number;
  who: string;
  kind: "retells" | "twists" | "scoffs" | "alters" | "sees" | "denies";
  source: string;
  heard: Utterance | null;
  claim: Claim;
  words: string;
  bought: number;
  price: number;
};
type Tip = {
  day: number;
  move: number;
  turns: Array<number>;
  to: string;
  paid: boolean;
  parley: boolean;
  label: Claim | Slur;
  claim: Claim | Slur;
  words: string;
  own_words: boolean;
  true: boolean | null;
  fate: "believes" | "agrees" | "forgets" | "doubts";
  believers: Record<string, number>;
  trail: Array<Telling>;
  earned: number;
  shared: boolean;
};
type Trade = {
  move: "buy" | "sell" | "short" | "cover";
  good: "honey" | "berries" | "firewood" | "acorns" | "mushrooms";
  qty: number;
  price: number;
};
type Turn = {
  words: string;
  response: Retort;
};
type Understood = {
  who: string;
  reading: Reading | null;
  heard: Claim | Slur | null;
  failure: string;
};
type Utterance = {
  id: string;
  day: number;
  kind: "whisper" | "rumour" | "pitch" | "answer" | "line" | "scoff" | "denial" | "rejoinder";
  speaker: string;
  hearers: Array<string>;
  words: string;
  meaning: Claim | Slur | null;
  source: string;
  move: number | null;
  label: Claim | Slur | null;
  stance: "believes" | "doubts" | "refuses" | null;
  appeal: "reason" | "greed" | "fear" | "crowd" | "flattery" | null;
  ousts: Array<string>;
};
type Voice = {
  say: string;
  translations: Record<string, string>;
  expects: Claim | null;
  stand_in: boolean;
  plain: boolean;
};
type Whisper = {
  move: "whisper";
  to: "oona" | "fenn" | "bram" | "pip" | "moss";
  good: "honey" | "berries" | "firewood" | "acorns" | "mushrooms";
  claim: "up" | "down";
  words: string;
};
type StoryVerdict = {
  source: string;
  claim: Claim;
  strength: "refuses" | "doubts" | "wavers" | "believes" | "sure";
};
type Verdict = {
  ruling: "nothing" | "inquiry" | "dismissed" | "fined" | "frozen" | "exiled";
  sentence: "nothing" | "inquiry" | "dismissed" | "fined" | "frozen" | "exiled";
  fine: number;
};
