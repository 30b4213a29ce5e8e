import { limits } from "../../contract/limits.ts";
import { tokenIn } from "../../contract/pasted-token.ts";

/** Starts Swagger UI. Without `validatorUrl: null`, it would send the document's address to an online validator. */
export const startScript: string = String.raw`
const tokenIn = ${tokenIn};

// Swagger UI takes any token, and its own way to keep one leaves it on disk after the tab has closed.
const checkedToken = (system) => ({ statePlugins: { auth: { wrapActions: {
  authorize: (authorize) => async ({ token }) => {
    const value = tokenIn(token?.value ?? "");
    const problem = await fetch("/v1/captures?limit=1", { headers: { authorization: "Bearer " + encodeURI(value) } }).then(
      async (answer) => answer.status === 401 && (await answer.json()).error.message,
      () => "The bridge did not answer.",
    );
    system.errActions.clear({ source: "auth" });
    if (problem) {
      sessionStorage.removeItem("docs-token");
      system.authActions.showDefinitions(system.authSelectors.definitionsToAuthorize());
      const message = problem + " The popup shows the session's token, which changes when the bridge starts.";
      return void system.errActions.newAuthErr({ authId: "token", source: "auth", level: "error", message });
    }
    sessionStorage.setItem("docs-token", value);
    authorize({ token: { ...token, value } });
  },
  logout: (logout) => (names) => {
    sessionStorage.removeItem("docs-token");
    return logout(names);
  },
} } } });

// Swagger UI shows an answer only once it has ended, which a running capture's stream never does.
async function fetchWithEnd(url, request) {
  const answer = await fetch(url, request);
  if (!answer.headers.get("content-type")?.startsWith("text/event-stream")) return answer;
  const reader = answer.body.pipeThrough(new TextDecoderStream()).getReader();
  let [text, ending] = ["", ""];
  const timer = setTimeout(() => {
    ending = "\n: This page shows the first ${limits.docsStreamMs / 1_000} s. The stream goes on: follow it with curl -N.\n";
    reader.cancel();
  }, ${limits.docsStreamMs});
  for (let piece; !(piece = await reader.read()).done; ) text += piece.value;
  clearTimeout(timer);
  return new Response(text + ending, answer);
}

const ui = SwaggerUIBundle({
  url: "/openapi.json", dom_id: "#docs", validatorUrl: null, tryItOutEnabled: true, defaultModelsExpandDepth: -1,
  plugins: [checkedToken],
  requestInterceptor: (request) => Object.assign(request, { userFetch: fetchWithEnd }),
  onComplete() {
    const kept = sessionStorage.getItem("docs-token");
    if (kept) ui.preauthorizeApiKey("token", kept);
  },
});
`;
