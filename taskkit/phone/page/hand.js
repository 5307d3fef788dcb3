// The hand: gestures through `__SIM_INPUT__`, each noted in an agent's vocabulary, and reaching a control.

const GESTURE_NAMES = { tap: "CLICK", doubleTap: "DOUBLE_TAP", longPress: "LONG_PRESS" };
const LONG_PRESS_MS = 1000;
// As in MobileGym's runner: how long a finger slides, and the time between TYPE's tap and its text.
const STROKE_MS = 400;
const BEFORE_TYPING_MS = 100;
// What a gesture may take besides the duration that it was given.
const LONGEST_GESTURE_MS = 3000;
// A swipe's inertia carries the content this much further than the finger went.
const SWIPE_GAIN = 1.65;
const SHORTEST_SWIPE = 12;
// Swipes keep this far from the screen's edges, which belong to the system's own gestures.
const EDGE = 40;
const MAX_SWIPES = 60;
const MAX_WAIT_SECONDS = 5;

class StepFailed extends Error {
  constructor(kind, message, offered = null) {
    super(message);
    this.kind = kind;
    this.offered = offered;
  }
}

function stroke(kind, { point1, point2, duration }) {
  const ms = duration ?? (time.isHeld ? undefined : STROKE_MS);
  return __SIM_INPUT__[kind](fromAgent(point1), fromAgent(point2), { ms });
}

async function tapBeforeTyping({ x, y }) {
  __SIM_INPUT__.tap(x, y);
  await settle(time.isHeld ? ACTION_MS : BEFORE_TYPING_MS);
}

/** Performs one step, and keeps the record of it. */
class Hand {
  record = { point: null, box: null, text: "", params: {}, gestures: [] };

  async perform(gesture, result) {
    this.record.gestures.push(gesture);
    // The launcher stays mounted, and its page and its edit mode are in no state.
    if (!activeApp() && ["SWIPE", "DRAG", "LONG_PRESS"].includes(gesture.type)) used.isStale = true;
    await withOwnScrollEvents(() => drive(result, LONGEST_GESTURE_MS + (gesture.duration ?? 0)));
    await settle();
    await importsLoaded();
  }

  key(name) {
    return this.perform({ type: name.toUpperCase() }, __SIM_INPUT__[name]());
  }

  async wait(seconds) {
    this.record.gestures.push({ type: "WAIT", value: seconds });
    await letTimePass(seconds * 1000);
    await settle();
  }

  /** `kind` is "swipe" or "drag". */
  slide(kind, from, to) {
    const gesture = { type: kind.toUpperCase(), point1: toAgent(from), point2: toAgent(to) };
    return this.perform(gesture, stroke(kind, gesture));
  }

  aimAt({ element, point, params = {} }) {
    Object.assign(this.record, {
      point: toAgent(point),
      box: pixelBox(element),
      text: labelOf(element),
      params,
    });
  }

  touch(target) {
    const { point, gesture = "tap" } = target;
    this.aimAt(target);
    const held = gesture === "longPress" ? { duration: LONG_PRESS_MS } : {};
    const touching = __SIM_INPUT__[gesture](point.x, point.y, held.duration);
    return this.perform({ type: GESTURE_NAMES[gesture], point: toAgent(point), ...held }, touching);
  }

  /** Replace a field's text. For an agent, the tap and the typing are one action. */
  async write(target, text) {
    const { element, point } = target;
    if (element.readOnly) throw new StepFailed("disabled", `${describeField(element)} is read-only`);
    this.aimAt(target);
    const focusedBefore = document.activeElement;
    // The tap may hand the focus to another field, as a search bar that opens a search page does.
    const hasFocus = (field = document.activeElement) => field && isField(field) && (field !== focusedBefore || field === element);
    let aim = { point: toAgent(point) };
    await tapBeforeTyping(point);
    if (!hasFocus()) {
      // The text would come too early, so the tap is an action of its own.
      await this.perform({ type: "CLICK", ...aim }, null);
      aim = {};
    }
    if (!hasFocus()) throw new StepFailed("refused", `${describeField(element)} took no focus`);
    const field = document.activeElement;
    const typing = field.matches("select")
      ? chooseOption(field, text)
      : __SIM_INPUT__.type(text, { clear: true });
    await this.perform({ type: "TYPE", ...aim, value: text, clear: true }, typing);
  }

  /** Swipe so that a scroller's content moves back by about `distance`. Gives how far it really moved. */
  async scroll(scroller, axis, distance, gain = SWIPE_GAIN) {
    const along = axis === AXES.x ? "x" : "y";
    const forward = Math.sign(distance);
    const [low, high] = [EDGE, screenBox()[axis.end] - EDGE];
    const room = (point) => (forward > 0 ? point[along] - low : high - point[along]);
    const wanted = Math.max(Math.abs(distance) / gain, SHORTEST_SWIPE);
    const starts = [...grips(scroller, axis)].filter((point) => point[along] >= low && point[along] <= high);
    const from = starts.find((point) => room(point) >= wanted) ?? starts.sort((a, b) => room(b) - room(a))[0];
    if (!from || room(from) < SHORTEST_SWIPE) return 0;
    const before = scroller[axis.offset];
    await this.slide("swipe", from, {
      ...from,
      [along]: from[along] - forward * Math.min(wanted, room(from)),
    });
    return scroller[axis.offset] - before;
  }

  /** One swipe that brings an element nearer the middle of its scrollers. Gives whether anything moved. */
  async scrollTowards(element) {
    const frames = framesOf(element);
    for (const [depth, scroller] of [...frames.entries()].reverse()) {
      const inner = frames.slice(0, depth).findLast(scrollsAtAll) ?? element;
      for (const axis of [AXES.y, AXES.x].filter((candidate) => scrolls(scroller, candidate))) {
        const view = visibleBox(scroller);
        const distance = middle(boxOf(inner), axis) - middle(view, axis);
        if (Math.abs(distance) < extent(view, axis) / 8 || !canScroll(scroller, axis, distance)) continue;
        if (await this.scroll(scroller, axis, distance)) return true;
      }
    }
    return false;
  }

  /** Page through the lists in front, which may hold only the rows in sight, until `found()`. */
  async pageUntil(found, ways = null) {
    const list = mainList();
    for (const forward of list ? (ways?.(list) ?? [1, -1]) : []) {
      for (let swipes = 0; swipes < MAX_SWIPES && canScroll(list, AXES.y, forward); swipes += 1) {
        const moved = await this.scroll(list, AXES.y, forward * extent(visibleBox(list), AXES.y) * 0.9);
        if (found()) return true;
        if (!moved) break;
      }
    }
    return false;
  }

  /** Let time pass while the app has something scheduled. The wait counts only if it helped. */
  async waitUntil(found) {
    const expected = (timer) => timer.due <= time.now + MAX_WAIT_SECONDS * 1000;
    for (
      let seconds = 1;
      seconds <= MAX_WAIT_SECONDS && [...time.timers.values()].some(expected);
      seconds += 1
    ) {
      await settle(1000);
      if (!found()) continue;
      this.record.gestures.push({ type: "WAIT", value: seconds });
      return true;
    }
    return false;
  }

  /**
   * Get one of `find()`'s targets ({element, gesture, params}) under the finger, and give it with its point.
   * `name` says what is sought, and `whyMissing()` may add to the message when there is none.
   */
  async reach(name, find, whyMissing = () => "") {
    const open = () => find().filter(({ element, gesture }) => !isCovered(element, gesture));
    for (let swipes = 0; swipes <= MAX_SWIPES; swipes += 1) {
      const targets = find();
      const usable = targets.filter(({ element }) => !isDisabled(element));
      for (const target of usable) {
        const point = touchPoint(target.element, target.gesture);
        if (point) return { ...target, point };
      }
      if (targets.length && !usable.length) {
        if (await this.waitUntil(() => find().some(({ element }) => !isDisabled(element)))) continue;
        throw new StepFailed("disabled", `${name} is disabled`);
      }
      if (keyboardIsOpen()) {
        await this.key("back");
        if (keyboardIsOpen())
          throw new StepFailed("covered", `the keyboard hides ${name} and does not close`);
      } else if (targets.length) {
        const next = usable.find(({ element, gesture }) => !isCovered(element, gesture));
        if (next && (await this.scrollTowards(next.element))) continue;
        const cover = coverOf((next ?? usable[0]).element);
        const message = `${name} is covered by ${cover ? describe(cover) : "the edge of the screen"}`;
        if (next || !(await this.waitUntil(() => open().length))) throw new StepFailed("covered", message);
      } else {
        const failure = new StepFailed(
          "missing",
          `${name} is not on this page${whyMissing()}`,
          await listControls(),
        );
        const found = () => find().length > 0;
        if (!(await this.waitUntil(found)) && !(await this.pageUntil(found))) throw failure;
      }
    }
    throw new StepFailed("out-of-reach", `${name} is still out of reach after ${MAX_SWIPES} swipes`);
  }
}

function mainList() {
  const area = (element) => extent(visibleBox(element), AXES.x) * extent(visibleBox(element), AXES.y);
  const lists = inForeground("*").filter((e) => e.scrollHeight > e.clientHeight && scrolls(e, AXES.y));
  return lists.filter((e) => canBeSwiped(e) && !isWheel(e)).sort((a, b) => area(b) - area(a))[0];
}

function canScroll(scroller, axis, distance) {
  const room = scroller[axis.full] - scroller[axis.shown];
  // A list laid out in reverse, as chats are, counts its offset from the far end, in negative numbers.
  const reversed =
    getComputedStyle(scroller).flexDirection === (axis === AXES.y ? "column-reverse" : "row-reverse");
  const offset = scroller[axis.offset] + (reversed ? room : 0);
  return (distance > 0 ? room - offset : offset) > 1;
}

const describeField = (field) =>
  labelOf(field) ? `the field ${JSON.stringify(labelOf(field))}` : "the field";

/** The browser draws a select's list outside the page, where no simulated gesture lands. */
function chooseOption(select, text) {
  const options = [...select.options];
  const option = options.find((o) => tidy(o.text) === tidy(text)) ?? options.find((o) => o.value === text);
  if (!option) {
    const known = options.filter((o) => o.value).map((o) => JSON.stringify(o.text));
    throw new StepFailed("missing", `the option ${JSON.stringify(text)} is not among ${known.join(", ")}`);
  }
  option.selected = true;
  for (const type of ["input", "change"]) select.dispatchEvent(new Event(type, { bubbles: true }));
}
