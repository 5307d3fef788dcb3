// Days, as a month's grid or the rows of a wheel show them. A step names one as YYYY-MM-DD.

const ISO_DAY = /^(\d{4})-(\d\d)-(\d\d)$/;
const MONTH_NAME = /\b(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)(uary|ruary|ch|il|e|y|ust|t|tember|ober|ember)?\b/i;
const NEAR_DAYS = [/^(今天|today)$/i, /^(明天|tomorrow)$/i];
const SHORTEST_MONTH = 28;
const MAX_MONTHS_AWAY = 36;

const isoDay = (year, month, day) => new Date(Date.UTC(year, month - 1, day)).toISOString().slice(0, 10);

/** The day of a moment as a record keeps it: in milliseconds, or as a text that begins with the day. */
function dayOf(moment) {
  if (!/^\d{13}$/.test(moment)) return ISO_DAY.exec(String(moment).slice(0, 10))?.[0] ?? null;
  const date = new Date(Number(moment));
  return isoDay(date.getFullYear(), date.getMonth() + 1, date.getDate());
}

/** Without a year, the nearest such month is meant. */
function monthIn(text) {
  const name = text.match(MONTH_NAME)?.[1].toLowerCase();
  const month = name ? "janfebmaraprmayjunjulaugsepoctnovdec".indexOf(name) / 3 + 1 : Number(text.match(/(\d{1,2})\s*月/)?.[1]);
  if (!month) return null;
  const today = new Date();
  const nearest = today.getFullYear() + Math.round((today.getMonth() + 1 - month) / 12);
  return { year: Number(text.match(/(?<!\d)\d{4}(?!\d)/)?.[0] ?? nearest), month };
}

function dayIn(text) {
  const [today, ahead] = [new Date(), NEAR_DAYS.findIndex((words) => words.test(text))];
  if (ahead >= 0) return isoDay(today.getFullYear(), today.getMonth() + 1, today.getDate() + ahead);
  const [named, day] = [monthIn(text), text.replace(/\d{4}|\d+\s*月/g, "").match(/\d{1,2}/)];
  return named && day ? isoDay(named.year, named.month, Number(day[0])) : null;
}

/** Like controls that count from 1 through a month, under a heading that names it. */
const monthGrid = once(() => {
  const numberOn = (cell) => Number(ownRunsOf(cell).find((text) => /^\d{1,2}$/.test(text)));
  const numbered = controlsInFront().filter((element) => !element.matches(TAGGED) && numberOn(element));
  for (const like of numbered.length < SHORTEST_MONTH ? [] : Map.groupBy(numbered, shapeOf).values()) {
    const rest = like.slice(like.findIndex((cell) => numberOn(cell) === 1));
    const end = rest.findIndex((cell, at) => numberOn(cell) !== at + 1);
    const cells = end < 0 ? rest : rest.slice(0, end);
    if (cells.length < SHORTEST_MONTH || cells.length > 31 || isCovered(cells[0])) continue;
    const above = textRuns().filter(({ element }) => boxOf(element).bottom <= boxOf(cells[0]).top);
    const heading = above.map(({ text }) => monthIn(text)).findLast(Boolean);
    if (heading) return { ...heading, cells };
  }
  return null;
});

/** The step that picks a cell of the grid; null for any other control. */
function nameDay(control) {
  const grid = monthGrid();
  const day = grid ? grid.cells.indexOf(control) + 1 : 0;
  return day ? { id: "system.pick", params: { value: isoDay(grid.year, grid.month, day) } } : null;
}

async function pickDay(hand, value) {
  const [year, month, day] = value.match(ISO_DAY).slice(1).map(Number);
  const away = (year - monthGrid().year) * 12 + month - monthGrid().month;
  if (Math.abs(away) > MAX_MONTHS_AWAY) throw new StepFailed("out-of-reach", `${value} is over ${MAX_MONTHS_AWAY} months away`);
  for (let turns = 0; turns < Math.abs(away) && monthGrid(); turns += 1) {
    const y = middle(boxOf(monthGrid().cells[14]), AXES.y);
    const ends = [0.8, 0.2].map((share) => ({ x: config.width * share, y }));
    await hand.slide("swipe", ...(away > 0 ? ends : ends.reverse()));
  }
  const cell = monthGrid()?.month === month && monthGrid().cells[day - 1];
  if (!cell) throw new StepFailed("missing", `the month's grid does not turn to ${value}`);
  await hand.touch(await hand.reach(`the day ${value}`, () => [{ element: cell }]));
}
