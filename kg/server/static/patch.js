// Updates a part of the page in place. It never replaces the focused element, and never changes unsaved text.
const FIELD_SELECTOR = "textarea, select, input:not([type=hidden])";

// The hidden input with the saved value on which the user's edit of a field is based.
export function getShownInput(form, name) {
  return form.elements[`shown_${name}`];
}

function isUnsaved(field) {
  const shown = getShownInput(field.form, field.name);
  return shown ? field.value.trim() !== shown.value.trim() : field.matches("input") && field.value.trim() !== "";
}

export function findUnsavedFields(element) {
  return [...element.querySelectorAll(FIELD_SELECTOR)].filter(isUnsaved);
}

function getKey(node) {
  if (!(node instanceof Element)) return node.nodeName;
  return [node.nodeName, node.id, node.getAttribute("name"), node.getAttribute("href"), node.classList[0]].join(" ");
}

// Returns the next sibling. An element that is in use stays until a later update.
function removeStaleNode(node) {
  const next = node.nextSibling;
  if (node instanceof Element && (node.contains(document.activeElement) || findUnsavedFields(node).length)) {
    node.classList.add("stale");
  } else if (node.role !== "alert") {
    node.remove();
  }
  return next;
}

function patchChildren(current, updated, unsavedFields) {
  let cursor = current.firstChild;
  for (const child of [...updated.childNodes]) {
    let counterpart = cursor;
    // A text node has no identity, so a search for one could skip an element that must stay.
    while (child instanceof Element && counterpart && getKey(counterpart) !== getKey(child)) counterpart = counterpart.nextSibling;
    if (!counterpart || getKey(counterpart) !== getKey(child)) {
      current.insertBefore(child, cursor);
      continue;
    }
    while (cursor !== counterpart) cursor = removeStaleNode(cursor);
    cursor = counterpart.nextSibling;
    patchNode(counterpart, child, unsavedFields);
  }
  while (cursor) cursor = removeStaleNode(cursor);
}

function patchNode(current, updated, unsavedFields) {
  if (!(current instanceof Element)) {
    if (current.nodeValue !== updated.nodeValue) current.nodeValue = updated.nodeValue;
    return;
  }
  if (current.matches(FIELD_SELECTOR)) {
    const hasSavedValue = getShownInput(current.form, current.name) && !unsavedFields.includes(current);
    if (hasSavedValue && current.value.trim() !== updated.value.trim()) current.value = updated.value;
    return;
  }
  // An edit keeps its base until it is saved, so that saving it detects a change that was made elsewhere.
  const editedField = unsavedFields.find((field) => getShownInput(field.form, field.name) === current);
  if (editedField && editedField.value.trim() !== updated.value.trim()) return;
  for (const { name } of [...current.attributes]) if (!updated.hasAttribute(name)) current.removeAttribute(name);
  for (const { name, value } of updated.attributes) if (current.getAttribute(name) !== value) current.setAttribute(name, value);
  patchChildren(current, updated, unsavedFields);
}

export function patchElement(current, updated) {
  patchChildren(current, updated, findUnsavedFields(current));
}
