// What the robot is doing, as the header and the banners show it, and the way to give it commands.
import { attempt, byId, field, setText, tell, whenUsed } from "./dom.js";
import { announce, call, on, reconnect, sendStop, untilStop } from "./link.js";

/** @typedef {import("./link.js").Message} Message */

export const robot = {
  /** @type {Message} */
  status: {},
  isConnected: false,
  /** Whether the command that is running is this tab's. */
  isOurs: false,
};

/** Marks every control that starts a command, also new ones. */
export function markControls() {
  const isIdle = robot.isConnected && !robot.status.busy && !robot.isOurs;
  for (const control of document.querySelectorAll("[data-idle]"))
    control.ariaDisabled = `${!isIdle}`;
}

function show() {
  const { rig, puzzle, simulated, state, busy, reason, version } = robot.status;
  const needsHoming = state === "stopped" || state === "unknown";
  const name = `${simulated ? "Simulated " : ""}${rig} · ${puzzle}`;
  const doing = busy ? `busy with ${busy}` : state;
  setText(byId("status"), robot.isConnected && rig ? `${name} · ${doing}` : "Not connected");
  byId("status").classList.toggle("troubled", !robot.isConnected || (needsHoming && !busy));
  byId("homing").hidden = !robot.isConnected || !needsHoming || Boolean(busy);
  byId("home-again").hidden = state !== "stopped";
  byId("home-elsewhere").hidden = state !== "unknown";
  setText(byId("homing-why"), reason ?? "");
  setText(byId("version"), version ? `fourfold ${version}` : "");
  markControls();
  announce({ event: "change" });
}

/** @param {Message} news */
function update(news) {
  robot.status = { ...robot.status, ...news };
  show();
}

/** @param {string} method @param {Message} params */
export async function command(method, params = {}) {
  robot.isOurs = true;
  markControls();
  try {
    return await call(method, params, untilStop());
  } finally {
    robot.isOurs = false;
    markControls();
  }
}

async function stop() {
  const result = await sendStop();
  if (!result) tell("The stop did not reach the robot. Use its switch.", true);
  else if (!result.stopped) tell("The robot was at rest.");
}

/** @param {"connected" | "lost" | "locked"} how @param {string} why */
function setConnection(how, why = "") {
  robot.isConnected = how === "connected";
  byId("lost").hidden = how !== "lost";
  byId("token-form").hidden = how !== "locked";
  setText(byId("lost-why"), why && `(${why})`);
  document.body.classList.toggle("lost", !robot.isConnected);
  show();
}

export function setUpRobot() {
  // A press counts before it is let go, and a click is for the keyboard.
  byId("stop").addEventListener("pointerdown", stop);
  byId("stop").addEventListener("click", (event) => event.detail || stop());
  addEventListener("keydown", (event) => event.key === "Escape" && !event.repeat && stop(), true);
  whenUsed(byId("message-close"), () => {});
  whenUsed(byId("home-again"), () => command("home"));
  whenUsed(byId("token-form"), () => {
    localStorage.setItem("token", field("token").value.trim());
    reconnect();
  });
  on("connected", () =>
    attempt(async () => {
      robot.status = await call("status");
      setConnection("connected");
      announce({ ...(await call("pose")), event: "motion", ms: 0 });
      announce({ event: "ready" });
    }),
  );
  on("lost", (event) => setConnection("lost", event.why));
  on("locked", () => setConnection("locked"));
  on("beat", (status) => update({ reason: "", arms: null, ...status }));
  on("status", (status) => update({ reason: "", arms: null, ...status }));
  on("begin", (event) => update({ busy: event.method }));
  on("end", () => update({ busy: null }));
  on("notice", (event) => tell(event.message, true));
  markControls();
}
