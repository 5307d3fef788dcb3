// Orders that have been placed.

import { bar, dialog, h, note, row, screen, section } from "/kit/index.js";
import { money } from "./parts.js";

const capitalized = (word) => word.charAt(0).toUpperCase() + word.slice(1);

function summary(order) {
  return [
    section(
      null,
      row("Number", null, { value: order.number }),
      row("Status", null, { value: capitalized(order.status) }),
      row("Date", null, { value: order.date }),
      row("Total", null, { value: money(order.total) }),
    ),
    section(
      "Items",
      order.lines.map(({ name, quantity }) => row(name, null, { value: `× ${quantity}` })),
    ),
    section(
      null,
      row("Recipient", null, { value: order.recipient }),
      row("Address", null, { value: order.address }),
      row("Delivery", null, { value: capitalized(order.delivery) }),
      order.giftWrap && row("Gift wrap", null, { value: "Yes" }),
      order.note && row("Note", null, { value: order.note }),
    ),
  ];
}

export function OrderPlaced(page) {
  const [latest] = page.data.orders;
  return screen(
    { title: "Order placed", back: page.back },
    latest ? summary(latest) : note("No orders yet."),
  );
}

export function Orders(page) {
  const shown = page.search.status;
  const chip = (label, status, control) =>
    h(
      "button.chip",
      { role: "tab", "aria-selected": status === shown, ...(status === shown ? {} : control) },
      label,
    );
  const filter = (status) => chip(capitalized(status), status, page.go("orders.filter.switch", { status }));
  const header = bar(
    chip("All", undefined, page.go("orders.filter.clear")),
    filter("processing"),
    filter("delivered"),
  );
  const orderRow = ({ id, number, status, lines }) =>
    row(number, page.go("order.open", { orderId: id }), {
      detail: lines.map(({ name }) => name).join(", "),
      value: capitalized(status),
    });
  const orders = page.data.orders.filter(({ status }) => !shown || status === shown);
  return screen(
    { title: "Orders", back: page.back, header },
    orders.length ? section(null, orders.map(orderRow)) : note("No orders here."),
  );
}

export function Order(page) {
  const { data } = page;
  const order = page.record(data.orders, page.params.orderId);
  const confirm = page.act("order.cancel.submit", () => {
    order.status = "cancelled";
    for (const item of data.items) item.stock += order.lines.find(({ id }) => id === item.id)?.quantity ?? 0;
    page.goBack();
  });
  const message = `${money(order.total)} will be refunded.`;
  const overlay =
    page.search.dialog === "cancel" &&
    dialog({ title: "Cancel this order?", message, label: "Cancel order", confirm, cancel: page.back });
  return screen(
    { title: "Order", back: page.back, overlay },
    summary(order),
    section(null, row("Cancel order", page.go("order.cancel.open", page.params), { danger: true })),
  );
}
