// The console's entry point: it sets up every screen, switches between them, and connects.
//
// The page only shows what the service says, and passes on what the user asks for.
import { stayConnected } from "./connection.js";
import { byId, fieldById } from "./dom.js";
import { emit } from "./events.js";
import { setUpPrompts } from "./prompts.js";
import { setUpRobot } from "./robot.js";
import { setUpBringUp } from "./screens/bringup.js";
import { setUpCalibrate } from "./screens/calibrate.js";
import { setUpHistory } from "./screens/history.js";
import { setUpJog } from "./screens/jog.js";
import { setUpRun } from "./screens/run.js";
import { setUpSimulator } from "./screens/simulator.js";

// The part of the address after # names the screen. It can bring a token instead, since a browser
// sends that part nowhere.
function showScreenOfAddress() {
  const token = new URLSearchParams(location.hash.slice(1)).get("token");
  if (token) {
    localStorage.setItem("token", token);
    history.replaceState(null, "", "#run");
  }
  const links = [...document.querySelectorAll("nav a")].map(
    (link) => /** @type {HTMLAnchorElement} */ (link),
  );
  const chosen = links.find((link) => link.hash === location.hash) ?? links[0];
  for (const link of links) {
    byId(link.hash.slice(1)).hidden = link !== chosen;
    link.ariaCurrent = link === chosen ? "page" : null;
  }
  document.title = `${chosen.textContent} · fourfold`;
  requestAnimationFrame(() => scrollTo(0, 0));
  emit({ event: "screen", name: chosen.hash.slice(1) });
}

function applyPreferences() {
  localStorage.setItem("letters", `${fieldById("letters").checked}`);
  localStorage.setItem("theme", fieldById("theme").value);
  document.body.classList.toggle("letters", fieldById("letters").checked);
  document.documentElement.dataset.theme = fieldById("theme").value;
  emit({ event: "preferences" });
}

fieldById("letters").checked = localStorage.getItem("letters") !== "false";
fieldById("theme").value = localStorage.getItem("theme") ?? "";
for (const id of ["letters", "theme"]) byId(id).addEventListener("change", applyPreferences);
applyPreferences();
setUpRobot();
setUpPrompts();
setUpRun();
setUpJog();
setUpBringUp();
setUpCalibrate();
setUpHistory();
setUpSimulator();
addEventListener("hashchange", showScreenOfAddress);
showScreenOfAddress();
stayConnected();
