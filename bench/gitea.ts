import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { chownSync, writeFileSync } from "node:fs";
import { createServer } from "node:net";
import { delimiter, dirname, join } from "node:path";
import { isProgram } from "../api/launch/find-browser.ts";
import { atEnd, scratch, until } from "../test/harness/scratch.ts";

const { PATH = "", GITEA } = process.env;
const nobody = 65534;

export const account = { username: "ada", password: "orchard-lantern-42" };
export const findGitea = () =>
  GITEA ??
  PATH.split(delimiter)
    .map((folder) => join(folder, "gitea"))
    .find(isProgram);

async function freePort() {
  const server = createServer().listen(0, "127.0.0.1");
  await once(server, "listening");
  const { port } = server.address();
  await once(server.close(), "close");
  return port;
}

/** An offline Gitea on loopback, with the repository ada/shop and Gitea's default labels. `api` calls its own API. */
export async function startGitea(program) {
  const [home, port] = [scratch(), await freePort()];
  // Gitea refuses to run as root.
  const user = process.getuid?.() === 0 ? { uid: nobody, gid: nobody } : {};
  const config = join(home, "app.ini");
  writeFileSync(
    config,
    `[server]\nHTTP_ADDR = 127.0.0.1\nHTTP_PORT = ${port}\nROOT_URL = http://127.0.0.1:${port}/\nDISABLE_SSH = true
OFFLINE_MODE = true\n[database]\nDB_TYPE = sqlite3\n[security]\nINSTALL_LOCK = true\n[cron.update_checker]\nENABLED = false\n`,
  );
  if (user.uid) for (const path of [home, config]) chownSync(path, nobody, nobody);
  const env = { PATH: dirname(program) + delimiter + PATH, HOME: home, USER: "gitea", GITEA_WORK_DIR: home };
  const options = { ...user, env, cwd: home };
  const { username, password } = account;
  const newUser = `admin user create --username ${username} --password ${password} --email ada@example.com`;
  for (const command of ["migrate", `${newUser} --must-change-password=false`])
    execFileSync(program, ["--config", config, ...command.split(" ")], options);
  const server = spawn(program, ["--config", config, "web"], { ...options, stdio: "ignore" });
  atEnd(() => server.kill("SIGKILL") && once(server, "exit"));

  const url = `http://127.0.0.1:${port}`;
  const headers = { authorization: `Basic ${btoa(`${username}:${password}`)}`, "content-type": "application/json" };
  async function api(path, body = undefined) {
    const response = await fetch(`${url}/api/v1${path}`, {
      method: body ? "POST" : "GET",
      headers,
      body: JSON.stringify(body),
    });
    if (!response.ok) throw new Error(`Gitea gave ${response.status} for ${path}: ${await response.text()}`);
    return response.json();
  }
  await until(() => api("/version").catch(() => false), "Gitea to start");
  await api("/user/repos", { name: "shop", auto_init: true, readme: "Default", issue_labels: "Default" });
  return { url, api };
}
