import type { Arguments, JsonOperation, OperationName, Output } from "../contract/operations.ts";

/** The short text of each of these operations. Downloads and streams have none. */
export type Writers<Names extends OperationName> = {
  [Name in Names & JsonOperation]: (output: Output<Name>, input: Arguments<Name>) => string;
};
