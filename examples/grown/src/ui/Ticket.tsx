export function Ticket({ code }: { code: string }): JSX.Element {
  return <output>{code}</output>;
}
