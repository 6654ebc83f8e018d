export function tideWindow(highWater: number): [number, number] {
  return [highWater - 180, highWater + 180];
}
