import type { Field } from "../world/field-map.js";
import type { GmMessage } from "../world/gm-messages.js";

export interface InboxMessage extends GmMessage {
  read: boolean;
  /** Sent before the player first opened their PDA. */
  early: boolean;
  /** The player's own answers. */
  replies?: string[];
}

export interface Fix {
  latitude: number;
  longitude: number;
  accuracy: number;
}

export interface Marker {
  id: string;
  kind: string;
  name: string;
  state: string;
  latitude: number;
  longitude: number;
  radiusMeters: number;
  color: string;
  tooltip: string;
  /** Names this version of it in a cursor. */
  tag: string;
  /** Only of a circle. */
  cell?: string;
  /** What a system adds. */
  [field: string]: any;
}

export interface View {
  /** Where circles are kept true. Null: everywhere. */
  cells: string[] | null;
  /** Whether that covers what the map shows. */
  complete: boolean;
  audience: string;
}

export interface Box {
  south: number;
  west: number;
  north: number;
  east: number;
}

export interface Gear {
  /** Percent, by the type of anomaly. */
  protects?: Record<string, number>;
  detectorMeters?: number;
  showsAnomaliesMeters?: number;
}

export interface BagSlot extends Gear {
  id: string;
  slot: number;
  name: string;
  rarity: string;
  value: number;
  found: boolean;
  resistPercent: number;
  heals: number;
  treatsWounds: boolean;
  picture: string | null;
}

export interface Objective {
  kind: string;
  name: string;
  count: number;
  progress: number;
  seconds?: number;
  locked?: boolean;
  latitude?: number;
  longitude?: number;
}

export interface Quest {
  id: string;
  title: string;
  description: string;
  status: "available" | "active" | "completed";
  message: string;
  objectives: Objective[];
  repeatable: boolean;
  rewardXp: number;
  rewardMoney?: number;
  rewardPoints?: number;
  rewardItem: string | null;
  rewardWaiting: boolean;
  completions?: number;
  ordered?: boolean;
  assigned?: boolean;
  shared?: boolean;
  closesAt?: string;
  placesLeft?: number;
}

export interface PlannedEmission {
  id: string;
  at: string;
  warningSeconds: number;
  deadly: boolean;
}

export interface ComingEmission {
  at: string;
  deadly: boolean;
  /** False if it is only known from the stored plan. */
  isConfirmed: boolean;
}

export interface Game {
  name: string;
  practice: boolean;
  paused: boolean;
  ended: boolean;
  emergencyPhone: string;
  startsAt?: string | null;
  restoredFrom?: string;
  resetAt?: string | null;
  emergency?: import("../world/cease-fire.js").Emergency | null;
  plannedEmissions?: PlannedEmission[];
  holdSeconds: number;
  pickupRadiusMeters: number;
  detectionRadiusMeters: number;
  inventorySlots: number;
  attackCooldownSeconds: number;
  map: Field;
  /** What a system adds. */
  [field: string]: any;
}

export interface Loot {
  looter: string;
  victim: string;
  items: string[];
  money: number;
}

export interface Death {
  cause: string;
  livesLeft: number | null;
  returnsAt: string | null;
  atBase: string | null;
  bases: {
    key: string;
    name: string;
    latitude: number;
    longitude: number;
    waitSeconds: number;
    waveSeconds?: number;
  }[];
  loot: Loot | null;
}

export interface Wounds {
  /** One that the PDA has worked out has no code. */
  wound?: { code?: string; diesAt: string } | null;
  /** The number of the latest wound. */
  wounds?: number;
  treatments?: number;
  lastBase?: { key: string; uses: number; leavesNone: boolean } | null;
}

export interface State {
  isEarly?: boolean;
  /** What the PDA has worked out with no signal. `isNews` if the server has not said the same of death. */
  foreseen?: ({ dose: number; deaths: number; death: Death | null; isNews: boolean } & Wounds) | null;
  /** Why the server left parts of the trail out. */
  trailSkipped?: string[];
  isSelfTestPassed?: boolean;
  /** While its warning runs. */
  comingEmission?: ComingEmission | null;
  game: Game | null;
  player:
    | (Wounds & {
        id: string;
        name: string;
        xp: number;
        money: number;
        dose: number;
        alive: boolean;
        deaths: number;
        lootCode: string | null;
        death: Death | null;
        skippedCodes?: number;
        medic?: boolean;
        woundedTeammates?: { id: string; name: string; diesAt: string; treatable: boolean }[];
        signedOut?: boolean;
        /** While "Are you OK?" waits for an answer. */
        askedAt?: string;
        spared?: { at: string; answer: boolean | null };
        team?: { id: string; name: string; color: string } | null;
      })
    | null;
  inventory: BagSlot[];
  quests: Quest[];
  markers: Map<string, Marker>;
  gameTag: string | null;
  view: View | null;
  /** Circles by the "latitude,longitude" of a block's middle. */
  counts: Record<string, number>;
  /** The last few, as the server sends them. */
  messages: GmMessage[];
  /** All of them, newest first. */
  inbox: InboxMessage[];
  /** What the server has not judged yet, oldest first. */
  outbox: Entry[];
  /** A line for each of the outbox's other queues in which something waits. */
  queued: string[];
  /** Of the entries that had to wait, newest first. */
  outcomes: Outcome[];
  signal: number;
  link: "connecting" | "live" | "polling" | "offline";
  gps: "searching" | "on" | "lost" | "practice" | "denied" | "unavailable";
  fix: Fix | null;
  /** When the server was last heard, by this phone's clock. */
  heardAt: number | null;
  unfinished?: import("./screen/leave-warning.js").Unfinished | null;
  /** Null where the browser does not tell. */
  battery: { percent: number; charging: boolean } | null;
  isPocketed: boolean;
  night: boolean;
  sound: boolean;
  vibration: boolean;
  /** What a system adds. */
  [field: string]: any;
}

export type Answer =
  | { ok: true; body: any }
  | {
      ok: false;
      code: string;
      message: string;
      fields?: Record<string, string[]>;
      waits?: boolean;
      status?: number;
      retryAfter?: number;
    };

export interface Entry {
  kind: string;
  route: string;
  body: any;
  label: string;
  id?: string;
  /** Its Idempotency-Key. */
  key: string;
  /** Its place in the queue. */
  number: number;
  stamp: import("./clock/steady-clock.js").Stamp;
  /** It was not judged at once. */
  isLate: boolean;
  /** Why the server put it off. */
  reason?: string;
  /** How often the server has failed on it. */
  faults?: number;
}

export interface Outcome {
  key: string;
  label: string;
  ok: boolean;
  text: string;
}
