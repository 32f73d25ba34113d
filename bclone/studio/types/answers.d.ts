// What the server answers, as far as the pages read it. The routes are in ../api/.

type Device = "board" | "keyboard" | "pointer" | "gamepad" | "tablet" | "files";
type Interval = [low: number, high: number];

/** A level as the editor holds it. */
interface LevelDraft {
  name: string;
  rows: string[];
  locked: string[];
  time_limit: number;
  rim: boolean;
  /** Only what the level states. The rest comes from the game in which it is played. */
  physics: Record<string, number>;
}

interface Level extends LevelDraft {
  id: string;
  cell: number;
  radius: number;
  built_in: boolean;
  version?: string;
  queued?: boolean;
  /** In a list, a damaged level has only this, its id and its name. */
  problem?: string;
}

/** What counts where a level states nothing: the values of the chosen clones' game, and else the usual ones. */
interface GamePhysics {
  game: Record<string, number>;
  usual: Record<string, number>;
}

interface RampDemands {
  ramps: { direction: string; hold: number; count: number }[];
  /** Whether every way to the goal leads over one. */
  needed: boolean;
  lean: number;
  speed: number;
}

interface KeptDraft {
  id: string;
  version: string;
  level: LevelDraft;
  of: string | null;
  seen: string | null;
  problem?: string;
}

interface Prediction {
  player: string;
  simulated: boolean;
  win_rate: number;
  win_interval: Interval;
  median_seconds: number;
  demand: Record<string, number>;
  warnings: string[];
  heat: { width: number; shades: string; layer?: HTMLCanvasElement };
  losses: { how: string; share: number; column: number; row: number }[];
  trouble?: { sentence: string; column: number; row: number; cells: Point[] } | null;
}

interface Audience extends Prediction {
  alone?: Prediction;
  members: { player: string; simulated: boolean; win_rate: number; median_seconds: number; shut_out: boolean }[];
  shut_out: string[];
  spread: Interval;
}

interface Suggestion extends Pick<LevelDraft, "rows" | "time_limit"> {
  sentence: string;
  cells: Point[];
  before: number;
  after: number;
  shut_out: number;
}

interface DesignOrder {
  clone: string | null;
  clones: string[];
  win_rate: number;
  series: number[];
  seconds: number | null;
  train: string | null;
  count: number;
}

interface Designs {
  order: DesignOrder;
  code: string;
  designs: { level: Level; preview: Prediction; shortfall: string | null }[];
}

interface Series {
  id: string;
  name: string;
  clones: string[];
  steps: {
    level: Level | null;
    /** A level that was picked from a catalogue has none, and its prediction has only the main figures. */
    target: number | null;
    preview: Prediction | null;
    shortfall?: string;
    edited?: boolean;
    /** The identity of a level that is gone. */
    missing?: string;
  }[];
}

interface Catalogue {
  id: string;
  /** Whom it was made for, in words and by their identities. */
  code: string;
  clones: string[];
  simulated: boolean;
  trait: string;
  /** The headings of the grid. */
  columns: string[];
  rows: string[];
  warnings: string[];
  entries: (Pick<Prediction, "win_rate" | "win_interval" | "median_seconds"> & {
    level: Level;
    column: number;
    row: number;
    kind: string;
  })[];
}

interface PlayerName {
  /** Whether the clone was fitted outside the studio. */
  brought?: boolean;
  id: string;
  code: string;
  simulated: boolean;
}

interface PlayerOverview extends PlayerName {
  affected_side: string;
  notes: string;
  visits: number;
  last_visit: string | null;
  days_since_visit: number | null;
  away: boolean;
  progress: string;
  changed: boolean;
  dropped: boolean;
  problems: string[];
}

/** In mm: left, right, forward and back, or only sideways and forward. */
type Scale = number[];

interface Conditions {
  date: string;
  device: Device;
  support: string;
  affected_side: string;
  centre_mm: Point | null;
  tilt_scale_mm: Scale | null;
}

interface Damage {
  visit: string;
  file: string;
  text: string;
}

interface Forecast {
  win_rate: number;
  low: number;
  high: number;
  seconds: number;
}

interface Tally {
  runs: number;
  wins: number;
  expected: number;
  by_chance: Interval;
}

interface PlayersClone {
  device: Device;
  fitted_on: string | null;
  fitted_runs: number;
  learnt_on: string | null;
  learnt_runs: number;
  unlike_runs: number;
}

interface Probes {
  /** Before each probe, and now. */
  doubts: number[];
  seconds: number;
  most_seconds: number;
  /** Why no more are needed. */
  reason: string | null;
}

interface Player extends PlayerOverview {
  tally: Tally | null;
  tallies: (Tally & { date: string | null; kind: "probe" | "training" })[];
  folder: string;
  history: (Conditions & { id: string; runs: number; imported: number; grade: string })[];
  damaged: Damage[];
  queue: (Level & { prediction: Forecast })[];
  compared: { level: string; prediction: Forecast; wins: number; runs: number; seconds: number; finding: string }[];
}

interface Run {
  id: string;
  status: "runs" | "practice" | "left-out";
  level: string | null;
  kind: "probe" | "training" | null;
  outcome: string;
  seconds: number | null;
  paused: boolean;
  stepped_off: boolean;
  /** The identity of its level, or of its entry in the queue. */
  level_id: string | null;
  problem: string | null;
}

interface Feet {
  apart_cm: number;
  from_back_cm: number;
  turned_out_degrees: number;
}

interface Target {
  reaction_seconds: number | null;
  speed_mm_s: number | null;
  first_reach_mm: number | null;
  furthest_reach_mm: number | null;
  directional_control_percent: number | null;
  held_mm: number | null;
  problem: string | null;
}

interface VisitAnswer extends Conditions {
  id: string;
  player: PlayerName & { cloned: boolean; language: string };
  notes: string;
  feet: Feet | null;
  last_feet: Feet | null;
  usual_feet: Feet;
  assessed: boolean;
  standing: Record<string, number>;
  stands: Record<string, Record<string, number>>;
  targets: Record<string, Target>;
  rest_mm: Point | null;
  /** What a game on the board would use now. */
  game: { tilt_scale_mm: Scale; scale_source: "chosen" | "reach" | "earlier reach" | "default" };
  reach_mm: Record<string, number>;
  suggested_scale_mm: Scale | null;
  runs: Run[];
  suggested: Level[];
  imported: number;
  damaged: Damage[];
  fitted: boolean;
  was_fitted: boolean;
  trained: boolean;
  session_waits: boolean;
  empty: boolean;
  open: boolean;
}

/** The way of a ball, in seconds and metres. */
interface BallPath {
  t: number[];
  points: Point[];
  outcome: string;
}

interface Prescribed {
  directions: string[];
  reach_percent: number;
  hold_seconds: number;
  repetitions: number;
  rest_every: number | null;
  rest_seconds: number | null;
}

/** What a session's aims mean for this player. */
interface Terms {
  text: string | null;
  remarks: string[];
  warnings: string[];
}

interface LeanPreview {
  level: Level;
  direction: string;
  ramps: number;
  asked_mm: number;
  hold_seconds: number;
  reach_mm: number;
  by_the_clone: boolean;
  t: number[];
  lean_mm: number[];
}

interface Aims {
  prescription?: Prescribed | null;
  centre_percent?: number;
  minutes: number;
  win_rate: number;
  train?: string | null;
  tilt_scale_mm?: Scale | null;
  difficulty?: number | null;
  held?: number | null;
  rest_every_minutes?: number | null;
}

interface Dose {
  runs: number;
  wins: number;
  minutes: number;
  idle_seconds: number;
  step_offs: number;
  interruptions: number;
  rests: number;
  /** As sentences. */
  deliveries: string[];
  weight: string[];
}

interface Training {
  plan: Partial<Aims> | null;
  dose: Dose | null;
  cloned: boolean;
  side_to_load: string;
  cannot_prescribe: string | null;
  reaches: Record<string, { mm: number; estimated: boolean }>;
  terms?: Terms;
  session?: string;
  effort?: number | null;
  aims?: Aims;
  seconds_left?: number;
  next?: {
    level: Level;
    difficulty: number;
    win_rate: number | null;
    rest: string | null;
    rest_seconds: number | null;
    eased: string | null;
    shortfall: string | null;
  };
  /** Of the present or just ended session, if it is prescribed. */
  repetitions: { done: number; prescribed: number } | null;
}

type Reply = string | number;

interface ImportQuestion {
  key: string;
  text: string;
  hint: string;
  answers: { label: string; reply: Reply }[];
  typed: boolean;
  lasting: boolean;
  reply: Reply | null;
  by: string | null;
}

interface Stand {
  seconds: number;
  mean_velocity_mm_s: number;
  ellipse_area_mm2: number;
  plate: string | number | null;
  task: string;
  points: Point[];
}

interface ImportedFile {
  id: string;
  source: string;
  stands: Stand[];
  notes: string[];
  settled: { question: string; answer: string; by: string }[];
}

interface UploadView extends Partial<ImportedFile> {
  questions: ImportQuestion[];
  held?: { player: string; visit: string; code: string; date: string };
  problem?: string;
}

interface GameClone {
  parameters: { name: string; value: number | string | boolean; unit: string; meaning: string }[];
  undetermined: string[];
  sentences: string[];
  warnings: string[];
  outdated: string | null;
}

interface Lobby {
  levels: string[];
  agents: string[];
  players: string[];
  runs: { id: string; level: string; outcome?: string; score?: number; result?: string }[];
  folder: string;
  clone: GameClone | null;
  problem: string | null;
}

interface Job {
  title: string;
  subject: string;
  state: "running" | "done" | "failed" | "cancelled";
  doing: string;
  done: number;
  // biome-ignore lint/suspicious/noExplicitAny: Each kind of job has a result of its own.
  result: any;
}

interface Answers {
  "waiting-sessions": { player: string; code: string; visit: string }[];
  "backup/last": { time: string | null };
  designed: Record<string, string>;
  catalogue: { traits: Record<string, string>; latest: Catalogue | null; problem?: string };
  clones: PlayerName[];
  drafts: KeptDraft[];
  levels: Level[];
  players: PlayerOverview[];
  status: { job: Job | null; unsaved: number };
  studio: {
    workspace: string;
    tablet: { link: string; picture: string } | null;
    protocol: { stand: number; lean: number; rest: number };
  };
}

/** What `get` gives. For any other path, the caller says what it expects. */
// biome-ignore lint/suspicious/noExplicitAny: As for JSON.parse.
type AnswerTo<Path> = Path extends keyof Answers ? Answers[Path] : any;
