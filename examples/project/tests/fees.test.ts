import assert from "node:assert/strict";
import { test } from "node:test";
import { lateFee } from "../src/billing/fees";

test("caps the fee at the deposit", (): void => {
  assert.equal(lateFee(30, 100, 500), 500);
});
