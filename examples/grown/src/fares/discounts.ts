export function bestDiscount(discounts: number[]): number {
  return Math.max(0, ...discounts);
}
