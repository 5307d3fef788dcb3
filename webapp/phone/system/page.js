// What a screen is given: its app's data, its place, and controls bound to the declaration.

import { readClock } from "./clock.js";
import { holds } from "./conditions.js";
import { state } from "./store.js";
import { goBack, navigate } from "./tasks.js";

const HANDLERS = { tap: "onTap", longPress: "onLongPress", doubleTap: "onDoubleTap" };
const OMITTED = Object.freeze({ omitted: true });

/** The screen's record has been deleted, or a link named one that never existed. */
export class MissingRecord extends Error {}

export function createPage({ id: appId, declaration }, place) {
  const data = state.apps[appId];
  const isRuledOut = (condition, params) =>
    holds(condition, { data, search: place.search, params: { ...place.params, ...params } }) === false;

  function bindAction(id, params, gesture, handlerName, handler) {
    const action = declaration.action(id, place);
    if (isRuledOut(action.condition, params)) return OMITTED;
    return {
      ...tags("action", id, gesture, params),
      [handlerName](value) {
        declaration.checkActionAt(action, place);
        handler(value);
      },
    };
  }

  const { date, formatted, timestamp } = readClock();
  return {
    data,
    params: place.params,
    search: place.search,
    state: place.state.id,
    now: `${date} ${formatted}`,
    timestamp,
    temp: pageLocalState(data, place.path),
    goBack,
    back: { ...tags("trigger", "system.back", "tap"), onTap: () => goBack() },

    go(id, params = {}) {
      const transition = declaration.transition(id, place);
      if (isRuledOut(transition.ui?.condition, params)) return OMITTED;
      const gesture = transition.ui?.gesture in HANDLERS ? transition.ui.gesture : "tap";
      return {
        ...tags("trigger", id, gesture, params),
        [HANDLERS[gesture]]: () =>
          navigate(declaration.target(transition, place, params, data), transition.mode),
      };
    },

    act(id, handler, params = {}, gesture = "tap") {
      if (typeof handler !== "function" || !(gesture in HANDLERS)) {
        throw new Error(
          `write page.act("${id}", handler, params, gesture); gestures: ${Object.keys(HANDLERS)}`,
        );
      }
      return bindAction(id, params, gesture, HANDLERS[gesture], handler);
    },

    input: (id, handler, params = {}) => bindAction(id, params, "tap", "onInput", handler),

    record(list, id) {
      const found = list.find((item) => String(item.id) === String(id));
      if (!found) throw new MissingRecord();
      return found;
    },
  };
}

function tags(kind, id, gesture, params = {}) {
  return {
    [`data-${kind}`]: id,
    [`data-${kind}-type`]: gesture,
    [`data-${kind}-params`]: Object.keys(params).length ? JSON.stringify(params) : null,
  };
}

/** Joins `_temp` on its first write, so that drawing a page never changes the state. */
function pageLocalState(data, path) {
  return new Proxy(data._temp?.[path] ?? {}, {
    set(values, key, value) {
      values[key] = value;
      data._temp = { ...data._temp, [path]: values };
      return true;
    },
  });
}
