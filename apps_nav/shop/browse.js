// Finding an item: the front page, categories, search and the item itself.

import {
  avatar,
  bar,
  button,
  field,
  h,
  iconButton,
  note,
  row,
  screen,
  scroller,
  section,
  settingRow,
} from "/kit/index.js";
import { addToCart, cartLine, itemRow, money, tabs } from "./parts.js";

export function Home(page) {
  const { data } = page;
  const chip = ({ id, name }) => h("button.chip", page.go("category.open", { categoryId: id }), name);
  const offer = (item) => {
    const add = page.act("home.item.add", () => addToCart(data, item), { itemId: item.id });
    const inCart = cartLine(data, item);
    return itemRow(page, item, [
      inCart && h("span.badge", null, inCart.quantity),
      iconButton("cart", "Add to cart", add),
    ]);
  };
  return screen(
    {
      title: "Shop",
      actions: iconButton("search", "Search", page.go("search.open")),
      header: bar(scroller({ name: "categories", direction: "horizontal" }, data.categories.map(chip))),
      footer: tabs(page, "Shop"),
    },
    section(null, data.items.map(offer)),
  );
}

export function Category(page) {
  const { id, name } = page.record(page.data.categories, page.params.categoryId);
  const items = page.data.items.filter(({ categoryId }) => categoryId === id);
  return screen(
    { title: name, back: page.back },
    section(
      null,
      items.map((item) => itemRow(page, item)),
    ),
  );
}

export function Search(page) {
  const { data, temp } = page;
  const search = page.act("search.query.submit", () => {
    temp.query = temp.draft?.trim() ?? "";
    if (temp.query) data.searchHistory = [...new Set([temp.query, ...data.searchHistory])];
  });
  const edit = page.input("search.query.input", (text) => (temp.draft = text));
  const header = bar(
    field("Search", temp.draft, edit, { bare: true, onEnter: search.onTap }),
    button("Search", search),
  );
  const clear = button(
    "Clear history",
    page.act("search.history.clear", () => (data.searchHistory = [])),
    "plain",
  );
  const query = (temp.query ?? "").toLowerCase();
  const found = data.items.filter(({ name, seller }) => `${name} ${seller}`.toLowerCase().includes(query));
  return screen(
    { title: "Search", back: page.back, header },
    !query && clear && section("Recent searches", row(data.searchHistory.join(", "), null, { end: clear })),
    found.length
      ? section(
          query ? "Results" : "All items",
          found.map((item) => itemRow(page, item)),
        )
      : note("Nothing matches."),
  );
}

export function Item(page) {
  const { data } = page;
  const item = page.record(data.items, page.params.itemId);
  const add = button(
    "Add to cart",
    page.act("item.cart.add", () => addToCart(data, item)),
  );
  const inCart = cartLine(data, item);
  return screen(
    { title: "Item", back: page.back, footer: add ? bar(add) : note("Sold out") },
    section(null, row(h("b", null, item.name), null, { start: avatar(item.name, { large: true }) })),
    section(
      null,
      row("Price", null, { value: h("span.strong", null, money(item.price)) }),
      row("Stock", null, { value: item.stock }),
      row("Rating", null, { value: item.rating }),
      row("Seller", null, { value: item.seller }),
    ),
    section(null, settingRow(page, "Favorite", "item.favorite.toggle", item, "favorite")),
    inCart && note(`${inCart.quantity} in your cart`),
  );
}

export function Favorites(page) {
  const favoriteRow = (item) => {
    const control = page.act("favorites.item.remove", () => (item.favorite = false), { itemId: item.id });
    return itemRow(page, item, iconButton("close", "Remove from favorites", control));
  };
  const items = page.data.items.filter(({ favorite }) => favorite);
  return screen(
    { title: "Favorites", back: page.back },
    items.length ? section(null, items.map(favoriteRow)) : note("No favorites yet."),
  );
}
