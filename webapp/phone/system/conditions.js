// The conditions of a declaration. Each is true, false, or undefined when it cannot be decided.

const REF_STEP = /\[([^\]=!]+)(!?=)([^\]]*)\]|[^.[\]]+/g;
const PLACEHOLDER = /^\{(\w+)\}$/;

/** `facts` has the app's `data`, the `params` in scope and the current `search`. */
export function holds(condition, facts) {
  return Object.hasOwn(OPERATORS, condition?.op) ? OPERATORS[condition.op](condition, facts) : undefined;
}

const OPERATORS = {
  always: () => true,
  and: ({ items }, facts) => decide(items, facts, false),
  or: ({ items }, facts) => decide(items, facts, true),
  not: ({ item }, facts) => negate(holds(item, facts)),

  exists: ({ ref }, facts) => (operand(ref, facts) ?? "") !== "",
  in: ({ left, right }, facts) => right.includes(operand(left, facts)),
  match: ({ left, right }, facts) => new RegExp(right).test(operand(left, facts) ?? ""),
  gt: ({ left, right }, facts) => number(left, facts) > right,
  gte: ({ left, right }, facts) => number(left, facts) >= right,
  lt: ({ left, right }, facts) => number(left, facts) < right,
  lte: ({ left, right }, facts) => number(left, facts) <= right,

  eq: ({ left, right = null, ref, equals = null }, facts) =>
    left ? operand(left, facts) === right : isEqual(lookUp(ref, facts), equals),
  equals: ({ ref, value }, facts) => isEqual(lookUp(ref, facts), value),
  notEquals: (condition, facts) => negate(OPERATORS.equals(condition, facts)),
  notEmpty: (condition, facts) => listAt(condition, facts)?.some(() => true),
  empty: (condition, facts) => negate(OPERATORS.notEmpty(condition, facts)),
  memberOf(condition, facts) {
    const wanted = facts.params[condition.param];
    const field = condition.field ?? "$value";
    if (wanted === undefined) return undefined;
    return listAt(condition, facts)?.some(
      (item) => `${field === "$value" ? item : item?.[field]}` === `${wanted}`,
    );
  },
  paramEq: ({ param, ref }, facts) =>
    facts.params[param] === undefined ? undefined : `${facts.params[param]}` === `${lookUp(ref, facts)}`,
  paramNeq: (condition, facts) => negate(OPERATORS.paramEq(condition, facts)),
};

const negate = (verdict) => (verdict === undefined ? undefined : !verdict);
const isEqual = (value, wanted) => (value === undefined ? undefined : value === wanted);
const number = (reference, facts) => Number(operand(reference, facts) ?? NaN);

function decide(items, facts, decisive) {
  const verdicts = items.map((item) => holds(item, facts));
  if (verdicts.includes(decisive)) return decisive;
  return verdicts.includes(undefined) ? undefined : !decisive;
}

function operand({ ref, key }, facts) {
  if (ref === "appState") return lookUp(key, facts) ?? null;
  return (ref === "search" ? facts.search : facts.params)[key] ?? null;
}

function listAt({ ref, filterFn }, facts) {
  const list = lookUp(ref, facts);
  if (!Array.isArray(list)) return undefined;
  if (!filterFn) return list;
  const keep = new Function(`return (${filterFn});`)();
  return list.filter((item) => keep(item, facts.data));
}

/** Dots walk fields, `[f={param}]` picks one record, and `[f=value]` or `[f!=value]` filters a list. */
function lookUp(ref, { data, params }) {
  let value = data;
  for (const [step, field, operator, wanted] of ref.matchAll(REF_STEP)) {
    const param = (wanted ?? step).match(PLACEHOLDER)?.[1];
    if (param && params[param] === undefined) return undefined;
    if (field === undefined) {
      value = value?.[param ? params[param] : step];
    } else if (Array.isArray(value)) {
      const fits = (item) =>
        (`${item?.[field]}` === `${param ? params[param] : wanted}`) === (operator === "=");
      value = param ? value.find(fits) : value.filter(fits);
    } else {
      return undefined;
    }
  }
  return value;
}
