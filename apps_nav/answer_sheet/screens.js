// The form on which an agent hands in its answers. Like MobileGym's, it carries no tags:
// field i is the parent of the form's i-th label.

import { bar, button, field, h, iconButton, note, scroller } from "/kit/index.js";

export function Sheet({ data }) {
  const fields = data.fields ?? [];
  const submit = { onTap: () => (data.submitted = !data.submitted) };
  const form = [
    scroller(
      { name: "sheet-form" },
      (data.question || data.hint) &&
        h(
          "div.text",
          null,
          h("h2", { style: { "font-size": "1.1em" } }, data.question),
          h("p.soft", null, data.hint),
        ),
      fields.map((spec, index) => answerField(data, spec, String(index))),
    ),
    h(
      "div",
      { "data-hide-on-keyboard": true },
      data.submitted && note("Your answers are submitted."),
      bar(data.submitted ? button("Edit answers", submit, "plain") : button("Submit", submit)),
    ),
  ];
  return h(
    "div.screen",
    null,
    h(
      "div.screen-content",
      null,
      h("header.title-bar", null, h("h1", null, "Answer sheet")),
      fields.length ? form : note("There is no question to answer."),
    ),
  );
}

function answerField(data, spec, key) {
  const answer = data.answers?.[key];
  const setAnswer = (value) => (data.answers = { ...data.answers, [key]: value });
  const controls = spec.repeatable ? repeated : spec.type === "choice" ? choices : textInput;
  return h("div.section.card.field", null, h("label", null, spec.label), controls(spec, answer, setAnswer));
}

function textInput({ label, type, hint }, answer, setAnswer) {
  const placeholder = hint || (type === "number" ? "Enter a number" : "Enter your answer");
  return field(label, answer, { onInput: setAnswer }, { bare: true, placeholder });
}

function choices({ options }, answer, setAnswer) {
  const choice = (option) => {
    const isChosen = option === answer;
    return button(
      option,
      { "aria-pressed": isChosen, onTap: () => setAnswer(option) },
      isChosen ? "primary" : "plain",
    );
  };
  return (options ?? []).map(choice);
}

function dropDown({ label, options }, answer, setAnswer) {
  return h(
    "select.input",
    { "aria-label": label, value: answer, onInput: setAnswer },
    h("option", { value: "" }, "Choose…"),
    options.map((option) => h("option", { value: option }, option)),
  );
}

function repeated(spec, answer, setAnswer) {
  const values = Array.isArray(answer) ? answer : [];
  const input = spec.type === "choice" && spec.options ? dropDown : textInput;
  const entry = (value, index) =>
    h(
      "div.inline",
      null,
      input(spec, value, (edited) => setAnswer(values.with(index, edited))),
      iconButton("close", "Remove", { onTap: () => setAnswer(values.toSpliced(index, 1)) }),
    );
  return [values.map(entry), button("Add an answer", { onTap: () => setAnswer([...values, ""]) }, "plain")];
}
