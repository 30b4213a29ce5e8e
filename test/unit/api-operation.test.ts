import { expect, test } from "vitest";
import { operationsOf } from "../../api/contract/api-operation.ts";

const persisted = { persistedQuery: { version: 1, sha256Hash: "0123456789abcdef0123" } };
const post = (value) => operationsOf("http://a/api", { text: JSON.stringify(value), contentType: "text/plain" });

test.each([
  [{ query: "query Cart($id: ID = {a: 1}) { cart { id } }" }, ["Cart"]],
  [{ query: "query A { a } query B { b }", operationName: "B" }, ["B"]],
  [{ query: '# query No {\nfragment F on T { a(x: "}") { b } }\nmutation Pay { pay }', operationName: null }, ["Pay"]],
  [{ query: "{ viewer { id } }" }, ["viewer"]],
  [{ query: "query ($a: Int) @live { items }" }, ["items"]],
  [
    [{ query: "query A { a }" }, null, { query: "query B { b }" }],
    ["A", "B"],
  ],
  [{ operationName: "Feed", extensions: persisted }, ["Feed"]],
  [{ extensions: persisted }, ["persisted:0123456789abcdef"]],
  [{ doc_id: "42", variables: {} }, ["persisted:42"]],
  [
    [
      { jsonrpc: "2.0", method: "eth_call" },
      { jsonrpc: "2.0", method: "eth_chainId" },
    ],
    ["eth_call", "eth_chainId"],
  ],
  [{ query: "red shoes" }, []],
  [{ query: "query letters" }, []],
  [{ query: '{"match": 1}' }, []],
  [{ query: { match: {} }, extensions: null }, []],
  [{ method: "card", documentId: "7", operationName: "resize" }, []],
])("a body of %j calls %j", (body, names) => {
  expect(post(body)).toEqual(names);
});

test("an operation is also found in a query string, a form and a bare document", () => {
  const fields = (values) => String(new URLSearchParams(values));
  expect(operationsOf(`http://a/?${fields({ query: "query Cart { a }" })}`)).toEqual(["Cart"]);
  expect(operationsOf(`http://a/?${fields({ operationName: "Feed", extensions: JSON.stringify(persisted) })}`)).toEqual(
    ["Feed"],
  );
  const form = { text: fields({ query: "{ a }" }), contentType: "application/x-www-form-urlencoded" };
  expect(operationsOf("http://a/", form)).toEqual(["a"]);
  expect(operationsOf("http://a/", { text: "{ b }", contentType: "application/graphql" })).toEqual(["b"]);
  expect(operationsOf("http://a/search?query=shoes&extensions=png")).toEqual([]);
});
