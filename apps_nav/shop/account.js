// The account: addresses and settings.

import {
  avatar,
  button,
  dialog,
  field,
  h,
  icon,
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
import { tabs } from "./parts.js";

const PAYMENTS = {
  card: ["Card", "settings.payment.select.card"],
  wallet: ["Wallet", "settings.payment.select.wallet"],
  cash: ["Cash on delivery", "settings.payment.select.cash"],
};
const ADDRESS_LABELS = { name: "Name", street: "Street", city: "City", phone: "Phone" };

export function Account(page) {
  const { user } = page.data;
  return screen(
    { title: "Account", footer: tabs(page, "Account") },
    section(
      null,
      row(h("b", null, user.name), null, { start: avatar(user.name, { large: true }) }),
      row("Email", null, { value: user.email }),
      row("Points", null, { value: user.points }),
    ),
    section(
      null,
      row("Orders", page.go("orders.open"), { start: icon("feed") }),
      row("Favorites", page.go("favorites.open"), { start: icon("heart") }),
      row("Addresses", page.go("addresses.open"), { start: icon("home") }),
      row("Settings", page.go("settings.open"), { start: icon("settings") }),
    ),
  );
}

export function Addresses(page) {
  const { user, addresses } = page.data;
  const addressRow = ({ id, name, street, city }) => {
    const params = { addressId: id };
    const makeDefault = page.act("addresses.item.makeDefault", () => (user.defaultAddressId = id), params);
    const end = button("Make default", makeDefault, "plain") ?? h("span.strong", null, "Default");
    return row(name, page.go("address.open", params), { detail: `${street}, ${city}`, end });
  };
  const add = iconButton("plus", "New address", page.go("newAddress.open"));
  return screen(
    { title: "Addresses", back: page.back, actions: add },
    addresses.length ? section(null, addresses.map(addressRow)) : note("No addresses yet."),
  );
}

/** `ids` names the input action of each field, and the action that saves. */
function addressForm(page, { title, address, ids, store, overlay }, ...below) {
  const { temp } = page;
  const keys = Object.keys(ADDRESS_LABELS);
  const draft = (key) => temp[key] ?? address[key] ?? "";
  const save = page.act(ids.save, () => {
    temp.blank = keys.find((key) => key !== "phone" && !draft(key).trim()) ?? null;
    if (temp.blank) return;
    store(Object.fromEntries(keys.map((key) => [key, draft(key).trim()])));
    page.goBack();
  });
  const input = (key) =>
    field(
      ADDRESS_LABELS[key],
      draft(key),
      page.input(ids[key], (text) => (temp[key] = text)),
    );
  return screen(
    { title, back: page.back, actions: button("Save", save), overlay },
    temp.blank && note(`${ADDRESS_LABELS[temp.blank]} cannot be empty.`, { isError: true }),
    section(null, keys.map(input)),
    below,
  );
}

export function NewAddress(page) {
  const { user, addresses } = page.data;
  const ids = {
    name: "newAddress.name.input",
    street: "newAddress.street.input",
    city: "newAddress.city.input",
    phone: "newAddress.phone.input",
    save: "newAddress.form.submit",
  };
  const store = (fields) => {
    addresses.push({ id: nextId("a", addresses), ...fields });
    user.defaultAddressId ??= addresses[0].id;
  };
  return addressForm(page, { title: "New address", address: {}, ids, store });
}

export function EditAddress(page) {
  const { user, addresses } = page.data;
  const address = page.record(addresses, page.params.addressId);
  const ids = {
    name: "address.name.input",
    street: "address.street.input",
    city: "address.city.input",
    phone: "address.phone.input",
    save: "address.form.submit",
  };
  const confirm = page.act("address.delete.submit", () => {
    remove(addresses, address);
    if (user.defaultAddressId === address.id) user.defaultAddressId = addresses[0]?.id ?? null;
    page.goBack(2);
  });
  const message = `${address.street}, ${address.city}`;
  const overlay =
    page.search.dialog === "delete" &&
    dialog({ title: "Delete this address?", message, label: "Delete address", confirm, cancel: page.back });
  return addressForm(
    page,
    { title: "Edit address", address, ids, store: (fields) => Object.assign(address, fields), overlay },
    section(null, row("Delete address", page.go("address.delete.open", page.params), { danger: true })),
  );
}

export function Settings(page) {
  const { settings } = page.data;
  return screen(
    { title: "Settings", back: page.back },
    section(
      null,
      settingRow(page, "Order updates", "settings.orderUpdates.toggle", settings, "orderUpdates"),
      settingRow(page, "Price drop alerts", "settings.priceAlerts.toggle", settings, "priceAlerts"),
      settingRow(page, "Weekly newsletter", "settings.newsletter.toggle", settings, "newsletter"),
    ),
    section(
      null,
      row("Payment method", page.go("settings.payment.open"), { value: PAYMENTS[settings.payment]?.[0] }),
    ),
  );
}

export function Payment(page) {
  const { settings } = page.data;
  const rows = optionRows(page, PAYMENTS, settings.payment, (payment) => (settings.payment = payment));
  return screen({ title: "Payment method", back: page.back }, section(null, rows));
}
