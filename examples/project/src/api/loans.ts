export interface Loan {
  id: number;
  tool: string;
  due: string;
}

export function overdue(loans: Loan[], today: string): Loan[] {
  return loans.filter((loan) => loan.due < today);
}
