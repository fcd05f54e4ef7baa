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
