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

/** "7" and 7 both name the row "07". */
function rowShows(row, value) {
  const text = tidy(row.textContent);
  const numeric = (candidate) => /^\d+$/.test(candidate);
  return sameWords(text, value) || (numeric(text) && numeric(value) && Number(text) === Number(value));
}

/** A number also names the row that adds only a unit to it, and words the one row that holds them. */
function findRow(rows, value) {
  const exact = rows.find((row) => rowShows(row, value));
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
    else await turnWheel(hand, wheel, offset(row));
  }
  hand.aimAt(target);
  hand.record.text = wheelLabels(target.element).find(Boolean) ?? "";
}

async function turnWheel(hand, wheel, distance) {
  const scroller = [wheel, ...wheel.querySelectorAll("*")].find((element) => scrolls(element, AXES.y));
  if (scroller) return hand.scroll(scroller, AXES.y, distance);
  const from = touchPoint(wheel);
  const y = Math.min(Math.max(from.y - distance, EDGE), config.height - EDGE);
  return hand.slide("swipe", from, { x: from.x, y });
}
