// What the games' sockets send: a scene once, and then a view for each step. The sessions are in ../games/.

type PauseCause = "step-off" | "hidden" | "no-signal" | "by-hand";

interface BoardView {
  /** The way to the goal, while the ball has stalled. */
  way: string | null;
  /** The ramp that the ball is on or in front of. `lean` is a share of the needed one, and `further` asks for more. */
  ramp: { direction: string; lean: number; climbed: number; further: boolean } | null;
  /** How often the ball has got to the top of a ramp. */
  crossed: number;
  /** Null on a level that measures the player. */
  scoring: { score: number; collected: number[]; repetitions: number } | null;
  seconds: number;
  at: Point;
  next: Point;
  tilt: Point;
}

interface Ending {
  outcome: "won" | "fell" | "timeout" | "stopped";
  seconds: number;
  /** How the run was lost. */
  hint: "fast" | "close" | "overshot" | "ramp" | "stalled" | "time" | null;
  status?: Run["status"];
  unsaved?: string;
}

/** Of one session, beside the player's others. */
interface Scores {
  runs: number[];
  wins: number;
  other_sessions: number[];
  other_best_run: number | null;
}

interface BoardListeners extends GameListeners {
  ready(news: BoardView & { level: Level; stars: Point[] }): unknown;
  step(news: BoardView): unknown;
  paused(): unknown;
  ended(news: Ending): unknown;
}

interface NavigatorScene {
  field: { width: number; height: number; ship_radius: number; planet_radius: number; planets: Point[] };
  seconds: number;
}

interface NavigatorView {
  time: number;
  score: number;
  planets: string[];
  ships: { id: number; colour: string; shield: boolean; at: Point; heading: Point; path: Point[] }[];
  points: { at: Point; points: number }[];
  advice: string;
  mind: { goal: string; exploring: boolean; table: (number | null)[][]; losses: Point[]; alarms: number[] } | null;
}

interface PlaygroundScene {
  width: number;
  height: number;
  ticks: number;
  names: string[];
  me: number;
  played: number[];
}

interface ChildMind {
  index: number;
  goals: { text: string; met: number | null }[];
  mood: number;
  preferences: Record<string, Record<string, number>>;
}

interface PlaygroundView {
  tick: number;
  places: Point[];
  links: [number, number, string][];
  talk: { speaker: number; listener: number; subject: number; agreed: boolean }[];
  asks: { for: "activity"; number: number } | { for: "reply"; number: number; speaker: number; subject: number } | null;
  child: ChildMind | null;
  minds: ChildMind[] | null;
}

interface QuestScene {
  grid: string[];
  health: number;
}

interface Thing {
  id: number;
  kind: string;
  colour: string;
  about: string;
  at: Point | null;
  blocks: boolean;
  held: boolean;
  worn: boolean;
}

interface QuestView {
  over: boolean;
  outcome: string;
  turn: number;
  at: Point;
  health: number;
  strength: [damage: number, defence: number];
  things: Thing[];
  companion: { at: Point; reason: string } | null;
  plan: { goals: string[]; actions: string[]; log: string[] } | null;
}
