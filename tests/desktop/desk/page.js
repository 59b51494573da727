// Installed in each page that a test drives: finds controls, and says what became of a click.

const words = (node) => node?.textContent.replace(/\s+/g, " ").trim();

// In the dialog if one is up, else in the card with the heading `within`, else anywhere.
function find({ label, within, exact }) {
  const cards = [...document.querySelectorAll("article")];
  const card = cards.find((it) => words(it.querySelector("h2")) === within);
  const scope = document.querySelector("dialog") ?? (within ? card : document);
  const says = (it) => (exact ? words(it) === label : words(it).startsWith(label));
  return [...(scope?.querySelectorAll("button, label, summary") ?? [])].find(says);
}

function centre(control) {
  control.scrollIntoView({ block: "nearest" });
  const box = control.getBoundingClientRect();
  return [box.x + box.width / 2, box.y + box.height / 2].map(Math.round);
}

let shot;

// The point to click, once the control takes input.
function aim(wanted) {
  const control = find(wanted);
  const ready = document.querySelector("[data-ready=true]");
  if (!ready || !control || !takesInput(control)) return null;
  shot = { control, released: false, hit: false };
  return centre(control);
}

const takesInput = (control) => !control.disabled && control.ariaDisabled !== "true";

addEventListener("pointerup", () => shot && (shot.released = true), true);

// The input guard listens first, so this hears no click that it has swallowed. A click that lands
// elsewhere, because the page has moved since the aim, must do nothing.
addEventListener(
  "click",
  (event) => {
    if (!shot || shot.hit) return;
    shot.hit = shot.control.contains(event.target) && takesInput(shot.control);
    if (shot.hit) return;
    event.preventDefault();
    event.stopImmediatePropagation();
  },
  true,
);

const outcome = () => shot.released && (shot.hit ? "hit" : "missed");

// A colour that is read during a fade is neither the old one nor the new.
const still = new CSSStyleSheet();
still.replaceSync("* { transition: none !important }");
document.adoptedStyleSheets = [still];

window.desk = { find, centre, aim, outcome };
