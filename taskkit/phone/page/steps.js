// What each kind of step means.

const asText = (value) =>
  value !== null && typeof value === "object" ? JSON.stringify(value) : String(value);
const asTargets = (elements, gesture) => elements.map((element) => ({ element, gesture }));

const taggedWith = once((id) => {
  const escaped = CSS.escape(id);
  return inForeground(`[data-trigger="${escaped}"], [data-action="${escaped}"]`)
    .filter(isRendered)
    .map((element) => ({ element, ...tagsOf(element).find((tag) => tag.id === id) }));
});

/** The targets whose tags agree with `params` on every key that they carry. */
function agreeing(targets, params) {
  const carried = (target) => Object.keys(params).filter((key) => key in target.params);
  const keyed = targets.filter((target) => carried(target).length);
  if (!keyed.length) return targets;
  return keyed.filter((target) =>
    carried(target).every((key) => asText(target.params[key]) === asText(params[key])),
  );
}

/** Keys that spell a value one character at a time, rather than options that each are a whole value. */
function isKeypad(targets) {
  const keys = targets.filter(({ params }) => "value" in params && asText(params.value).length === 1);
  const digits = new Set(keys.map(({ params }) => asText(params.value)).filter((key) => /\d/.test(key)));
  return digits.size === 10 || (keys.length > 1 && keys.every((key) => key.takesInput));
}

/** The controls with a tag. Keys whose one param is a digit have it as their `value`, whatever it is called. */
function keyedBy(id) {
  const targets = taggedWith(id);
  const withValue = ({ params }) => (Object.keys(params).length === 1 ? { value: Object.values(params)[0] } : params);
  const keys = targets.map((target) => ({ ...target, params: { ...withValue(target), ...target.params } }));
  return keys.length >= 10 && isKeypad(keys) ? keys : targets;
}

/** A row that stands for a value of its own is an option, even if it holds a field. */
const isTypedInto = ({ element, params, takesInput }) =>
  isField(element) || ((takesInput || !("value" in params)) && Boolean(fieldIn(element)));

async function useTagged(hand, id, params) {
  const { value, ...keys } = params;
  const typed = "value" in params;
  const text = asText(value ?? "");
  const find = () => {
    const targets = typed ? keyedBy(id) : taggedWith(id);
    // On a field, the tag's `value` is the text so far and not what tells one control from another.
    const fields = typed ? targets.filter(isTypedInto) : [];
    if (fields.length) {
      return agreeing(fields, keys).map((target) => ({
        ...target,
        element: fieldIn(target.element),
        writes: true,
      }));
    }
    const whole = agreeing(targets, params);
    if (whole.length || !typed || !text) return whole;
    if (isSlider(targets, text))
      return agreeing(targets, keys).map((slider) => ({ ...slider, slides: true }));
    if (!isKeypad(targets)) return [];
    return agreeing(targets, { ...keys, value: [...text][0] }).map((key) => ({ ...key, spells: true }));
  };
  const others = () => (taggedWith(id).length ? " with these params" : "");
  const target = await hand.reach(`the control ${id}`, find, others);
  if (target.writes) return hand.write(target, text);
  if (target.slides) return slideTo(hand, target, Number(text));
  if (target.spells) return spell(hand, id, keys, text);
  return hand.touch(target);
}

async function spell(hand, id, keys, text) {
  // A keypad may tag its keys anew on the way, as when the last digit of a code also opens a page.
  const keypad = keyedBy(id);
  for (const character of text) {
    const find = () => {
      const [now, atFirst] = [keyedBy(id), keypad].map((all) =>
        agreeing(all, { ...keys, value: character }),
      );
      return now.length ? now : atFirst.filter(({ element }) => isRendered(element));
    };
    await hand.touch(await hand.reach(`the key ${JSON.stringify(character)} of ${id}`, find));
  }
}

/** An input that is no field, and whose tag holds its present number. */
function isSlider(targets, text) {
  const holdsNumber = ({ takesInput, params }) => takesInput && typeof params.value === "number";
  return targets.length === 1 && holdsNumber(targets[0]) && Number.isFinite(Number(text));
}

/** Search the track by halves. An agent sees where to tap, so only the tap that lands is counted. */
async function slideTo(hand, target, wanted) {
  const { left, right } = visibleBox(target.element);
  const before = hand.record.gestures.length;
  for (let [low, high] = [left, right]; high - low >= 1;) {
    const x = (low + high) / 2;
    hand.record.gestures.length = before;
    await hand.touch({ ...target, point: fromAgent(toAgent({ x, y: target.point.y })) });
    const { value } = tagsOf(target.element).find((tag) => tag.id === target.id).params;
    if (value === wanted) return;
    [low, high] = value < wanted ? [x, high] : [low, x];
  }
  throw new StepFailed("refused", `the slider ${target.id} does not stop at ${wanted}`);
}

// The way that the finger moves, in an agent's coordinates.
const SWIPES = {
  up: [
    [500, 700],
    [500, 300],
  ],
  down: [
    [500, 300],
    [500, 700],
  ],
  left: [
    [800, 500],
    [200, 500],
  ],
  right: [
    [200, 500],
    [800, 500],
  ],
};

async function slideStep(hand, kind, [from, to]) {
  hand.record.point = from;
  await hand.slide(kind, fromAgent(from), fromAgent(to));
}

/** With `text`, the finger passes over the row that has those words. */
async function swipeStep(hand, { direction, from, to, text }) {
  if (text === undefined) return slideStep(hand, "swipe", SWIPES[direction] ?? [from, to]);
  const find = () => asTargets(findByText(String(text), "tap"), "tap");
  const [, y] = toAgent((await hand.reach(`the text ${JSON.stringify(String(text))}`, find)).point);
  const [[x1, y1], [x2, y2]] = SWIPES[direction];
  await slideStep(hand, "swipe", [[x1, y], [x2, Math.min(Math.max(y + y2 - y1, 0), 1000)]]);
}

function noSuchApp(name) {
  const known = installedApps().map((installed) => installed.id);
  return new StepFailed("missing", `there is no app ${JSON.stringify(name)}, only ${known.join(", ")}`);
}

async function openStep(hand, { app }) {
  const id = await openApp(app);
  if (!id) throw noSuchApp(app);
  hand.record.gestures.push({ type: "AWAKE", value: id });
}

/** One of several like controls, counted among those that nothing covers. */
function nth(elements, index, gesture) {
  const uncovered = elements.filter((element) => !isCovered(element, gesture));
  const chosen = [...new Set(uncovered.length ? uncovered : elements)].at(index);
  return chosen ? [chosen] : [];
}

const SEARCHES = { text: findByText, icon: findByIcon, role: findByRole };

async function tapStep(hand, { point, row, index, gesture = "tap", ...aim }) {
  if (point) {
    const spot = fromAgent(point);
    return hand.touch({ element: elementAt(spot) ?? document.body, point: spot, gesture });
  }
  const [[kind, words]] = Object.entries(aim);
  const all = () => SEARCHES[kind](String(words), gesture);
  const inTheRow = () => (row === undefined ? all() : inRow(all(), String(row), gesture));
  const find = () => asTargets(index === undefined ? inTheRow() : nth(inTheRow(), index, gesture), gesture);
  const whyMissing = () => {
    if (inTheRow().length) return ` at index ${index}`;
    if (!all().length) return kind === "icon" ? iconsOnOffer() : "";
    const rows = [...new Set([...rowsOfLike(all()).values()].flatMap((texts) => texts.slice(0, 1)))];
    return rows.length ? `; it is in the rows of ${rows.slice(0, 20).join(", ")}` : "";
  };
  const name = kind === "role" ? `the ${words}` : `the ${kind} ${JSON.stringify(String(words))}`;
  const place = row === undefined ? "" : ` in the row of ${JSON.stringify(String(row))}`;
  await hand.touch(await hand.reach(name + place, find, whyMissing));
}

const MAX_BACKS = 12;

/** With `page`, for as long as it takes. Back would leave the app from a tab, so there `tab` is tapped. */
async function backStep(hand, { page, tab }) {
  if (page === undefined) return hand.key("back");
  const { app } = currentRoute();
  const tapped = new Set();
  for (let turns = 0; app && turns <= MAX_BACKS; turns += 1) {
    const { app: front, path } = currentRoute();
    if (front !== app) {
      await openStep(hand, { app });
      if (currentRoute().path === page) return;
      break;
    }
    if (path === page) return;
    const tabs = tab === undefined || tapped.has(path) ? [] : findTabs(String(tab));
    tapped.add(path);
    await (tabs.length ? hand.touch(tabs[0]) : hand.key("back"));
  }
  throw new StepFailed("refused", `going back does not lead to ${page}`);
}

// Of an agent's 1000.
const TAB_BAR_TOP = 850;

function findTabs(words) {
  const controls = inForeground("*").filter((each) => tidy(each.textContent) === tidy(words) && isRendered(each));
  const targets = controls.map((element) => ({ element, point: touchPoint(element) }));
  return targets.filter(({ point }) => point && toAgent(point)[1] > TAB_BAR_TOP);
}

/** Bring all of the page into view in turn, or as much as it takes to show `text`. */
async function skimStep(hand, { text }) {
  const holds = (element) => !element.children.length && tidy(element.textContent).includes(tidy(String(text)));
  const isShown = () => text !== undefined && inForeground("*").some((e) => holds(e) && isInView(e));
  // From one end, one sweep shows all.
  const ways = (list) => [-1, 1].filter((forward) => canScroll(list, AXES.y, forward));
  if (!isShown()) await hand.pageUntil(isShown, ways);
}

function isInView(element) {
  const [whole, shown] = [boxOf(element), visibleBox(element)];
  return isRendered(element) && extent(shown, AXES.y) >= extent(whole, AXES.y) - 1 && !isEmpty(shown);
}

const SYSTEM_STEPS = {
  "system.back": backStep,
  "system.skim": skimStep,
  "system.home": (hand) => hand.key("home"),
  "system.enter": (hand) => hand.key("enter"),
  "system.open": openStep,
  "system.wait": (hand, { seconds = 1 }) => hand.wait(seconds),
  "system.swipe": swipeStep,
  "system.drag": (hand, { from, to }) => slideStep(hand, "drag", [from, to]),
  "system.pick": pick,
  "system.type": async (hand, { value, field }) => {
    const name = field === undefined ? "a text field" : `the field ${JSON.stringify(field)}`;
    await hand.write(await hand.reach(name, () => asTargets(findFields(field))), String(value));
  },
  "system.tap": tapStep,
};

function takeStep(hand, { id, params }) {
  return Object.hasOwn(SYSTEM_STEPS, id) ? SYSTEM_STEPS[id](hand, params) : useTagged(hand, id, params);
}

/** Take steps, each by `take(hand, step)`, until one fails. `observe()` adds to each record. */
async function takeSteps(steps, take, observe = () => ({})) {
  const records = [];
  for (const step of steps) {
    const hand = new Hand();
    try {
      await take(hand, step);
    } catch (error) {
      if (!(error instanceof StepFailed)) throw new Error(`at ${step.id}: ${error?.message ?? error}`);
      const { kind, message, offered } = error;
      return {
        records,
        failure: { step, kind, message, place: currentPlace(), offered: offered ?? (await listControls()) },
      };
    }
    records.push({ ...hand.record, step, route: currentRoute(), ...observe() });
  }
  return { records, failure: null };
}
