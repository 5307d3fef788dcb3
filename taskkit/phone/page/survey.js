// The page as an explorer needs it: the controls within reach, what they look like, and how to name each.

/** The kinds of element that lead down to one. The rows of a list share it, whatever they show. */
function shapeOf(element) {
  const names = [];
  for (let inner = element; inner; inner = inner.parentElement) names.unshift(inner.localName);
  // Its own classes are left out: they change when it is selected.
  return `${names.join(">")} in ${element.parentElement.getAttribute("class")}`;
}

/** A control's picture: the name that its icon set gives it, and its outline. */
function iconOf(element) {
  const svg = element.closest("svg") ?? element.querySelector("svg");
  if (!svg) return { icon: "", outline: "" };
  // Icon sets write their own name as one class, and again before the icon's: "set set-plus".
  const classes = [...svg.classList];
  const set = classes.find((name) => classes.some((other) => other.startsWith(`${name}-`)));
  const named = set && classes.find((name) => name.startsWith(`${set}-`)).slice(set.length + 1);
  const outline = [...svg.querySelectorAll("*")].map((part) => part.getAttribute("d") ?? part.localName);
  return { icon: svg.dataset.icon ?? named ?? "", outline: outline.join().slice(0, 200) };
}

/** Elements that answer a lifted finger and no click, which only React's own record of them shows. */
function pointerControls(known) {
  const listens = (element) => {
    const props = element[Object.keys(element).find((key) => key.startsWith("__reactProps"))];
    return props?.onPointerUp || props?.onTouchEnd || props?.onMouseUp;
  };
  const overlaps = (element) => known.some((other) => other.contains(element) || element.contains(other));
  return inForeground("*").filter((e) => listens(e) && !fillsScreen(e) && !overlaps(e) && isRendered(e));
}

function countsOf(texts) {
  const counts = new Map();
  for (const text of texts) counts.set(text, (counts.get(text) ?? 0) + 1);
  return counts;
}

function surveyPage() {
  const inWheel = (element) => framesOf(element).some(isWheel);
  const isOfApp = (element) => !element.closest('[data-keyboard], [aria-hidden="true"]');
  const found = controlElements();
  const open = [...found, ...pointerControls(found)].filter((e) => isOfApp(e) && !inWheel(e) && !isCovered(e));
  const layer = topLayer();
  const runs = textRuns(isOfApp).filter((run) => !liesUnder(layer, run.element));
  const controls = new Set(open);
  const holderOf = (element) => element && (controls.has(element) ? element : holderOf(element.parentElement));
  const held = runs.map((run) => ({ ...run, holder: holderOf(run.element) }));
  const firstRuns = new Map(held.toReversed().map(({ holder, text }) => [holder, text]));
  const labels = new Map(open.map((element) => [element, tidy(labelOf(element))]));
  const labelCounts = countsOf(labels.values());
  const runCounts = countsOf(held.filter((run) => run.holder).map((run) => run.text));
  const fields = inForeground(FIELDS).filter((e) => isField(e) && isRendered(e) && !isCovered(e));

  /** The text by which `system.tap` finds this control and no other, or null. */
  const wordsFor = (element) => {
    const [run, label] = [firstRuns.get(element), labels.get(element)];
    if (run && runCounts.get(run) === 1 && (run === label || !labelCounts.has(run))) return run;
    if (!label || labelCounts.get(label) > 1) return null;
    if (ownText(element)) return label;
    // An icon is not known by the title that it happens to stand beside.
    const borrowed = !givenNames(element).length && element.querySelector("svg") && touchPoint(element);
    return borrowed || runCounts.has(label) ? null : label;
  };

  const describeInput = (field) => {
    const [name] = givenNames(field);
    const isUnique = fields.filter((other) => givenNames(other).includes(name)).length === 1;
    const others = [...(field.options ?? [])].filter((option) => option.value && !option.selected);
    return {
      name: isUnique ? name : fields.indexOf(field),
      type: (field.type === "text" && field.inputMode) || field.type || "text",
      value: valueOf(field),
      focused: field === document.activeElement,
      option: others[0]?.text ?? null,
    };
  };

  const sighted = open.map((element) => {
    const point = touchPoint(element);
    const tags = tagsOf(element);
    const field = isField(element) ? element : tags.some((tag) => tag.takesInput) && fieldIn(element);
    return {
      tags: tags.map(({ kind, id, params, gesture }) => ({ kind, id, params, gesture })),
      text: isField(element) ? "" : (firstRuns.get(element) ?? linesOf(element)[0] ?? ""),
      lines: held.filter(({ holder }) => holder === element).map(({ text }) => text),
      name: givenNames(element)[0] ?? "",
      beside: ownText(element) ? "" : rowLabel(element),
      words: wordsFor(element),
      point: point && toAgent(point),
      width: element.getBoundingClientRect().width,
      shape: shapeOf(element),
      ...iconOf(element),
      field: field && !field.readOnly ? describeInput(field) : null,
      disabled: isDisabled(element),
    };
  });
  const isHeading = ({ holder, element }) => !holder || (fillsScreen(holder) && holder !== element);
  // The highest, not the first: a toast may come first in the page.
  const [heading] = held
    .filter((run) => isHeading(run) && !inWheel(run.element))
    .sort((one, other) => boxOf(one.element).top - boxOf(other.element).top);
  return {
    app: currentRoute().app ?? activeApp(),
    route: currentRoute().path ?? "/",
    title: heading?.text ?? "",
    keyboard: keyboardIsOpen(),
    wheels: inForeground("*").filter((e) => isWheel(e) && isRendered(e) && !isCovered(e)).length,
    controls: sighted,
  };
}
