// What several screens share.

import { avatar, row, tabBar } from "/kit/index.js";

export const money = (amount) => `$${Number(amount).toFixed(2)}`;

export function tabs(page, current) {
  const tab = (label, icon, control) => ({ label, icon, control, current: label === current });
  return tabBar([
    tab("Shop", "home", page.go("tab.home")),
    tab("Cart", "cart", page.go("tab.cart")),
    tab("Account", "person", page.go("tab.account")),
  ]);
}

export function itemRow(page, { id, name, price, stock }, end) {
  const detail = stock > 0 ? money(price) : `${money(price)} · Sold out`;
  return row(name, page.go("item.open", { itemId: id }), { start: avatar(name), detail, end });
}

/** A line of the cart has the id of its item. */
export const cartLine = ({ cart }, item) => cart.find(({ id }) => id === item.id);

/** Adds one, unless the cart already holds all that is in stock. */
export function addToCart(data, item) {
  const line = cartLine(data, item);
  if ((line?.quantity ?? 0) >= item.stock) return;
  if (line) line.quantity += 1;
  else data.cart.push({ id: item.id, name: item.name, quantity: 1 });
}
