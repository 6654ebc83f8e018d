import type { ReactElement } from "react";
import type { Loan } from "../api/loans";

export function LoanList({ loans }: { loans: Loan[] }): ReactElement {
  if (loans.length === 0) return <p>Nothing is on loan.</p>;
  return <ul>{loans.map((loan) => <li key={loan.id}>{loan.tool}</li>)}</ul>;
}
