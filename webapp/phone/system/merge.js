// How a patch changes a value: objects merge, and everything else is replaced.

const APPEND = /^(\w+)\[\]$/;
const MATCH = /^(\w+)\[(\w+)=(.+)\]$/;

export const isObject = (value) => typeof value === "object" && value !== null && !Array.isArray(value);

/** The key `list[]` appends; `list[field=value]` merges into each match, or deletes it given null. */
export function merge(value, patch) {
  if (!isObject(value) || !isObject(patch)) return patch;
  const merged = new Map(Object.entries(value));
  for (const [key, change] of Object.entries(patch)) {
    const [, name, field, wanted] = key.match(APPEND) ?? key.match(MATCH) ?? [];
    const list = merged.get(name);
    if (name === undefined) {
      merged.set(key, merge(merged.get(key), change));
    } else if (field === undefined) {
      merged.set(name, (Array.isArray(list) ? list : []).concat(change));
    } else if (Array.isArray(list)) {
      merged.set(name, changeMatches(list, field, wanted, change));
    }
  }
  return Object.fromEntries(merged);
}

function changeMatches(list, field, wanted, change) {
  return list.flatMap((item) => {
    if (!isObject(item) || String(item[field]) !== wanted) return [item];
    return change === null ? [] : [merge(item, structuredClone(change))];
  });
}
