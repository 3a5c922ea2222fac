// The console's entry point: it sets up every screen, switches between them, and connects.
//
// The page only shows what the service says, and passes on what the user asks for.
import { setUpBanners } from "./banners.js";
import { stayConnected, useToken } from "./connection.js";
import { byId, fieldById } from "./dom.js";
import { emit } from "./events.js";
import { setUpPrompts } from "./prompts.js";
import { setUpRobot } from "./robot.js";
import { setUpBringUp } from "./screens/bringup.js";
import { setUpCalibrate } from "./screens/calibrate/calibrate.js";
import { setUpHistory } from "./screens/history/history.js";
import { setUpJog } from "./screens/jog.js";
import { setUpRun } from "./screens/run/run.js";
import { setUpSimulator } from "./screens/simulator/simulator.js";
import { keep, kept, state, update } from "./store.js";

// The part of the address after # names the screen. It can bring a token instead, since a browser
// sends that part nowhere.
function followAddress() {
  if (location.hash.startsWith("#token=")) {
    useToken(location.hash);
    history.replaceState(null, "", "#run");
  }
  const [name, subject = ""] = location.hash.split("/");
  const links = [...byId("screens").getElementsByTagName("a")];
  const chosen = links.find((link) => link.hash === name) ?? links[0];
  const screen = chosen.hash.slice(1);
  for (const link of links) {
    byId(link.hash.slice(1)).hidden = link !== chosen;
    link.ariaCurrent = link === chosen ? "page" : null;
  }
  document.title = `${chosen.textContent} · fourfold`;
  if (screen !== state.screen) requestAnimationFrame(() => scrollTo(0, 0));
  update({ screen, subject });
}

function applyPreferences() {
  localStorage.setItem("letters", `${fieldById("letters").checked}`);
  localStorage.setItem("theme", fieldById("theme").value);
  document.body.classList.toggle("letters", fieldById("letters").checked);
  document.documentElement.dataset.theme = fieldById("theme").value;
  emit({ event: "preferences" });
}

/** @param {HTMLElement} field An input, a select or a <details>. */
function keptProperty(field) {
  if (field instanceof HTMLDetailsElement) return "open";
  return field.matches("[type=checkbox]") ? "checked" : "value";
}

// What has `data-keep` is as the user left it after a reload.
function keepFields() {
  const ids = [...document.querySelectorAll("[data-keep]")].map((field) => field.id);
  const before = kept("fields") ?? {};
  for (const id of ids) if (id in before) Reflect.set(byId(id), keptProperty(byId(id)), before[id]);
  addEventListener("pagehide", () =>
    keep(
      "fields",
      Object.fromEntries(ids.map((id) => [id, Reflect.get(byId(id), keptProperty(byId(id)))])),
    ),
  );
}

fieldById("letters").checked = localStorage.getItem("letters") !== "false";
fieldById("theme").value = localStorage.getItem("theme") ?? "";
for (const id of ["letters", "theme"]) byId(id).addEventListener("change", applyPreferences);
applyPreferences();
keepFields();
setUpRobot();
setUpBanners();
setUpPrompts();
setUpRun();
setUpJog();
setUpBringUp();
setUpCalibrate();
setUpHistory();
setUpSimulator();
addEventListener("hashchange", followAddress);
followAddress();
stayConnected();
