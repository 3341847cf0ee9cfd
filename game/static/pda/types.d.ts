import type { Plan } from "../collectibles/plan.js";
import type { Field } from "../world/field-map.js";

export interface Fix {
  latitude: number;
  longitude: number;
  accuracy: number;
}

export interface Marker {
  id: string;
  kind: "artifact" | "npc";
  name: string;
  state: string;
  latitude: number;
  longitude: number;
  radiusMeters: number;
  color: string;
  tooltip: string;
  level?: number;
  hitPoints?: number;
  maxHitPoints?: number;
  playedByActor?: boolean;
}

export interface BagSlot {
  id: string;
  slot: number;
  name: string;
  rarity: string;
  value: number;
  picture: string | null;
}

export interface Quest {
  id: string;
  title: string;
  description: string;
  status: "available" | "active" | "completed";
  message: string;
  objectives: { kind: "collect" | "kill"; name: string; count: number; progress: number }[];
  repeatable: boolean;
  rewardXp: number;
  rewardItem: string | null;
  rewardWaiting: boolean;
}

export interface Door {
  number: number;
  name: string;
  entry: "open" | "code" | "circle";
  circle: { latitude: number; longitude: number; radiusMeters: number } | null;
}

export interface Lying {
  id: number;
  item: number;
  name: string;
  x: number;
  y: number;
  rarity: string;
  picture: string | null;
}

export interface Room {
  number: number;
  name: string;
  plan: Plan;
  collectibles: Lying[];
}

export interface Game {
  name: string;
  practice: boolean;
  paused: boolean;
  holdSeconds: number;
  pickupRadiusMeters: number;
  detectionRadiusMeters: number;
  inventorySlots: number;
  attackCooldownSeconds: number;
  map: Field;
  rooms: Door[];
  emissionAt: string | null;
}

export interface State {
  game: Game | null;
  player: { id: string; name: string; xp: number } | null;
  inventory: BagSlot[];
  quests: Quest[];
  markers: Map<string, Marker>;
  messages: { id: number; text: string }[];
  signal: number;
  room: Room | null;
  link: "connecting" | "live" | "polling" | "offline";
  gps: "searching" | "on" | "practice" | "denied" | "unavailable";
  fix: Fix | null;
  /** When the server was last heard, by this phone's clock. */
  heardAt: number | null;
  night: boolean;
  sound: boolean;
  vibration: boolean;
}

export type Answer =
  { ok: true; body: any } | { ok: false; code: string; message: string; fields?: Record<string, string[]> };
