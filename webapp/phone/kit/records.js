// Small helpers for an app's data.

const MONTHS = ["Jan", "Feb", "Mar", "Apr", "May", "Jun", "Jul", "Aug", "Sep", "Oct", "Nov", "Dec"];

/** "n4" after "n1" to "n3". It depends on the records alone, so a replay gives the same ids. */
export function nextId(prefix, records) {
  const numbers = records.map(({ id }) => Number(String(id).slice(prefix.length))).filter(Number.isInteger);
  return `${prefix}${Math.max(0, ...numbers) + 1}`;
}

/** A handler that inverts a boolean field. */
export const flip = (record, key) => () => {
  record[key] = !record[key];
};

export function remove(list, record) {
  if (list.includes(record)) list.splice(list.indexOf(record), 1);
}

/** "2025-03-14 18:05" reads "18:05" on that day and "Mar 14" on any other. */
export function shortTime(time, now) {
  const [date, clock] = time.split(" ");
  const [, month, day] = date.split("-").map(Number);
  return now.startsWith(date) ? clock : `${MONTHS[month - 1]} ${day}`;
}
