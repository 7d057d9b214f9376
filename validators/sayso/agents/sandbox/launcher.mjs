// Starts one sandbox through the library of `srt`. Its command line would exit 0 after a signal, and names no refusal.
// Node loads this file into the `srt` on the PATH, which is how that package is found behind any shim.
import { spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { appendFileSync, realpathSync } from "node:fs";
import { Socket } from "node:net";
import { constants } from "node:os";
import { createInterface } from "node:readline";
import { pathToFileURL } from "node:url";

const NOT_STARTED = 125;

// Sayso writes one request to this pipe, and keeps it open for as long as it lives.
const requests = createInterface({ input: new Socket({ fd: Number(process.env.SAYSO_LIFELINE), writable: false }) });
const orphaned = once(requests, "close").then(() => "orphaned");
const request = JSON.parse((await once(requests, "line"))[0]);

try {
  process.exit(await run());
} catch (error) {
  console.error(error.issues?.[0].message ?? error.message);
  process.exit(NOT_STARTED);
}

async function run() {
  const library = new URL("index.js", pathToFileURL(realpathSync(process.argv[1])));
  const { SandboxManager, SandboxRuntimeConfigSchema } = await import(library);
  process.chdir(request.top);

  const settings = SandboxRuntimeConfigSchema.parse(request.settings);
  if (request.boundKeys.length > 0) {
    narrowKeys(SandboxManager.getSentinelRegistry(), settings);
  }
  await SandboxManager.initialize(settings);
  const [shortcoming] = SandboxManager.checkDependencies().warnings;
  if (shortcoming) {
    throw new Error(shortcoming);
  }
  SandboxManager.getSandboxViolationStore().subscribe(noteLatest);

  for (const key of request.boundKeys) {
    process.env[key.variable] = key.value;
  }
  const wrapped = await SandboxManager.wrapWithSandbox(request.command, "bash", undefined, undefined, {
    commandId: "sayso", // it becomes the user name in every proxy variable
  });
  const sandbox = spawn("/bin/sh", ["-c", `exec ${wrapped}`], { env: request.environment, stdio: request.descriptors });
  const ended = once(sandbox, "exit");

  if ((await Promise.race([ended, orphaned])) === "orphaned") {
    sandbox.kill("SIGKILL");
    await ended;
    await SandboxManager.reset();
    spawnSync(request.tidyUp.program, request.tidyUp.arguments, { cwd: "/" });
  }
  const [code, signal] = await ended;
  return code ?? 128 + constants.signals[signal];
}

// `srt` replaces a placeholder on every port of its host, with or without TLS, and in bodies too.
function narrowKeys(registry, settings) {
  if (typeof registry.sentinelsForHost !== "function") {
    throw new Error("This version of srt cannot keep a key out of the body of a request.");
  }
  // A model repeats what it is sent, so a placeholder in a conversation would come back as the key.
  registry.sentinelsForHost = () => [];

  settings.network.filterRequest = async ({ url, headers }) => {
    const target = new URL(url);
    const sent = [...headers.values()].join("\n");
    for (const { sentinel, name } of registry.byName.values()) {
      const server = new URL(request.boundKeys.find((key) => key.variable === name).url);
      if (sent.includes(sentinel) && isSameHost(target, server) && target.origin !== server.origin) {
        return { action: "deny", reason: `the key is for ${server.origin}` };
      }
    }
    return { action: "allow" };
  };
}

function isSameHost(one, other) {
  return one.hostname.replace(/\.+$/, "") === other.hostname.replace(/\.+$/, "");
}

function noteLatest(violations) {
  if (violations.length > 0) {
    appendFileSync(request.refusalsFile, `${violations.at(-1).line}\n`);
  }
}
