// The cart, and turning it into an order.

import {
  bar,
  button,
  combine,
  dialog,
  field,
  h,
  iconButton,
  nextId,
  note,
  optionRows,
  remove,
  row,
  screen,
  section,
  settingRow,
} from "/kit/index.js";
import { addToCart, money, tabs } from "./parts.js";

const DELIVERIES = {
  standard: ["Standard", "checkout.delivery.select.standard"],
  express: ["Express", "checkout.delivery.select.express"],
};
const DELIVERY_FEES = { standard: 0, express: 6 };
const FIRST_ORDER_NUMBER = 1040;

const itemOf = (page, line) => page.record(page.data.items, line.id);

function subtotal(page) {
  return page.data.cart.reduce((sum, line) => sum + itemOf(page, line).price * line.quantity, 0);
}

function totalBar(total, control) {
  return control && bar(h("span.grow", null, "Total ", h("span.strong", null, money(total))), control);
}

function lineRow(page, line) {
  const { data } = page;
  const item = itemOf(page, line);
  const params = { itemId: line.id };
  const drop = () => remove(data.cart, line);
  const decrease = () => (line.quantity > 1 ? (line.quantity -= 1) : drop());
  const end = h(
    "div.inline",
    null,
    iconButton("minus", "Decrease quantity", page.act("cart.item.decrease", decrease, params)),
    h("b", null, line.quantity),
    iconButton(
      "plus",
      "Increase quantity",
      page.act("cart.item.increase", () => addToCart(data, item), params),
    ),
    iconButton("close", "Remove from cart", page.act("cart.item.remove", drop, params)),
  );
  return row(line.name, null, { detail: money(item.price), end });
}

export function Cart(page) {
  const { data } = page;
  const confirm = page.act("cart.clear.submit", () => {
    data.cart = [];
    page.goBack();
  });
  const overlay =
    page.search.dialog === "clear" &&
    dialog({ title: "Empty your cart?", label: "Empty cart", confirm, cancel: page.back });
  const footer = [
    totalBar(subtotal(page), button("Check out", page.go("checkout.open"))),
    tabs(page, "Cart"),
  ];
  return screen(
    { title: "Cart", footer, overlay },
    data.cart.length
      ? section(
          null,
          data.cart.map((line) => lineRow(page, line)),
        )
      : note("Your cart is empty."),
    section(null, row("Empty cart", page.go("cart.clear.open"), { danger: true })),
  );
}

function placeOrder(page, { name, street, city }, details) {
  const { data } = page;
  const id = nextId("o", data.orders);
  for (const line of data.cart) itemOf(page, line).stock -= line.quantity;
  data.orders.unshift({
    id,
    number: `SO-${FIRST_ORDER_NUMBER + Number(id.slice(1))}`,
    date: page.now.split(" ")[0],
    status: "processing",
    lines: data.cart,
    recipient: name,
    address: `${street}, ${city}`,
    ...details,
  });
  data.cart = [];
}

export function Checkout(page) {
  const { data, temp } = page;
  const address = data.addresses.find(({ id }) => id === data.user.defaultAddressId) ?? data.addresses[0];
  const delivery = temp.delivery ?? "standard";
  const total = Number((subtotal(page) + DELIVERY_FEES[delivery]).toFixed(2));
  const details = { total, delivery, giftWrap: Boolean(temp.giftWrap), note: temp.note?.trim() ?? "" };
  const order = combine(
    page.act("checkout.order.submit", () => placeOrder(page, address, details)),
    page.go("orderPlaced.open"),
  );
  const detail = address && `${address.street}, ${address.city}`;
  return screen(
    { title: "Checkout", back: page.back, footer: totalBar(total, button("Place order", order)) },
    section("Send to", row(address?.name ?? "Add an address", page.go("addresses.open"), { detail })),
    section(
      `Delivery (express adds ${money(DELIVERY_FEES.express)})`,
      optionRows(page, DELIVERIES, delivery, (chosen) => (temp.delivery = chosen)),
    ),
    section(
      null,
      settingRow(page, "Gift wrap", "checkout.giftWrap.toggle", temp, "giftWrap"),
      field(
        "Note for the courier",
        temp.note,
        page.input("checkout.note.input", (text) => (temp.note = text)),
      ),
    ),
    section(
      "Items",
      data.cart.map(({ name, quantity }) => row(name, null, { value: `× ${quantity}` })),
    ),
  );
}
