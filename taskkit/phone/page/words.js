// Finding untagged controls by the words on or beside them.

const sameWords = (one, other) => tidy(one).toLowerCase() === tidy(other).toLowerCase();

function findFields(which) {
  const rendered = inForeground(FIELDS).filter((field) => isField(field) && isRendered(field));
  const uncovered = rendered.filter((field) => !isCovered(field));
  const fields = uncovered.length ? uncovered : rendered;
  if (which === undefined)
    return fields.includes(document.activeElement) ? [document.activeElement] : fields.slice(0, 1);
  if (typeof which === "number") return fields.slice(which, which + 1);
  const namesOf = (field) => [...givenNames(field), field.getAttribute("name") ?? "", field.id];
  const ways = [
    (field) => namesOf(field).some((name) => sameWords(name, which)),
    (field) => sameWords(rowLabel(field), which),
    (field) => [...namesOf(field), rowLabel(field)].some((name) => containsPart(name, which)),
  ];
  return ways.map((way) => rendered.filter(way)).find((found) => found.length) ?? [];
}

/** Whether `part` stands in `text` with no character of the class `joining` stuck to either end. */
function standsIn(text, part, joining) {
  const wanted = tidy(part);
  const edge = (character, guard) => (new RegExp(joining, "iu").test(character) ? guard : "");
  const literal = wanted.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&");
  const pattern = edge(wanted[0], `(?<!${joining})`) + literal + edge(wanted.at(-1), `(?!${joining})`);
  return new RegExp(pattern, "iu").test(text);
}

const containsWords = (text, part) => standsIn(text, part, "[\\p{L}\\p{N}]");
// Chinese has no spaces between words, so any part of it may be one. "Row 1" is still not in "Row 12".
const containsPart = (text, part) => standsIn(text, part, "[a-z0-9]");

/** The first group with an element within reach, else the first with any. */
function bestGroup(groups, gesture) {
  const withinReach = groups.find((group) => group.some(({ element }) => !isCovered(element, gesture)));
  return withinReach ?? groups.find((group) => group.length) ?? [];
}

function findByText(text, gesture) {
  const wanted = tidy(text);
  const squeezed = (words) => words.replace(/\s+/g, "").toLowerCase();
  const mentions = (element) => squeezed(element.textContent).includes(squeezed(wanted));
  const mayMatch = (element) => mentions(element) || !element.textContent.trim();
  const controls = controlElements(mayMatch).map((element) => ({ element, text: tidy(labelOf(element)) }));
  const wordless = controls.filter(({ element }) => !ownText(element));
  const runs = textRuns(mentions).map((run) => ({ ...run, element: touchable(run.element) }));
  const equal = (candidates) => candidates.filter((candidate) => candidate.text === wanted);
  const exact = [
    equal(controls)
      .filter(({ element }) => ownText(element))
      .filter(isInnermost),
    equal(runs).filter(
      (run) => !isField(run.element) && controls.some((c) => c.element.contains(run.element)),
    ),
    equal(wordless),
    equal(runs),
  ];
  if (exact.some((group) => group.length)) return bestGroup(exact, gesture).map(({ element }) => element);

  const named = [...runs, ...wordless.filter(({ element }) => givenNames(element).length)];
  const tests = [sameWords, containsWords, containsPart];
  const near = bestGroup(
    tests.map((test) => named.filter((candidate) => test(candidate.text, wanted))),
    gesture,
  );
  const reachable = near.filter(({ element }) => !isCovered(element, gesture));
  refuseSeveralReadings(
    `the text ${JSON.stringify(wanted)}`,
    reachable.map((candidate) => candidate.text),
  );
  return near.map(({ element }) => element);
}

function refuseSeveralReadings(sought, names) {
  const readings = [...new Set(names.map((name) => JSON.stringify(name)))];
  if (readings.length > 1) throw new StepFailed("ambiguous", `${sought} could mean ${readings.join(" or ")}`);
}

const isInnermost = ({ element }, _, all) =>
  !all.some((other) => other.element !== element && element.contains(other.element));

/** What a finger on an element touches. Words that ignore the pointer may be drawn over their control. */
function touchable(element) {
  let holder = element;
  while (getComputedStyle(holder).pointerEvents === "none" && holder.parentElement) holder = holder.parentElement;
  if (holder === element || isControl(holder)) return holder;
  const [x, y] = [AXES.x, AXES.y].map((axis) => middle(boxOf(element), axis));
  const liesBeneath = (control) => {
    const { left, top, right, bottom } = boxOf(control);
    return left <= x && x <= right && top <= y && y <= bottom;
  };
  const controls = [...holder.querySelectorAll(`${TAGGED}, ${PRESSABLE}`)];
  return controls.findLast((control) => liesBeneath(control) && isRendered(control)) ?? holder;
}
