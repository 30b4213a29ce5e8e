import type { AnyNode, BlockStatement, Program } from "acorn";
import { fullAncestor } from "acorn-walk";

/** Text to put around a stretch of the source. */
export interface Wrap {
  start: number;
  end: number;
  before: string;
  after: string;
}

/** The compiled function's parameter, whose `ended` the runner sets. */
export const runName = "__pillionRun";

// Waiting for ever cannot be caught, and runs no `finally`. Until then nothing is awaited, so microtasks keep their
// order. `typeof` lets a function work where its source is sent, as to a worker.
const check = `typeof ${runName}=="object"&&${runName}.ended&&await{then(){}}`;

/** Finds each place at which async code starts or resumes, and has it go no further once its run has ended. */
export function stopChecks(program: Program, awaitsAtTop: boolean): Wrap[] {
  const wraps: Wrap[] = [];
  const wrap = ({ start, end }: { start: number; end: number }, before: string, after = ""): void =>
    void wraps.push({ start, end, before, after });
  const checkFirst = ({ body, end }: BlockStatement): void => {
    const first = body.find((statement) => !("directive" in statement && statement.directive));
    if (first) wrap({ start: first.start, end }, `${check};`);
  };
  fullAncestor(program, (node, _, ancestors) => {
    const path = ancestors as AnyNode[];
    const scope = path.findLast(({ type }) => /Function|StaticBlock/.test(type));
    if (!(scope ? "async" in scope && scope.async : awaitsAtTop)) return;
    if (node.type === "AwaitExpression") {
      // A statement that began with a bracket could join the line before it.
      const leads = path.some(({ type, start }) => type === "ExpressionStatement" && start === node.start);
      wrap(node, `${leads ? "0," : ""}(v=>v)(`, `,${check})`);
    } else if (node.type === "TryStatement") {
      // A rejection resumes here, and not after its `await`.
      for (const block of [node.handler?.body, node.finalizer]) if (block) checkFirst(block);
    } else if (node.type === "ForOfStatement" && node.await) {
      wrap(node.body, `{${check};`, "}");
      // The labels stay on the loop, for `continue`.
      wrap(
        path[path.slice(0, -1).findLastIndex(({ type }) => type !== "LabeledStatement") + 1] ?? node,
        "{",
        `;${check}}`,
      );
    } else if (node === scope && "async" in node) {
      if (node.body.type === "BlockStatement") checkFirst(node.body);
      else wrap(node.body, `(${check},`, ")");
    }
  });
  // The walk gives inner nodes first. Of two wraps around the same text, the outer one must come first.
  return wraps.reverse();
}
