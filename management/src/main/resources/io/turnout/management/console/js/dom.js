// Every string becomes a text node or an attribute's value. Nothing in the console is ever parsed as markup.

/** Makes an element from "tag.class.class", optional attributes, and children. Absent children are left out. */
export const h = (selector, ...rest) => build(name => document.createElement(name), selector, rest);

export const svg = (selector, ...rest) =>
  build(name => document.createElementNS("http://www.w3.org/2000/svg", name), selector, rest);

export function fill(element, ...children) {
  element.replaceChildren(...children.flat(Infinity).filter(isPresent));
  return element;
}

function build(create, selector, rest) {
  const [name, ...classes] = selector.split(".");
  const element = create(name);
  const attributes = rest[0]?.constructor === Object ? rest.shift() : {};
  for (const [key, value] of Object.entries(attributes)) {
    if (key === "style") Object.assign(element.style, value);
    else if (key === "class") classes.push(value);
    else if (key.startsWith("on")) element.addEventListener(key.slice(2), value);
    else if (isPresent(value)) element.setAttribute(key, value === true ? "" : value);
  }
  element.classList.add(...classes.filter(Boolean));
  return fill(element, rest);
}

const isPresent = value => value !== null && value !== undefined && value !== false;
