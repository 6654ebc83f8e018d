export function refundFor(fare: number, bookingFee: number, weCancelled: boolean): number {
  return weCancelled ? fare : fare - bookingFee;
}
