export function isWorthAMessage(minutesLate: number): boolean {
  return minutesLate > 15;
}
