// Keeping a record of a consultation: printed, copied or saved, with its date, answers, result and reasons.

function now() {
  const date = new Date(), seconds = date / 1000 - 60 * date.getTimezoneOffset();
  return new Date(1000 * seconds).toJSON().slice(0, "YYYY-MM-DDTHH:MM".length).replace("T", " ");
}

function answerWords({name, label, text}) {
  return label ?? [text, program.attributes.get(name).unit].filter(Boolean).join(" ");
}

function recordText(reports, answers) {
  const answerLine = answer => `${questions.get(answer.name).text} ${answerWords(answer)}`;
  const resultLines = report => [
    ...report.findings,
    ...report.whatIsOpen,
    ...report.cautions,
    ...report.advice.map(({about, text}) => (about ? `${about}: ${text}` : text)),
  ];
  const parts = [
    [document.title, now()],
    ["Your answers", ...[...answers.values()].map(answerLine)],
    ["Result", ...reports.flatMap(resultLines)],
    ["How this was reached", ...reports.flatMap(report => report.proof.map(String))],
  ];
  return parts.map(lines => `${lines.join("\n")}\n`).join("\n");
}

function recordView(reports, answers) {
  const status = element("p", {id: "kept", className: "soft", role: "status"});
  async function copy() {
    const text = recordText(reports, answers);
    try {
      await navigator.clipboard.writeText(text);
      status.textContent = "Copied.";
    } catch {
      // A page that is served without HTTPS has no clipboard, but can still copy in the older way.
      const supply = event => {
        event.clipboardData.setData("text/plain", text);
        event.preventDefault();
      };
      document.addEventListener("copy", supply);
      status.textContent = document.execCommand("copy") ? "Copied." : "This browser would not copy it. Use Save.";
      document.removeEventListener("copy", supply);
    }
  }
  function save() {
    const file = new Blob([recordText(reports, answers)], {type: "text/plain;charset=utf-8"});
    element("a", {href: URL.createObjectURL(file), download: `${document.title} ${now().split(" ")[0]}.txt`}).click();
  }
  return element("div", {className: "record"},
    element("h3", {}, "Keep a record"),
    element("div", {className: "others"},
      button("Print", "", () => print(), {id: "print"}),
      button("Copy", "", copy, {id: "copy"}),
      button("Save", "", save, {id: "save"})),
    status);
}

addEventListener("beforeprint", () => {
  document.getElementById("date").textContent = now();
});
