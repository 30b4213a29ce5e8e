import { render, type VNode } from "preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { type Failure, toFailure } from "../api/contract/errors.ts";
import { signInWithCode, token } from "./bridge/session.ts";
import { ActivityPage } from "./pages/activity.tsx";
import { CapturePage } from "./pages/capture.tsx";
import { CapturesPage } from "./pages/captures.tsx";
import { ComparePage } from "./pages/compare.tsx";
import { PatchesPage } from "./pages/patches.tsx";
import { SignInForm, Welcome } from "./pages/sign-in.tsx";
import { TabPage, TabsPage } from "./pages/tabs.tsx";
import { Dialog } from "./ui/controls.tsx";
import { Empty, Loading } from "./ui/load.tsx";
import { linkTo, place, setQuery } from "./ui/place.ts";
import { useStore } from "./ui/store.ts";

const sections = ["Tabs", "Captures", "Compare", "Patches", "Activity"];

function pageAt(section: string, id: string | undefined): VNode {
  if (section === "tabs") return id ? <TabPage tab={id} /> : <TabsPage />;
  if (section === "captures") return id ? <CapturePage key={id} capture={id} /> : <CapturesPage />;
  if (section === "compare") return <ComparePage />;
  if (section === "patches") return <PatchesPage />;
  if (section === "activity") return <ActivityPage />;
  return <Empty title="There is no such page" />;
}

function App(): VNode {
  const {
    path: [section = "tabs", id],
    query: { code },
  } = useStore(place);
  const isSignedIn = !!useStore(token);
  const [failure, setFailure] = useState<Failure>();
  // Once a page is shown it stays, under the request to sign in again, with all that was typed in it.
  const hasPage = useRef(false);
  hasPage.current ||= isSignedIn && !code;

  useLayoutEffect(() => {
    if (!code) return;
    void signInWithCode(code)
      .catch((error) => setFailure(toFailure(error)))
      .then(() => setQuery({ code: "" }));
  }, [code]);

  return (
    <>
      <header class="top">
        <span class="brand">pillion</span>
        <nav aria-label="Sections">
          {hasPage.current &&
            sections.map((name) => (
              <a
                key={name}
                href={linkTo([name.toLowerCase()])}
                aria-current={name.toLowerCase() === section ? "page" : undefined}
              >
                {name}
              </a>
            ))}
        </nav>
        <a href="/docs">API</a>
      </header>
      <main>
        {hasPage.current ? pageAt(section, id) : code ? <Loading what="the viewer" /> : <Welcome failure={failure} />}
      </main>
      {hasPage.current && !isSignedIn && (
        <Dialog title="Sign in again">
          <p>The bridge has been restarted, which ended your sign-in. Paste the token to go on where you were.</p>
          <SignInForm />
        </Dialog>
      )}
    </>
  );
}

render(<App />, document.querySelector(".root") as Element);
