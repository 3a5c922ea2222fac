// The connection to the service: one stream of events, and calls of its methods.
import { sleep } from "./dom.js";
import { emit } from "./events.js";
import { ConnectionLost, NoAnswer, ServiceError } from "./failure.js";
import { state, update } from "./store.js";

/** @typedef {import("./store.js").Message} Message */
/** @typedef {{ resolve: (reply: Message) => void, reject: (failure: Error) => void }} PendingCall */

const HEARTBEAT_MS = 1000;
const MISSED_HEARTBEATS_MAX = 3;
const RETRY_MS = 500;
/** How long this tab's command waits for the tab to come back. */
const GRACE_S = 300;
const STOP_TIMEOUT_MS = 1500;

/** @type {Map<number, PendingCall>} */
const pendingCalls = new Map();
let session = "";
let lastId = 0;
let heartbeatId = 0;
let missedHeartbeats = 0;
let stream = new AbortController();
/** Aborted by a stop, and then replaced. */
let motionRequests = new AbortController();

/**
 * Sends an HTTP request with the token, and returns the response. Throws unless it succeeds.
 * @param {string} path
 * @param {RequestInit} options
 * @param {Record<string, string>} headers
 */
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
    const isTimeout = reason instanceof DOMException && reason.name === "TimeoutError";
    throw reason && !isTimeout ? reason : new NoAnswer();
  });
  if (!response.ok) throw new ServiceError(await response.json(), response.status);
  return response;
}

/**
 * Returns a reply's result, or throws its error.
 * @param {Message} reply
 */
function resultOf(reply) {
  if (reply.error) throw new ServiceError(reply);
  return reply.result;
}

/**
 * Calls a method in a request of its own, which needs no event stream. Returns its result, even one
 * that came as an event. Rejects with a ServiceError if the service refuses.
 * @param {string} method
 * @param {Message} params
 * @param {AbortSignal} [signal] Drops the call, as that of a `Latest` does.
 * @param {RequestCredentials} [credentials]
 * @returns {Promise<Message>}
 */
export async function callWithoutSession(method, params = {}, signal, credentials) {
  const body = JSON.stringify({ method, params });
  const response = await request("api/call", { method: "POST", body, signal, credentials });
  const lines = (await response.text().catch(() => ""))
    .split("\n")
    .filter(Boolean)
    .map((line) => JSON.parse(line));
  signal?.throwIfAborted();
  const reply = lines.pop();
  if (!reply || reply.event) throw new NoAnswer();
  return resultOf(reply) ?? lines.find((line) => line.event === "result")?.result;
}

/**
 * Calls a method in this tab's session, and returns its result. The tab owns what the call starts:
 * the service ends that if the tab stays away. Rejects if the service refuses, or the connection is
 * lost.
 * @param {string} method
 * @param {Message} params
 * @param {AbortSignal} [signal] Aborts the request that sends the call.
 * @returns {Promise<Message>}
 */
export async function callInSession(method, params = {}, signal) {
  if (!session) throw new NoAnswer();
  const id = ++lastId;
  /** @type {Promise<Message>} */
  const reply = new Promise((resolve, reject) => pendingCalls.set(id, { resolve, reject }));
  const body = JSON.stringify({ id, method, params });
  request("api/call", { method: "POST", body, signal }, { "Fourfold-Session": session }).catch(
    (failure) => pendingCalls.get(id)?.reject(failure),
  );
  try {
    return resultOf(await reply);
  } finally {
    pendingCalls.delete(id);
  }
}

/**
 * Returns a signal that the next stop aborts. Give it to every call that can move the robot, so
 * that a request which the browser is still holding back is dropped at a stop.
 */
export function abortOnStop() {
  return motionRequests.signal;
}

/**
 * Stops the robot, and drops the motion requests that have not been sent yet. A browser opens only
 * six connections to a host, for all its tabs, and streams and slow calls can take them all. But it
 * keeps requests without credentials on connections of their own, and only a stop is sent that way.
 * The second try has credentials, for a proxy that demands them.
 * @returns {Promise<Message | null>} The result, or null if the service was not reached.
 */
export async function sendStop() {
  motionRequests.abort(new ServiceError({ error: { message: "stopped" } }));
  motionRequests = new AbortController();
  for (const credentials of /** @type {const} */ (["omit", "same-origin", "omit"])) {
    const timeout = AbortSignal.timeout(STOP_TIMEOUT_MS);
    const result = await callWithoutSession("stop", {}, timeout, credentials).catch(() => null);
    if (result) return result;
  }
  return null;
}

/** @param {Message} snapshot */
function takeSnapshot({
  status,
  command,
  prompt,
  series,
  ended,
  attempt,
  result,
  step_age_ms: age,
}) {
  const stepBeganMs = performance.now() - age;
  const connection = { isConnected: true, lostWhy: null, token: /** @type {const} */ ("") };
  update({ status, command, prompt, series, ended, attempt, result, stepBeganMs, ...connection });
}

// A snapshot is taken in at once. Through its promise, it would come after newer ones.
function askForSnapshot() {
  callInSession("snapshot").catch(() => {});
  heartbeatId = lastId;
}

async function subscribe() {
  await callInSession("subscribe", { motion: true, snapshots: true, grace: GRACE_S });
  askForSnapshot();
  emit({ ...(await callInSession("pose")), event: "motion", ms: 0 });
}

/**
 * Handles one message of the event stream: the greeting, an event, or the reply to a call.
 * @param {Message} message
 */
function receive(message) {
  missedHeartbeats = 0;
  if (message.event === "hello") {
    const ownStream = stream;
    session = message.session;
    subscribe().catch(() => ownStream.abort());
  } else if (message.event === "snapshot") {
    takeSnapshot(message);
  } else if (message.event) {
    emit(message);
  } else {
    if (message.id === heartbeatId && message.result) takeSnapshot(message.result);
    pendingCalls.get(message.id)?.resolve(message);
  }
}

// Reads server-sent events until the stream ends. EventSource would do that, but cannot send the
// token.
async function readEventStream() {
  const response = await request("api/events", { signal: stream.signal });
  const reader = response.body?.pipeThrough(new TextDecoderStream()).getReader();
  let rest = "";
  for (let part; (part = await reader?.read())?.value;) {
    const events = (rest + part.value).split("\n\n");
    rest = events.pop() ?? "";
    for (const event of events) receive(JSON.parse(event.slice("data: ".length)));
  }
}

/**
 * Remembers a token, which the next try to connect uses.
 * @param {string} text The token, or an address that has it.
 */
export function useToken(text) {
  localStorage.setItem("token", text.replace(/^.*token=/s, "").trim());
  if (!state.token) return;
  update({ token: "checking" });
  stream.abort();
}

// Asks for the snapshot, to see that the connection is alive. A hidden tab gives up its stream
// instead, unless it awaits a reply: a browser allows few connections, and other tabs need some.
function sendHeartbeat() {
  if (++missedHeartbeats > MISSED_HEARTBEATS_MAX || (document.hidden && !pendingCalls.size))
    stream.abort();
  else if (state.isConnected) askForSnapshot();
}

/** @param {unknown} failure Why the stream has ended, if that is known. */
function noteLoss(failure) {
  const refusal = failure instanceof ServiceError ? failure : null;
  session = "";
  for (const pending of pendingCalls.values()) pending.reject(new ConnectionLost());
  if (refusal?.status === 401)
    update({
      isConnected: false,
      lostWhy: null,
      token: localStorage.getItem("token") ? "wrong" : "needed",
    });
  else if (state.token !== "checking" || !stream.signal.aborted)
    update({ isConnected: false, lostWhy: refusal?.message ?? "", token: "" });
}

/** Opens the event stream, and opens it again whenever it ends. The promise never resolves. */
export async function stayConnected() {
  setInterval(sendHeartbeat, HEARTBEAT_MS);
  for (; ; await sleep(RETRY_MS)) {
    if (document.hidden) continue;
    stream = new AbortController();
    missedHeartbeats = 0;
    noteLoss(await readEventStream().catch((thrown) => thrown));
    stream.abort();
  }
}
