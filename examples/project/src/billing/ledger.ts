export interface Row {
  loan: number;
  cents: number;
}

export function reversal(row: Row): Row {
  return { loan: row.loan, cents: -row.cents };
}
