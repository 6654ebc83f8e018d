export function deckCapacity(laneMetres: number): number {
  return laneMetres - 12;
}

export function rebookOverflow<Booking>(bookings: Booking[], seats: number): Booking[] {
  return bookings.slice(seats);
}
