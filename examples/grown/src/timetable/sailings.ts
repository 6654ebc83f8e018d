import { tideWindow } from "./tides";

export function buildSailings(departures: number[], highWater: number): number[] {
  const [opens, closes] = tideWindow(highWater);
  return departures.filter((minute) => opens <= minute && minute <= closes);
}
