// Filling the AnswerSheet, whose controls carry no tags.

const SHEET_APP = "answer_sheet";

const sheetState = () => __SIM__.getState().apps[SHEET_APP] ?? {};

function sheetParts(index, selector) {
  const field = inForeground('[data-scroll-container="sheet-form"] label')[index]?.parentElement;
  return [...(field?.querySelectorAll(selector) ?? [])];
}

const rowsOfField = (index) => sheetParts(index, "input, textarea, select");

async function pressSheetButton(hand, name, buttons) {
  await hand.touch(await hand.reach(name, () => asTargets(buttons().filter(isRendered))));
}

async function writeRow(hand, index, row, text) {
  const find = () => asTargets(rowsOfField(index).slice(row, row + 1));
  await hand.write(await hand.reach(`the input of answer ${index + 1}`, find), text);
}

async function fillRepeatable(hand, index, texts) {
  for (let extra = rowsOfField(index).length - texts.length; extra > 0; extra -= 1) {
    const remove = () => sheetParts(index, "button").slice(-2, -1);
    await pressSheetButton(hand, `the remove button of answer ${index + 1}`, remove);
  }
  for (const [row, text] of texts.entries()) {
    if (row >= rowsOfField(index).length) {
      await pressSheetButton(hand, `the add button of answer ${index + 1}`, () =>
        sheetParts(index, "button").slice(-1),
      );
    }
    await writeRow(hand, index, row, text);
  }
}

async function fillField(hand, { field: index, value }) {
  const { fields = [] } = sheetState();
  const field = fields[index];
  if (!field)
    throw new StepFailed("missing", `the sheet has no field for answer ${index + 1}, only ${fields.length}`);
  if (field.repeatable) return fillRepeatable(hand, index, [value].flat());
  if (Array.isArray(value))
    throw new StepFailed("refused", `answer ${index + 1} is a list, but its field takes one value`);
  if (field.type !== "choice") return writeRow(hand, index, 0, value);
  // A choice is left open by not touching it.
  if (value === "") return undefined;
  const option = () =>
    sheetParts(index, "button").filter((button) => tidy(button.textContent) === tidy(value));
  return pressSheetButton(hand, `the option ${JSON.stringify(value)} of answer ${index + 1}`, option);
}

async function submitSheet(hand) {
  if (keyboardIsOpen()) await hand.key("back");
  // A second tap would take the submission back.
  if (sheetState().submitted) return;
  await pressSheetButton(hand, "the submit button", () => inForeground("[data-hide-on-keyboard] button"));
  if (!sheetState().submitted) throw new StepFailed("refused", "the sheet did not accept the submission");
}

function fillSheet(answers, submit) {
  const steps = [
    { id: "system.open", params: { app: SHEET_APP } },
    ...answers.map((value, field) => ({ id: `${SHEET_APP}.fill`, params: { field, value } })),
    ...(submit ? [{ id: `${SHEET_APP}.submit`, params: {} }] : []),
  ];
  return takeSteps(steps, (hand, step) => {
    if (step.id === "system.open") return takeStep(hand, step);
    return "field" in step.params ? fillField(hand, step.params) : submitSheet(hand);
  });
}
