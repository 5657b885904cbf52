import { once } from "node:events";
import { writeFileSync } from "node:fs";

/** Starts the CPU profiler of a Node process, through its inspector. The function that it gives writes the profile. */
export async function startProfile(port, file) {
  const [{ webSocketDebuggerUrl }] = await (await fetch(`http://127.0.0.1:${port}/json`)).json();
  const socket = new WebSocket(webSocketDebuggerUrl);
  await once(socket, "open");
  async function call(method) {
    socket.send(JSON.stringify({ id: 1, method }));
    return JSON.parse((await once(socket, "message"))[0].data).result;
  }
  await call("Profiler.enable");
  await call("Profiler.start");
  return async () => {
    writeFileSync(file, JSON.stringify((await call("Profiler.stop")).profile));
    socket.close();
  };
}
