// From a control to the step that takes it, wherever the page is scrolled to.
// Each name is checked by the driver's own search.

const MAX_NAME_LENGTH = 60;
const MAX_ROW_TEXTS = 4;
const isScalar = (value) => ["string", "number"].includes(typeof value);
const looksLikeId = (key) => /(^id|Id|_id|ID)$/.test(key);

/** A hand that only notes what a step could mean. */
class Aim extends Hand {
  targets = [];
  async reach(_, find) {
    const found = find();
    const open = found.filter(({ element, gesture }) => !isCovered(element, gesture));
    this.targets = open.length ? open : found;
    throw new StepFailed("missing", "only aiming");
  }
}

const aimOf = once(async (written) => {
  const aim = new Aim();
  await takeStep(aim, JSON.parse(written)).catch((error) => {
    if (!(error instanceof StepFailed)) throw error;
  });
  return [...new Set(aim.targets.map(({ element }) => element))];
});

const elementsMeantBy = (step) => aimOf(JSON.stringify(step));

/** The ways to tell a tag from its like, the ones that name an item first. */
function* paramChoices({ kind, params }, without = null) {
  const keys = Object.keys(params).filter((key) => key !== without && isScalar(params[key]));
  const only = (key) => ({ [key]: params[key] });
  if (kind === "action") yield {};
  yield* keys.filter(looksLikeId).map(only);
  yield {};
  yield* keys.map(only);
  yield Object.fromEntries(keys.map((key) => [key, params[key]]));
}

/** The element whose tag answers a gesture on this control, if one does. */
function tagHolder(control, gesture) {
  for (let holder = control; holder; holder = holder.parentElement) {
    if (tagsOf(holder).some((tag) => tag.gesture === gesture)) return holder;
    // A button inside a tagged row takes a tap for itself; a word that only shows a pointer does not.
    if (gesture === "tap" && (holder.onclick || holder.matches(PRESSABLE))) break;
  }
  return null;
}

/** An app may also go back from a row or from an OK button, which do more than the key does. */
const isBackKey = (element) =>
  fillsScreen(element) || (!ownText(element) && extent(boxOf(element), AXES.x) < config.width / 3);

/** The tags that say what a control does. */
const tellingTags = (element) => tagsOf(element).filter(({ id }) => id !== "system.back" || isBackKey(element));

async function nameByTag(holder, tag) {
  if (tag.id.startsWith("system.")) return tag.id === "system.back" ? { id: tag.id, params: {} } : null;
  // A key or an option is told by its value, even where it is the only one.
  const own = isScalar(tag.params.value) && !isField(holder) ? { value: tag.params.value } : {};
  for (const choice of paramChoices(tag, "value")) {
    const step = { id: tag.id, params: { ...choice, ...own } };
    const meant = await elementsMeantBy(step);
    // A row's picture and its title may carry the same tag, with the same item.
    const namesItem = Object.keys(step.params).length > 0;
    const isTwin = (element) =>
      sharesTag(element, tag) && (namesItem || element.contains(holder) || holder.contains(element));
    if (meant.includes(holder) && meant.every(isTwin)) return step;
  }
  return null;
}

/** What a control may be known by, best first. The words beside an icon are only its neighbours. */
function aimsAt(control, hit) {
  const isWhole = fillsScreen(control);
  const texts = isWhole ? [] : [...ownRunsOf(control).slice(0, 3), ...linesOf(control).slice(0, 3), ...givenNames(control)];
  // A lone letter is mostly an initial in the place of a portrait.
  texts.sort((one, other) => /^\p{L}$/u.test(one) - /^\p{L}$/u.test(other));
  const touched = fillsScreen(hit) || hit.childElementCount ? [] : linesOf(hit);
  const pictures = [hit.closest(PICTURES), ...(isWhole ? [] : control.querySelectorAll(PICTURES))].filter(Boolean);
  const role = isWhole ? null : roleOf(control);
  const isBare = role && !ownText(control);
  const icons = isBare ? [iconOf(control).icon, ...pictures.flatMap(iconNames), iconOf(control).drawing] : [];
  const beside = isBare && !icons.some(Boolean) ? [rowLabel(control)] : [];
  const fitting = (names) => [...new Set(names)].filter((name) => name && name.length <= MAX_NAME_LENGTH);
  const [words, openings] = [[...texts, ...touched, ...beside], texts.slice(0, 1).map(openingOf)];
  return [
    ...fitting([...words, ...openings]).map((text) => ({ text })),
    ...fitting(icons).map((icon) => ({ icon })),
    ...(role ? [{ role }] : []),
  ];
}

/** Of a long text, as much as a name may have, without a broken word. */
const openingOf = (text) =>
  text.length > MAX_NAME_LENGTH ? tidy([...text].slice(0, MAX_NAME_LENGTH / 2).join("").replace(/\s\S*$/, "")) : text;

/** By what it shows; among its like, by its row; and only then by its place among them. */
async function nameByLooks(control, gesture, hit = control) {
  // A held finger is heard by the row, whichever part of it is under the finger.
  const isOwn = (element) =>
    control.contains(element) && (gesture !== "tap" || !control.contains(controlAt(element)) || controlAt(element) === control);
  const stepWith = (params) => ({ id: "system.tap", params: gesture === "tap" ? params : { ...params, gesture } });
  const inRows = [];
  let counted = null;
  const fits = async (params) => {
    const meant = await elementsMeantBy(stepWith(params));
    const index = meant.findIndex(isOwn);
    if (index >= 0 && (!counted || ("row" in params && !("row" in counted)))) counted = { ...params, index };
    return index < 0 ? null : meant.every(isOwn);
  };
  for (const aim of aimsAt(control, hit)) {
    const isAlone = await fits(aim);
    if (isAlone && !aim.role) return stepWith(aim);
    if (isAlone === null) continue;
    const rows = rowWordsOf(control, { ...aim, gesture }).slice(0, MAX_ROW_TEXTS).map(openingOf);
    inRows.push(...rows.filter(Boolean).map((row) => ({ ...aim, row })), ...(isAlone ? [aim] : []));
  }
  for (const params of inRows) if (await fits(params)) return stepWith(params);
  return counted && stepWith(counted);
}

/** The step that makes this gesture on whatever lies under the finger; null if none does. */
function nameTouch(hit, gesture) {
  return atOneLook(async () => {
    const control = controlAt(hit) ?? hit;
    const holder = tagHolder(control, gesture);
    for (const tag of holder ? tellingTags(holder).filter((each) => each.gesture === gesture).reverse() : []) {
      const step = await nameByTag(holder, tag);
      if (step) return step;
    }
    return (gesture === "tap" && nameDay(control)) || nameByLooks(control, gesture, hit);
  });
}

/** The step that puts a text into this field. */
async function nameTyping(field, value) {
  const holder = field.closest(TAGGED);
  const tags = holder && fieldIn(holder) === field ? tagsOf(holder).filter((t) => t.kind === "action") : [];
  const fields = inForeground(FIELDS).filter((each) => isField(each) && isRendered(each) && !isCovered(each));
  const names = [...givenNames(field), field.getAttribute("name"), captionOf(field)].filter(Boolean);
  const steps = [
    ...tags.flatMap((tag) =>
      [...paramChoices(tag, "value")].map((params) => ({ id: tag.id, params: { ...params, value } })),
    ),
    ...(fields.length === 1 && !givenNames(field).length ? [] : names).map((name) => ({
      id: "system.type",
      params: { field: name, value },
    })),
  ];
  for (const step of steps) {
    const meant = await elementsMeantBy(step);
    if (meant.length === 1 && meant[0] === field) return step;
  }
  return { id: "system.type", params: { field: Math.max(fields.indexOf(field), 0), value } };
}

function chosenRow(wheel) {
  const offset = (row) => Math.abs(middle(boxOf(row), AXES.y) - middle(boxOf(wheel), AXES.y));
  return rowsOf(wheel).sort((one, other) => offset(one) - offset(other))[0];
}

/** The step that turns a wheel to where it stands. */
function nameWheel(wheel) {
  const row = chosenRow(wheel);
  const names = [...givenNames(wheel), 0, 1, 2, 3, 4, 5, 6, 7];
  const which = names.find((name) => findWheel(name).length === 1 && findWheel(name)[0] === wheel);
  return row && which !== undefined
    ? { id: "system.pick", params: { wheel: which, value: valueOfRow(row) } }
    : null;
}
