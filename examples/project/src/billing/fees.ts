export function lateFee(daysLate: number, centsPerDay: number, deposit: number): number {
  return Math.min(Math.max(daysLate, 0) * centsPerDay, deposit);
}
