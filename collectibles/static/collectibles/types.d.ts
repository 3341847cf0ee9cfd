import type { Plan } from "./plan.js";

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

declare module "../pda/types" {
  interface Game {
    rooms: Door[];
  }
  interface State {
    room?: Room | null;
  }
}
