// The contracts between the modules in ../static/.

type Point = [x: number, y: number];
type LevelHistory = import("../static/editing/history.js").History<LevelDraft>;
type Scene = import("../static/play/scene.js").Scene;
type Pen = CanvasRenderingContext2D;

/** What an element can be filled with. False, null and the like are left out. */
type Content = Node | string | number | false | null | undefined | readonly Content[];

/** The element for a selector such as "a.button" or "input:checked". */
type ElementOf<Selector> = Selector extends `${infer Tag}${"." | ":"}${string}`
  ? ElementOf<Tag>
  : Selector extends keyof HTMLElementTagNameMap
    ? HTMLElementTagNameMap[Selector]
    : HTMLElement;

/** What `h` sets. A name with a hyphen is an attribute, and the browser turns a field's numbers into text. */
type Properties<Element> = {
  [Name in keyof Element]?: Name extends "style" | "value" | "min" | "max" | "step"
    ? string | number
    : NonNullable<Element[Name]> extends (event: infer Heard) => unknown
      ? Name extends `on${string}`
        ? ((event: Heard & { target: Element }) => unknown) | null
        : Element[Name]
      : Element[Name];
} & { [attribute: `${string}-${string}`]: string | undefined };

/** The signal is aborted when the page is replaced. The groups are those of its route's pattern. */
type Page = (signal: AbortSignal, ...groups: string[]) => Content | Promise<Content>;

/** A visit, with its address. */
type Visit = VisitAnswer & { path: string };
type VisitStep = (visit: Visit, signal: AbortSignal, next: string) => Content | Promise<Content>;

/** What the editor asks about: the level as it is drawn now, and the chosen clones. */
type Question = () => { draft: LevelDraft; clones: string[] };

/** The symbol of a cell beside another. */
type Neighbour = (dx: number, dy: number) => string | undefined;

/** How the board looks. */
interface Theme {
  name: string;
  colours: Record<string, string>;
  ramp: { foot: string; top: string; outline: string };
  detail(pen: Pen, kind: string, x: number, y: number, neighbour: Neighbour): void;
  /** Draws in units of the ball's radius. */
  ball(pen: Pen): void;
  /** Whether the ball faces the way that it moves. */
  turns?: boolean;
}

/** The player's words in one language. */
type Word = keyof typeof import("../static/play/languages/en.js").default;
interface Words {
  (key: Word, values?: Record<string, string | number>): string;
  code: string;
  /** For words that name one of the eight directions. */
  towards(key: Word, direction: string): string;
}

/** One report of the board. */
type Sample = [seconds: number, kg: number[]];

/** One way to steer the board. */
type Input = (given: { stage: HTMLElement; changed(): void; signal: AbortSignal }) => {
  /** What to send. */
  read(): { tilt?: number[]; loads?: number[] };
  /** Why play must wait, if it must. */
  problem?(): string | null;
  /** Whether that is because the player has left the board. */
  steppedOff?(): boolean;
  /** Called as the countdown ends. */
  begin?(): unknown;
};

/** One for each `type` of message from a game's socket. */
interface GameListeners {
  ready(news: object): unknown;
  step(news: object): unknown;
  ended(news: object): unknown;
  refused(news: { why: string }): unknown;
  /** The socket closed before the game ended or was refused. */
  cutOff(code: number): unknown;
}

/** A game made of decisions. */
interface Game<Setting = unknown, View = unknown> {
  title: string;
  about: string;
  how: string;
  watching: string;
  links?(): Content;
  /** More for its page. */
  extra?(lobby: {
    level: HTMLSelectElement;
    start(opening: { level?: string; agent?: string }): Promise<void>;
    signal: AbortSignal;
  }): Promise<Content>;
  stage(
    scene: Setting,
    table: { send(turn: Turn): void; watching?: string; strict: boolean; level: string },
  ): Stage<View>;
}

/** A message, or a function that gives one when its turn has come. */
type Turn = object | (() => object);

interface Stage<View = unknown> {
  element: HTMLElement;
  show(view: View): void;
  /** With this the game runs by the clock: it gives each message, or null to wait. `send` works in a pause too. */
  turn?(speed: number): object | null;
}
