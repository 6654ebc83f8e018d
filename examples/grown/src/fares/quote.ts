import { bestDiscount } from "./discounts";

export type FareTable = Record<string, number>;

export function quoteFare(table: FareTable, kind: string, discounts: number[]): number {
  return Math.floor(table[kind] * (1 - bestDiscount(discounts)));
}
