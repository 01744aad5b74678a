// The keyboard, and the guard against a double tap.

const DOUBLE_TAP_MS = 500;  // What most systems allow between the two clicks of a double click.
const keySwitch = document.getElementById("keys");

/** Someone who dictates, or whose hand slips, must be able to turn single keys off. */
function useKeys(usesKeys) {
  keep({usesKeys});
  keySwitch.textContent = `Turn keyboard shortcuts ${usesKeys ? "off" : "on"}`;
  document.body.classList.toggle("no-keys", !usesKeys);
}

keySwitch.onclick = () => useKeys(!trail.usesKeys);
useKeys(trail.usesKeys);

function moveFocus(from, step) {
  const stops = [...card.querySelectorAll(".choices > :is(input, button):not([hidden]), .others button")];
  const at = stops.indexOf(from);
  stops.at(at < 0 ? Math.min(step, 0) : (at + step) % stops.length).focus();
}

document.addEventListener("keydown", event => {
  if (event.ctrlKey || event.metaKey || event.altKey || event.isComposing) return;
  const isTyping = event.target.tagName === "INPUT", step = {ArrowDown: 1, ArrowUp: -1}[event.key];
  const shortcut = [...card.querySelectorAll("[aria-keyshortcuts]")]
    .find(control => control.getAttribute("aria-keyshortcuts") === event.key?.toUpperCase());
  if (step && card.querySelector(".choices")) moveFocus(event.target, step);
  else if (isTyping && event.key === "Escape") card.querySelector("h2").focus();
  else if (shortcut && !isTyping && !event.repeat && trail.usesKeys) shortcut.click();
  else return;
  event.preventDefault();
});

let wasTapped = false;

/** When a tap has put a new screen under the finger, the page takes no other for a moment. */
function guardAgainstSecondTap() {
  if (!wasTapped) return;
  const {classList} = card.parentNode;
  wasTapped = false;
  classList.add("settling");
  setTimeout(() => classList.remove("settling"), DOUBLE_TAP_MS);
}

// A click that comes from the keyboard has a count of 0.
document.addEventListener("click", event => {
  wasTapped = event.detail > 0;
}, {capture: true});

// The second tap must not take the focus from the new screen either.
document.addEventListener("mousedown", event => {
  if (card.parentNode.classList.contains("settling")) event.preventDefault();
});
