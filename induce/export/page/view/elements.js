// The pieces that every screen is made of. Text from the rules only ever enters the page as text nodes.

const ADDRESS = /(\b(?:https?:\/\/|www\.)[^\s<>"]+|\b[\w.+-]{1,64}@[\w-]+(?:\.[\w-]+)+)/i;

/** A property named in lower case with a hyphen is set as an attribute. Children that are falsy are left out. */
function element(tag, properties, ...children) {
  const made = document.createElement(tag);
  for (const [key, value] of Object.entries(properties)) {
    if (key.includes("-") || key === "role") made.setAttribute(key, value);
    else made[key] = value;
  }
  made.append(...children.flat(Infinity).filter(Boolean));
  return made;
}

const paragraph = (className, ...children) => element("p", {className}, children);

function button(label, key, onclick, properties = {}) {
  return element("button", {type: "button", onclick, ...key && {"aria-keyshortcuts": key}, ...properties},
    key && element("kbd", {"aria-hidden": "true"}, key), element("span", {}, label));
}

/** A button, and the panel that it opens and closes. */
function disclosure(id, label, key, ...content) {
  const panel = element("div", {id: `${id}-panel`, className: "panel", hidden: true}, content);
  const toggle = button(label, key, () => {
    panel.hidden = !panel.hidden;
    toggle.setAttribute("aria-expanded", !panel.hidden);
    if (!panel.hidden) panel.firstChild.scrollIntoView({block: "nearest"});
  }, {id, "aria-expanded": "false", "aria-controls": panel.id});
  return [toggle, panel];
}

/** The lines of an explanation as lists within lists. A line may have a `mark`, the key of a phrase to put first. */
function outline(lines) {
  const lists = [element("ul", {className: "outline"})];
  for (const {text, depth, mark} of lines) {
    lists.length = Math.min(lists.length, depth + 1);
    if (depth === lists.length && depth <= DEEPEST_INDENT) {
      lists.push(lists.at(-1).lastChild.appendChild(element("ul", {})));
    }
    const label = mark && [element("b", {className: mark === "known" ? "good" : "warn"}, say(mark)), " "];
    lists.at(-1).append(element("li", {}, element("span", {}, label, text)));
  }
  return lists[0];
}

/** The text, with its web and mail addresses as links. They open another tab, since this one holds the answers. */
function withLinks(text) {
  return text.split(ADDRESS).map((part, at) => {
    if (at % 2 === 0) return part;
    const closers = part.includes("(") ? ".,;:!?'" : ".,;:!?')]";
    const address = part.slice(0, part.split("").findLastIndex(letter => !closers.includes(letter)) + 1);
    const scheme = /^https?:\/\//i.test(address) ? "" : /^www\./i.test(address) ? "https://" : "mailto:";
    const link = element("a", {href: scheme + address, target: "_blank", rel: "noopener noreferrer"}, address);
    return [link, part.slice(address.length)];
  });
}

/** A picture of a share from 0 to 1, which the words beside it also give. */
function bar(share, className = "") {
  const filled = element("span", {});
  filled.style.width = `${100 * share}%`;
  return element("span", {className: `bar ${className}`, "aria-hidden": "true"}, filled);
}
