// The rows of the admin view's lists.

export function element(tag, properties, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children); // as text, whatever a name holds
  return made;
}

export function row(badge, tone, title, details, action) {
  return element("li", {},
    element("span", { className: `badge ${tone}`, ariaHidden: "true" }, badge),
    element("div", {}, element("strong", {}, title), element("small", {}, details.filter(Boolean).join(" · "))),
    ...(action ? [element("button", { onclick: action.run, ariaLabel: `${action.label} ${title}` }, action.label)] : []));
}

export const focus = (label) => label && [...document.querySelectorAll("main button")].find(({ ariaLabel }) => ariaLabel === label)?.focus();

// fill leaves a list alone unless it has changed, and keeps the focus on the button that had it.
export function fill(list, rows) {
  if (rows.length === list.children.length && rows.every((made, i) => made.isEqualNode(list.children[i]))) return;
  const focused = list.contains(document.activeElement) && document.activeElement.ariaLabel;
  list.replaceChildren(...rows);
  focus(focused);
}

export const count = (n, one, many = `${one}s`) => `${n} ${n === 1 ? one : many}`;

export async function drawFace(canvas, jpeg) {
  const picture = await createImageBitmap(new Blob([Uint8Array.from(atob(jpeg), (byte) => byte.charCodeAt(0))]));
  Object.assign(canvas, { width: picture.width, height: picture.height });
  canvas.getContext("bitmaprenderer").transferFromImageBitmap(picture);
  canvas.dataset.live = "yes";
}
