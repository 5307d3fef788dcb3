// Picker wheels: a column of rows, in which the row in the middle is the value.

const MAX_WHEEL_MOVES = 40;

function rowsOf(wheel) {
  const options = [...wheel.querySelectorAll('[role="option"]')];
  return options.length ? options : [...wheel.children].filter((row) => tidy(row.textContent));
}

/** A list box, or a scroller of short rows padded at both ends so that each can reach the middle. */
function isWheel(element) {
  if (element.matches('[role="listbox"]')) return true;
  const { firstElementChild: first, lastElementChild: last, childElementCount } = element;
  if (childElementCount < 4 || !scrolls(element, AXES.y)) return false;
  const padded = [first, last].every((end) => !tidy(end.textContent) && end.offsetHeight > 0);
  return padded && rowsOf(element).every((row) => !row.childElementCount);
}

const wheelLabels = (wheel) =>
  [...givenNames(wheel), wheel.previousElementSibling?.innerText ?? ""].map(tidy);

const valueOfRow = (row) => dayIn(tidy(row.textContent)) ?? tidy(row.textContent);

/** "7" and 7 both name the row "07". */
function rowShows(row, value) {
  const text = tidy(row.textContent);
  const numeric = (candidate) => /^\d+$/.test(candidate);
  return sameWords(text, value) || (numeric(text) && numeric(value) && Number(text) === Number(value));
}

/** A number also names the row that adds only a unit to it, and words the one row that holds them. */
function findRow(rows, value) {
  const exact = rows.find((row) => rowShows(row, value) || valueOfRow(row) === value);
  if (exact || !tidy(value)) return exact;
  const fits = /^\d+$/.test(value)
    ? (text) => Number(text.match(/^(\d+)\D+$/)?.[1]) === Number(value)
    : (text) => containsWords(text, value);
  const near = rows.filter((row) => fits(tidy(row.textContent)));
  refuseSeveralReadings(
    `the row ${JSON.stringify(value)}`,
    near.map((row) => tidy(row.textContent)),
  );
  return near[0];
}

function findWheel(which = 0) {
  const rendered = inForeground("*").filter((element) => isWheel(element) && isRendered(element));
  const uncovered = rendered.filter((wheel) => !isCovered(wheel));
  const wheels = uncovered.length ? uncovered : rendered;
  if (typeof which === "number") return wheels.slice(which, which + 1);
  return wheels.filter((wheel) => wheelLabels(wheel).some((label) => sameWords(label, which)));
}

async function pick(hand, { wheel: which, value }) {
  if (which === undefined && dayOf(value) && monthGrid()) return pickDay(hand, dayOf(value));
  const name = which === undefined ? "a wheel" : `the wheel ${JSON.stringify(which)}`;
  const others = () => {
    const labels = inForeground("*")
      .filter((e) => isWheel(e) && isRendered(e))
      .map((e) => wheelLabels(e)[0]);
    const listed = labels.map((label, index) => (label ? `${index} ${JSON.stringify(label)}` : index));
    return labels.length ? `; its wheels are ${listed.join(", ")}` : "";
  };
  const find = () => findWheel(which).map((element) => ({ element }));
  const target = await hand.reach(name, find, others);
  const wanted = String(value);
  const turns = [];
  for (let moves = 0; ; moves += 1) {
    const wheel = findWheel(which)[0] ?? target.element;
    const offset = (row) => middle(boxOf(row), AXES.y) - middle(boxOf(wheel), AXES.y);
    const rows = rowsOf(wheel).sort((a, b) => Math.abs(offset(a)) - Math.abs(offset(b)));
    const row = findRow(rows, wanted);
    if (!row) {
      const all = [...new Set(rowsOf(wheel).map((each) => tidy(each.textContent)))].join(", ");
      throw new StepFailed("missing", `${name} has no row ${JSON.stringify(wanted)}, only ${all}`);
    }
    if (row === rows[0]) break;
    if (moves === MAX_WHEEL_MOVES) throw new StepFailed("refused", `${name} does not stop at ${wanted}`);
    const point = (row.matches('[role="option"]') || isPressable(row)) && moves % 4 < 3 && touchPoint(row);
    if (point) await hand.touch({ element: row, point });
    else await turnWheel(hand, wheel, offset(row), turns);
  }
  hand.aimAt(target);
  hand.record.text = wheelLabels(target.element).find(Boolean) ?? "";
}

/**
 * A wheel that snaps to each row that it nears goes further than a list, and by no fixed share. So `turns` keeps how
 * far the finger and the wheel went each time, and the next swipe lies between the nearest two of those.
 */
async function turnWheel(hand, wheel, distance, turns) {
  const scroller = [wheel, ...wheel.querySelectorAll("*")].find((element) => scrolls(element, AXES.y));
  if (!scroller) {
    const from = touchPoint(wheel);
    const y = Math.min(Math.max(from.y - distance, EDGE), config.height - EDGE);
    return hand.slide("swipe", from, { x: from.x, y });
  }
  const gain = Math.abs(distance) / strokeFor(Math.abs(distance), turns);
  const firstRowAt = () => boxOf(rowsOf(wheel)[0]).top;
  const before = firstRowAt();
  await hand.scroll(scroller, AXES.y, distance, gain);
  const moved = before - firstRowAt();
  const { point1, point2 } = hand.record.gestures.at(-1) ?? {};
  if (!point1) return;
  const finger = Math.abs(fromAgent(point1).y - fromAgent(point2).y);
  turns.push({ finger, wheel: Math.abs(withoutLaps(wheel, moved, finger * gain * Math.sign(distance))) });
}

function strokeFor(distance, turns) {
  const byFinger = turns.toSorted((one, other) => one.finger - other.finger);
  const same = byFinger.find(({ wheel }) => Math.abs(wheel - distance) < 2);
  if (same) return same.finger;
  const far = byFinger.find(({ wheel }) => wheel > distance);
  const near = byFinger.findLast(({ wheel, finger }) => wheel < distance && finger < (far?.finger ?? Infinity));
  if (!far) return near ? near.finger * (near.wheel ? distance / near.wheel : 2) : distance / SWIPE_GAIN;
  const { finger = 0, wheel = 0 } = near ?? {};
  return finger + ((far.finger - finger) * (distance - wheel)) / (far.wheel - wheel);
}

/** A wheel without ends shows its first rows again after its last, and jumps back by a lap when it gets there. */
function withoutLaps(wheel, moved, expected) {
  const rows = rowsOf(wheel);
  const again = rows.slice(1).find((row) => row.textContent === rows[0].textContent);
  const lap = again && boxOf(again).top - boxOf(rows[0]).top;
  return lap ? moved + lap * Math.round((expected - moved) / lap) : moved;
}
