// A view's address: #/view/subject?key=value

function decoded(text) {
  try {
    return decodeURIComponent(text);
  } catch {
    return text;
  }
}

export function address() {
  const [, view, subject, search] = location.hash.match(/^#?\/?([^/?]*)\/?([^?]*)\??(.*)$/s);
  return { view, subject: decoded(subject), query: Object.fromEntries(new URLSearchParams(search)) };
}

export function link(view, subject = "", query = {}) {
  const given = Object.entries(query).filter(([, value]) => ![null, undefined, ""].includes(value));
  const search = new URLSearchParams(given).toString().replaceAll("%2F", "/");
  return `#/${view}${subject && `/${encodeURIComponent(subject)}`}${search && `?${search}`}`;
}

/** The present address with these keys changed. */
export function here(changes) {
  const { view, subject, query } = address();
  return link(view, subject, { ...query, ...changes });
}

/** The browser tells of a new address only later, and a key pressed meanwhile would act on the old one. */
function moveTo(changes, way) {
  const next = here(changes);
  if (next === location.hash) return;
  history[way](null, "", next);
  dispatchEvent(new HashChangeEvent("hashchange"));
}

export const go = (changes) => moveTo(changes, "pushState");

/** For changes too small for the Back button, such as each letter of a search. */
export const adjust = (changes) => moveTo(changes, "replaceState");
