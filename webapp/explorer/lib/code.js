// Python source, lightly coloured.

import { h } from "./dom.js";

const KINDS = {
  comment: /#.*/,
  string: /[fr]?(?:"""[^]*?"""|"(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*')/,
  constant: /\b(?:True|False|None|\d+(?:\.\d+)?)\b/,
  keyword: /\b(?:and|as|async|await|class|def|elif|else|for|from|if|import|in|is|not|or|return|yield)\b/,
};
const TOKEN = new RegExp(
  Object.entries(KINDS)
    .map(([kind, pattern]) => `(?<${kind}>${pattern.source})`)
    .join("|"),
  "g",
);

export function codeBlock(source, file) {
  const parts = [];
  let cursor = 0;
  for (const match of source.matchAll(TOKEN)) {
    const kind = Object.keys(KINDS).find((each) => match.groups[each] !== undefined);
    parts.push(source.slice(cursor, match.index), h(`span.${kind}`, match[0]));
    cursor = match.index + match[0].length;
  }
  const copy = ({ target }) =>
    navigator.clipboard.writeText(source).then(
      () => (target.textContent = "Copied"),
      () => (target.textContent = "Not allowed"),
    );
  return h(
    "figure.source",
    h("figcaption", h("code", file), h("button.small", { onclick: copy }, "Copy")),
    h("pre", { tabindex: 0 }, parts, source.slice(cursor)),
  );
}
