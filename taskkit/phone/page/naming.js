// From what a finger touches to the step that names it. Each name is checked by the driver's own search.

const MAX_NAME_LENGTH = 60;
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

async function elementsMeantBy(step) {
  const aim = new Aim();
  await takeStep(aim, step).catch((error) => {
    if (!(error instanceof StepFailed)) throw error;
  });
  return [...new Set(aim.targets.map(({ element }) => element))];
}

function controlAt(element) {
  let control = element;
  while (control && !isControl(control)) control = control.parentElement;
  return control;
}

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

function* taggedSteps(holder, gesture) {
  for (const tag of tagsOf(holder).reverse().filter((each) => each.gesture === gesture)) {
    // A key or an option is told by its value, even where it is the only one.
    const own = isScalar(tag.params.value) && !isField(holder) ? { value: tag.params.value } : {};
    for (const params of paramChoices(tag, "value")) yield { id: tag.id, params: { ...params, ...own } };
  }
}

function* wordedSteps(control, hit, gesture) {
  const held = gesture === "tap" ? {} : { gesture };
  const texts = fillsScreen(control) ? [] : [...linesOf(control).slice(0, 3), ...givenNames(control)];
  const pictures = [hit.closest(PICTURES), ...(fillsScreen(control) ? [] : control.querySelectorAll(PICTURES))];
  const icons = ownText(control) ? [] : pictures.filter(Boolean).flatMap(iconNames);
  const beside = ownText(control) || fillsScreen(control) ? [] : [rowLabel(control)];
  const aims = [
    ...[...texts, ...(fillsScreen(hit) || hit.childElementCount ? [] : linesOf(hit))].map((text) => ({ text })),
    ...(icons.length ? icons.map((icon) => ({ icon })) : beside.map((text) => ({ text }))),
    ...(icons.length ? beside.map((text) => ({ text })) : []),
  ];
  for (const aim of aims) {
    const name = aim.text ?? aim.icon;
    if (name && name.length <= MAX_NAME_LENGTH) yield { id: "system.tap", params: { ...aim, ...held } };
  }
}

/** The step that makes this gesture on this control, wherever the page is scrolled to; null if none does. */
async function nameTouch(hit, gesture) {
  const control = controlAt(hit) ?? hit;
  const holder = tagHolder(control, gesture);
  const tagged = holder ? [...taggedSteps(holder, gesture)] : [];
  if (tagged[0]?.id === "system.back") return { id: "system.back", params: {} };
  const isOwn = (element) => element === control || (controlAt(element) ?? element) === control;
  for (const step of tagged.filter(({ id }) => !id.startsWith("system."))) {
    const meant = await elementsMeantBy(step);
    // A row's picture and its title may carry the same tag, with the same item.
    const own = tagsOf(holder).find((tag) => tag.id === step.id);
    const namesItem = Object.keys(step.params).length > 0;
    const isTwin = (element) =>
      sharesTag(element, own) && (namesItem || element.contains(holder) || holder.contains(element));
    if (meant.includes(holder) && meant.every(isTwin)) return step;
  }
  let counted = null;
  for (const step of wordedSteps(control, hit, gesture)) {
    const meant = await elementsMeantBy(step);
    if (meant.length && meant.every(isOwn)) return step;
    const index = meant.findIndex(isOwn);
    if (index >= 0) counted ??= { ...step, params: { ...step.params, index } };
  }
  return counted;
}

// Typing may put other words beside a field, such as a Send button. A replay meets it without them.
const fieldsAsFirstSeen = new WeakMap();

function asFirstSeen(field) {
  if (!fieldsAsFirstSeen.has(field) || !valueOf(field)) fieldsAsFirstSeen.set(field, rowLabel(field));
  return fieldsAsFirstSeen.get(field);
}

/** The step that puts a text into this field. */
async function nameTyping(field, value) {
  const holder = field.closest(TAGGED);
  const tags = holder && fieldIn(holder) === field ? tagsOf(holder).filter((t) => t.kind === "action") : [];
  const fields = inForeground(FIELDS).filter((each) => isField(each) && isRendered(each) && !isCovered(each));
  const names = [...givenNames(field), field.getAttribute("name"), asFirstSeen(field)].filter(Boolean);
  const steps = [
    ...tags.flatMap((tag) =>
      [...paramChoices(tag, "value")].map((params) => ({ id: tag.id, params: { ...params, value } })),
    ),
    ...(fields.length === 1 && !givenNames(field).length ? [] : names).map((name) => ({
      id: "system.type",
      params: { value, field: name },
    })),
  ];
  for (const step of steps) {
    const meant = await elementsMeantBy(step);
    if (meant.length === 1 && meant[0] === field) return step;
  }
  return { id: "system.type", params: { value, field: Math.max(fields.indexOf(field), 0) } };
}

/** The step that turns a wheel to where it stands. */
function nameWheel(wheel) {
  const offset = (row) => Math.abs(middle(boxOf(row), AXES.y) - middle(boxOf(wheel), AXES.y));
  const [row] = rowsOf(wheel).sort((one, other) => offset(one) - offset(other));
  const names = [...givenNames(wheel), 0, 1, 2, 3, 4, 5, 6, 7];
  const which = names.find((name) => findWheel(name).length === 1 && findWheel(name)[0] === wheel);
  return row && which !== undefined
    ? { id: "system.pick", params: { wheel: which, value: tidy(row.textContent) } }
    : null;
}
