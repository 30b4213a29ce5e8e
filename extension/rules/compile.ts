import { type Node, type Options, type Program, parse } from "acorn";
import { recursive, simple } from "acorn-walk";
import { messageOf, PillionError } from "../../api/contract/errors.ts";
import { runName, stopChecks, type Wrap } from "./stop-checks.ts";

const options: Options = {
  ecmaVersion: "latest",
  allowAwaitOutsideFunction: true,
  allowReturnOutsideFunction: true,
  allowHashBang: false,
};

const importName = "__pillionImport";
const last = "__pillionLast";

/**
 * Turns console-style code into the source of a function that runs it and gives `[value]`. The array keeps an async
 * function from awaiting the value. Parsing first keeps a syntax error from reaching the page as one of its own.
 * `importer` is the source of a function to call in place of `import()`.
 */
export function compile(code: string, importer?: string): string {
  const { source, program } = parseAsConsole(code);
  const wraps: Wrap[] = [];
  const enclose = (statement: Node, start: number, before: string, after: string): void => {
    const terminated = source[statement.end - 1] === ";";
    wraps.push({ start, end: statement.end - Number(terminated), before, after: terminated ? after : `${after};` });
  };
  let awaits = false;
  recursive(program, undefined, {
    Function() {},
    StaticBlock() {},
    AwaitExpression() {
      awaits = true;
    },
    ForOfStatement(node, state, visit) {
      awaits ||= node.await;
      for (const child of [node.left, node.right, node.body]) visit(child, state);
    },
    TryStatement(node, state, visit) {
      visit(node.block, state);
      if (node.handler) visit(node.handler.body, state);
      if (!node.finalizer) return;
      // What a `finally` block computes is not the statement's value.
      wraps.push({ start: node.finalizer.start + 1, end: node.finalizer.end, before: `let ${last};`, after: "" });
      visit(node.finalizer, state);
    },
    ExpressionStatement(node, state, visit) {
      enclose(node, node.start, `${last}=(0,`, ")");
      visit(node.expression, state);
    },
    ReturnStatement(node, state, visit) {
      enclose(node, node.start + "return".length, node.argument ? "[(" : "[(void 0", ")]");
      if (node.argument) visit(node.argument, state);
    },
  });
  const imports = importer && source.includes("import");
  if (imports)
    simple(program, {
      ImportExpression: ({ start }) =>
        wraps.push({ start, end: start + "import".length, before: "/*", after: `*/${importName}` }),
    });
  const checks = /await|async/.test(source) ? stopChecks(program, awaits) : [];
  // Around the same text, a loop's checks are outside the statement that keeps the value, and an await's are inside.
  const around = ({ before }: Wrap): boolean => before.startsWith("{");
  const body = applyWraps(source, [...checks.filter(around), ...wraps, ...checks.filter((each) => !around(each))]);
  const strict = program.body.some((node) => "directive" in node && node.directive === "use strict");
  const start = `${awaits ? "async " : ""}function(${runName}){${strict ? '"use strict";' : ""}let ${last};`;
  return `${start}${imports ? `const ${importName}=${importer};` : ""}${body}\n;return[${last}]}`;
}

/** Wraps nest. Of two around the same text, the earlier in the list is the outer. */
function applyWraps(source: string, wraps: Wrap[]): string {
  const open: Wrap[] = [];
  let result = "";
  let copied = 0;
  const insert = (at: number, text: string): void => {
    result += source.slice(copied, at) + text;
    copied = at;
  };
  const closeUpTo = (at: number): void => {
    for (let inner = open.at(-1); inner && inner.end <= at; inner = open.at(-1)) {
      insert(inner.end, inner.after);
      open.pop();
    }
  };
  for (const wrap of wraps.toSorted((a, b) => a.start - b.start || b.end - a.end)) {
    closeUpTo(wrap.start);
    insert(wrap.start, wrap.before);
    open.push(wrap);
  }
  closeUpTo(source.length);
  return result + source.slice(copied);
}

function parseAsConsole(code: string): { source: string; program: Program } {
  // As in DevTools, braces around everything are an object if they can be, and so is a lone function.
  if (/^\s*(\{|(async\s+)?function\s*\()/.test(code)) {
    const source = `(${code.trimEnd().replace(/;$/, "")}\n)`;
    try {
      // Parsed bare as well, so that code like `{a:1}) + (2` is not made valid by the brackets.
      parse(`[${source.slice(1, -1)}]`, options);
      return { source, program: parse(source, options) };
    } catch {}
  }
  try {
    return { source: code, program: parse(code, options) };
  } catch (error) {
    throw new PillionError(
      "script_error",
      `SyntaxError: ${messageOf(error)}`,
      "Nothing ran. Fix the code and send it again.",
    );
  }
}
