export interface Booking {
  crossing: number;
  passengers: number;
}
