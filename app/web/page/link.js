// The connection to the service: one stream of events, and calls.
import { pause, reasonOf } from "./dom.js";

/** @typedef {Record<string, any>} Message As docs/reference/socket.md describes them. */
/** @typedef {{ resolve: (reply: Message) => void, reject: (failure: Error) => void }} Waiter */

const BEAT_MS = 1000;
const SILENT_BEATS_MAX = 3;
const RETRY_MS = 1000;
const STOP_PATIENCE_MS = 1500;

/** @type {Map<string, ((event: Message) => void)[]>} */
const listeners = new Map();
/** @type {Map<number, Waiter>} */
const waiters = new Map();
let session = "";
let lastId = 0;
let beatId = 0;
let silentBeats = 0;
let stream = new AbortController();
let unsent = new AbortController();

export class Failure extends Error {
  /** @param {Message} reply It may have a result too. @param {number} status Of HTTP. */
  constructor(reply, status = 200) {
    super(reply.error.message);
    this.result = reply.result;
    this.status = status;
  }
}

/** Besides the service's events there are `connected`, `lost` and `locked`.
 * @param {string} name @param {(event: Message) => void} listener */
export function on(name, listener) {
  listeners.set(name, [...(listeners.get(name) ?? []), listener]);
}

/** @param {Message} event */
export function announce(event) {
  for (const listener of listeners.get(event.event) ?? []) listener(event);
}

/** @param {string} path @param {RequestInit} options @param {Record<string, string>} headers */
async function request(path, options, headers = {}) {
  const token = localStorage.getItem("token");
  const response = await fetch(path, {
    ...options,
    headers: {
      "Content-Type": "application/json",
      ...(token ? { Authorization: `Bearer ${encodeURIComponent(token)}` } : {}),
      ...headers,
    },
  }).catch(() => {
    const reason = options.signal?.reason;
    throw reason instanceof Failure ? reason : new Error("the service does not answer");
  });
  if (!response.ok) throw new Failure(await response.json(), response.status);
  return response;
}

/** @param {Message} reply */
function resultOf(reply) {
  if (reply.error) throw new Failure(reply);
  return reply.result;
}

/**
 * A call of its own, which needs no stream. A result that came as an event counts as its result.
 * @param {string} method @param {Message} params @param {AbortSignal} [signal]
 * @param {RequestCredentials} [credentials]
 * @returns {Promise<Message>}
 */
export async function ask(method, params = {}, signal, credentials) {
  const body = JSON.stringify({ method, params });
  const response = await request("api/call", { method: "POST", body, signal, credentials });
  const lines = (await response.text())
    .split("\n")
    .filter(Boolean)
    .map((line) => JSON.parse(line));
  const reply = lines.pop();
  if (!reply || reply.event) throw new Error("the service did not finish its answer");
  return resultOf(reply) ?? lines.find((line) => line.event === "result")?.result;
}

/**
 * A call by this tab, which owns what it starts: the service ends that if the tab goes.
 * @param {string} method @param {Message} params @param {AbortSignal} [signal] Ends its sending.
 * @returns {Promise<Message>}
 */
export async function call(method, params = {}, signal) {
  if (!session) throw new Error("there is no connection to the service");
  const id = ++lastId;
  /** @type {Promise<Message>} */
  const reply = new Promise((resolve, reject) => waiters.set(id, { resolve, reject }));
  const body = JSON.stringify({ id, method, params });
  request("api/call", { method: "POST", body, signal }, { "Fourfold-Session": session }).catch(
    (failure) => waiters.get(id)?.reject(failure),
  );
  try {
    return resultOf(await reply);
  } finally {
    waiters.delete(id);
  }
}

/** For a call that can move the robot: if the browser still holds it back at a stop, it is dropped. */
export function untilStop() {
  return unsent.signal;
}

/**
 * A browser opens only six connections to a host, for all its tabs, and streams and slow calls can
 * take them all. But it keeps requests without credentials on connections of their own, and only a
 * stop is sent that way. The second try has credentials, for a proxy that demands them.
 * @returns {Promise<Message | null>} The result, or null if the service was not reached.
 */
export async function sendStop() {
  unsent.abort(new Failure({ error: { message: "stopped" } }));
  unsent = new AbortController();
  for (const credentials of /** @type {const} */ (["omit", "same-origin", "omit"])) {
    const patience = AbortSignal.timeout(STOP_PATIENCE_MS);
    const result = await ask("stop", {}, patience, credentials).catch(() => null);
    if (result) return result;
  }
  return null;
}

/** @param {Message} message */
function take(message) {
  silentBeats = 0;
  if (message.event === "hello") {
    session = message.session;
    call("subscribe", { motion: true }).then(() => announce({ event: "connected" }), reconnect);
  } else if (message.event) {
    announce(message);
  } else {
    // Here, since a promise would hand it over after the newer events that came with it.
    if (message.id === beatId && message.result) announce({ ...message.result, event: "beat" });
    waiters.get(message.id)?.resolve(message);
  }
}

// Not EventSource, which cannot send the token.
async function listen() {
  const response = await request("api/events", { signal: stream.signal });
  const reader = response.body?.pipeThrough(new TextDecoderStream()).getReader();
  let rest = "";
  for (let part; (part = await reader?.read())?.value;) {
    const events = (rest + part.value).split("\n\n");
    rest = events.pop() ?? "";
    for (const event of events) take(JSON.parse(event.slice("data: ".length)));
  }
}

export function reconnect() {
  stream.abort();
}

// A browser allows a few connections to a host, and other tabs need some. So a hidden tab gives up
// its stream unless it is waiting for something.
function beat() {
  if (++silentBeats > SILENT_BEATS_MAX || (document.hidden && !waiters.size)) {
    reconnect();
  } else if (session) {
    call("status").catch(() => {});
    beatId = lastId;
  }
}

export async function stayConnected() {
  setInterval(beat, BEAT_MS);
  for (; ; await pause(RETRY_MS)) {
    if (document.hidden) continue;
    stream = new AbortController();
    silentBeats = 0;
    const failure = await listen().catch((thrown) => thrown);
    reconnect();
    session = "";
    for (const waiter of waiters.values()) waiter.reject(new Error("the connection was lost"));
    if (failure instanceof Failure && failure.status === 401) announce({ event: "locked" });
    else announce({ event: "lost", why: failure instanceof Failure ? reasonOf(failure) : "" });
  }
}
