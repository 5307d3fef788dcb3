// An app's navigation declaration: which locations exist, and where each transition leads.

import { holds } from "./conditions.js";

export const pathOf = (location) => location.split("?")[0];

const given = (search) => Object.entries(search ?? {}).filter(([, value]) => value !== null);
const wildcardCount = (route) => route.path.split(/[:*]/).length;
const statesOf = (route) => (route.uiStates?.length ? route.uiStates : [{}]);
const actionsOf = (route) => statesOf(route).flatMap((state) => state.actions ?? []);

export class Declaration {
  constructor(appId, { routes = [], transitions = [] }) {
    this.appId = appId;
    // The most literal route wins, so that /alarm/new is not taken for /alarm/:id.
    this.routes = routes.toSorted((a, b) => wildcardCount(a) - wildcardCount(b));
    this.transitions = transitions;
    const home = routes.find(({ entryPoint }) => ["home", "both"].includes(entryPoint)) ?? routes[0];
    this.home = home ? join(home.path, given(statesOf(home)[0].search)) : "/";
  }

  /** The route, fullest state, parameters and query of a location such as "/note/n1?dialog=delete". */
  locate(location) {
    const path = pathOf(location);
    const search = Object.fromEntries(new URLSearchParams(location.slice(path.length)));
    const route = this.routes.find((candidate) => matchPath(candidate.path, path));
    const states = route ? statesOf(route).filter((state) => isState(route, state, search)) : [];
    if (states.length === 0) throw this.#error(`"${location}" is not a declared state`);
    const [state] = states.toSorted((a, b) => given(b.search).length - given(a.search).length);
    return { location, path, route, state, search, params: matchPath(route.path, path) };
  }

  /** Of several transitions with one id, the one that can be taken from `place`. */
  transition(id, place) {
    const named = this.transitions.filter((transition) => transition.id === id);
    if (named.length === 0) throw this.#error(`transition "${id}" is not declared`);
    return named.find((transition) => leaves(transition, place)) ?? named[0];
  }

  action(id, place) {
    const action = [place.route, ...this.routes].flatMap(actionsOf).find((candidate) => candidate.id === id);
    if (!action) throw this.#error(`action "${id}" is not declared`);
    return action;
  }

  checkActionAt(action, place) {
    if (!actionsOf(place.route).includes(action)) {
      throw this.#error(`action "${action.id}" is not declared on "${place.route.path}"`);
    }
  }

  /** The location to which `transition` leads. `params` are the control's, over those of the place. */
  target(transition, place, params, data) {
    const { id, cases } = transition;
    if (!leaves(transition, place)) {
      throw this.#error(`transition "${id}" is not declared from "${place.location}"`);
    }
    const facts = { data, search: place.search, params: { ...place.params, ...params } };
    const branch = cases?.length ? cases.find(({ when }) => holds(when, facts)) : transition;
    if (!branch) throw this.#error(`no case of transition "${id}" applies; end them with op "always"`);

    const path = (branch.to ?? transition.to).replace(/:(\w+)/g, (_, name) => {
      if (facts.params[name] === undefined) throw this.#error(`transition "${id}" needs "${name}"`);
      return encodeURIComponent(facts.params[name]);
    });
    const search = {
      ...pick(place.search, transition.preserveParams ?? []),
      ...(branch.search ?? transition.search),
      ...pick(params, Object.keys(branch.searchParams ?? transition.searchParams ?? {})),
    };
    return this.locate(join(path, given(search))).location;
  }

  #error(message) {
    return new Error(`${this.appId}: ${message} (see its navigation declaration)`);
  }
}

function pick(values, keys) {
  return Object.fromEntries(keys.filter((key) => values[key] !== undefined).map((key) => [key, values[key]]));
}

function join(path, pairs) {
  return pairs.length ? `${path}?${new URLSearchParams(pairs)}` : path;
}

/** The path's parameters, or null if it does not fit the pattern. */
function matchPath(pattern, path) {
  const wanted = pattern.split("/");
  const parts = path.split("/");
  const params = {};
  for (const [index, part] of wanted.entries()) {
    if (part === "*") return params;
    if (part.startsWith(":") && parts[index]) params[part.slice(1)] = decodeURIComponent(parts[index]);
    else if (part !== parts[index]) return null;
  }
  return parts.length === wanted.length ? params : null;
}

/** In a constraint, "*" asks for any value and null for none. */
function satisfies(search, constraint) {
  return Object.entries(constraint ?? {}).every(([key, wanted]) => {
    if (wanted === null) return !(key in search);
    return wanted === "*" ? Boolean(search[key]) : search[key] === String(wanted);
  });
}

function isState(route, state, search) {
  const known = { ...route.queryParams, ...state.search };
  return satisfies(search, state.search) && Object.keys(search).every((key) => key in known);
}

function leaves({ from }, place) {
  return [from ?? []].flat().some((source) => {
    const { path, search } = typeof source === "string" ? { path: source } : source;
    return (path === "*" || matchPath(path, place.path)) && satisfies(place.search, search);
  });
}
