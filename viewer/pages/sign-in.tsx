import type { VNode } from "preact";
import type { Failure } from "../../api/contract/errors.ts";
import { signInWithToken } from "../bridge/session.ts";
import { Form } from "../ui/controls.tsx";
import { Caveat } from "../ui/load.tsx";

export function SignInForm(): VNode {
  return (
    <Form submit="Sign in" does={({ token = "" }) => signInWithToken(token)}>
      <p>
        Open the viewer from pillion's popup in your browser's toolbar, or run <code>pillion view</code>. You can also
        paste the session token, which the popup and <code>pillion token</code> show.
      </p>
      <label>
        Session token
        <input name="token" type="password" autocomplete="off" required />
      </label>
    </Form>
  );
}

export function Welcome({ failure }: { failure: Failure | undefined }): VNode {
  return (
    <div class="page narrow">
      <h1>See why a page is broken</h1>
      <p>
        Pillion records what a tab in your own browser does, names the cause of a fault, and saves it all as one file
        that anyone can open. It also lets an agent work in the tabs that you share.
      </p>
      <section class="card">
        <h2>Sign in</h2>
        <Caveat>{failure?.message}</Caveat>
        <SignInForm />
      </section>
    </div>
  );
}
