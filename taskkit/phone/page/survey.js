// The page in front as data: each control with how it looks, and the step that takes it.

const inWheel = (element) => framesOf(element).some(wheelIs);
const wheelIs = once(isWheel);

/** The text field that a control is, or takes its input through. */
const fieldOf = (element) =>
  isField(element) ? element : tagsOf(element).some((tag) => tag.takesInput) && fieldIn(element);

function fieldDetails(field) {
  const others = [...(field.options ?? [])].filter((option) => option.value && !option.selected);
  return {
    type: (field.type === "text" && field.inputMode) || field.type || "text",
    focused: field === document.activeElement,
    option: others[0]?.text ?? null,
  };
}

async function stepFor(element, tag) {
  const field = fieldOf(element);
  if (field && !field.readOnly && tag?.kind !== "trigger") return nameTyping(field, "");
  return (tag && (await nameByTag(element, tag))) ?? nameDay(element) ?? nameByLooks(element, tag?.gesture ?? "tap");
}

/** One entry for each gesture that a control answers. A row that is tagged for holding may take a tap too. */
function usesOf(element) {
  const tags = tellingTags(element);
  const takesBareTap = !tags.length || (element.onclick && tags.every(({ gesture }) => gesture !== "tap"));
  return takesBareTap ? [...tags, null] : tags;
}

async function describeControl(element, tag) {
  const [field, gesture] = [fieldOf(element), tag?.gesture ?? "tap"];
  const [covered, point] = [isCovered(element, gesture), touchPoint(element, gesture)];
  const step = covered ? null : await stepFor(element, tag);
  return {
    kind: tag?.kind ?? (field ? "input" : "untagged"),
    id: tag?.id ?? null,
    params: tag?.params ?? {},
    gesture,
    text: ownText(element),
    label: labelOf(element),
    box: pixelBox(element),
    covered,
    checked: gesture === "tap" ? checkedOf(element) : null,
    value: field ? valueOf(field) : null,
    disabled: isDisabled(element),
    step,
    row: step?.id === "system.tap" && "row" in step.params ? rowWordsOf(element, step.params) : [],
    lines: ownRunsOf(element),
    name: givenNames(element)[0] ?? "",
    beside: ownText(element) ? "" : wordsBeside(element),
    point: point && toAgent(point),
    shape: shapeOf(element),
    ...iconOf(element),
    field: field && !field.readOnly ? fieldDetails(field) : null,
  };
}

async function describeControls() {
  // A wheel's rows are values for `system.pick`.
  const isListed = (element) => element.matches(TAGGED) || !(inWheel(element) || element.closest('[aria-hidden="true"]'));
  const described = [];
  for (const element of controlsInFront().filter(isListed))
    for (const tag of usesOf(element)) described.push(await describeControl(element, tag));
  return described;
}

/** The highest words that are on no control. A toast may come before them in the page. */
function headingOf() {
  const layer = topLayer();
  const isBare = (element) => {
    const holder = controlAt(element);
    return !holder || !countsAsControl(holder) || (fillsScreen(holder) && holder !== element);
  };
  const isOfApp = (element) => !element.closest('[data-keyboard], [aria-hidden="true"]');
  const runs = textRuns(isOfApp).filter(({ element }) => isBare(element) && !inWheel(element));
  runs.sort((one, other) => boxOf(one.element).top - boxOf(other.element).top);
  return runs.find(({ element }) => !liesUnder(layer, element))?.text ?? "";
}

const describeWheel = (wheel) => ({
  label: wheelLabels(wheel).find(Boolean) ?? "",
  rows: [...new Set(rowsOf(wheel).map(valueOfRow))],
});

const listControls = () => atOneLook(describeControls);

const surveyPage = () =>
  atOneLook(async () => ({
    app: currentRoute().app ?? activeApp(),
    route: currentRoute().path ?? null,
    title: headingOf(),
    keyboard: keyboardIsOpen(),
    wheels: inForeground("*").filter((e) => wheelIs(e) && isRendered(e) && !isCovered(e)).map(describeWheel),
    controls: await describeControls(),
    rows: listRows(),
  }));
