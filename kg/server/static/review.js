// Keyboard shortcuts for reviewing, and saving without a page reload. The forms also work without this script.
import { findUnsavedFields, getShownInput, patchElement } from "./patch.js";

const SAVED_FIELD_NAMES = ["verdict", "note", "assessment", "comment"];
const content = document.getElementById("content");
// The number of each row's tasks that have not finished, and its match that was focused last.
const pendingCounts = new Map();
const currentMatches = new Map();
let saveQueue = Promise.resolve();
let failureCount = 0;

function getCurrentMatch() {
  const row = document.activeElement.closest(".row");
  return currentMatches.get(row)?.isConnected ? currentMatches.get(row) : row?.querySelector(".match");
}

function moveFocus(step) {
  const matches = [...document.querySelectorAll(".match")];
  const index = matches.indexOf(getCurrentMatch());
  const next = index < 0 ? matches.find((candidate) => candidate.getBoundingClientRect().top >= 0) : matches[index + step];
  if (!next) return document.querySelector(step > 0 ? "a[rel=next]" : "a[rel=prev]")?.focus();
  next.focus({ preventScroll: true });
  next.scrollIntoView({ block: "nearest" });
}

// A key acts only on the match or the row that has the focus.
function findControl(key) {
  const active = document.activeElement;
  const selector = `[data-key="${key}"]`;
  return active.closest(".match")?.querySelector(selector) ?? active.closest(".row")?.querySelector(`footer ${selector}`);
}

function focusField(field) {
  field?.focus();
  field?.setSelectionRange?.(field.value.length, field.value.length);
}

function removeNotice(form) {
  form.parentElement?.querySelector(":scope > [role=alert]")?.remove();
}

function showNotice(form, notice) {
  failureCount += 1;
  // A notice that has the focus stays.
  if (!form.parentElement.querySelector(":scope > [role=alert]:focus-within")) removeNotice(form);
  form.after(notice);
}

function createErrorNotice(message) {
  return Object.assign(document.createElement("p"), { className: "notice error", role: "alert", textContent: message });
}

async function parsePage(response) {
  return new DOMParser().parseFromString(await response.text(), "text/html");
}

async function refreshRow(row) {
  // A queued save must be compared with what the user saw when they made it, so only the last task updates the row.
  if (pendingCounts.get(row) > 1) return;
  const response = await fetch(row.dataset.source);
  if (!response.ok) throw new Error(await response.text());
  const page = await parsePage(response);
  if (pendingCounts.get(row) > 1) return;
  patchElement(document.getElementById("filters"), page.getElementById("filters"));
  const updatedRow = page.getElementById(row.id);
  if (updatedRow) patchElement(row, updatedRow);
  row.classList.toggle("stale", !updatedRow);
}

// Tasks run sequentially, in the order of the user's actions. `save` resolves to a status message, or to "" if it failed.
function enqueueTask(form, save) {
  const row = form.closest(".row");
  pendingCounts.set(row, (pendingCounts.get(row) ?? 0) + 1);
  row.ariaBusy = "true";
  saveQueue = saveQueue.then(async () => {
    const message = await save();
    try {
      await refreshRow(row);
    } catch {
      if (message) showNotice(form, createErrorNotice(`${message} Reload the page to see it.`));
    }
    document.getElementById("status-message").textContent = message;
    pendingCounts.set(row, pendingCounts.get(row) - 1);
    if (!pendingCounts.get(row)) row.ariaBusy = null;
  });
}

// Resolves to null if `body` was saved, and otherwise to a notice with the reason.
async function postForm(form, body) {
  try {
    const response = await fetch(form.getAttribute("action"), { method: "POST", body });
    if (response.status === 409) return (await parsePage(response)).querySelector(".conflict");
    return response.ok ? null : createErrorNotice(await response.text());
  } catch {
    return createErrorNotice("The server did not respond. Try again.");
  }
}

// `body` has the values at the time of the user's action. `isOverwrite` is true if it has the `shown_` values too.
function enqueueSave(form, body, isOverwrite) {
  body.delete("return_url");
  const isAddition = body.has("new_match") && body.has("verdict");
  const names = SAVED_FIELD_NAMES.filter((name) => body.has(name));
  // Clear the field now, because the user may type the next label before this one is saved.
  if (isAddition && !isOverwrite) form.elements.new_match.value = "";
  enqueueTask(form, async () => {
    for (const name of isOverwrite ? [] : names) body.set(`shown_${name}`, getShownInput(form, name).value);
    const notice = await postForm(form, body);
    if (notice) {
      if (isAddition && !notice.matches(".conflict")) form.elements.new_match.value ||= body.get("new_match");
      showNotice(form, notice);
      return "";
    }
    if (!form.parentElement.querySelector(":scope > .conflict")) removeNotice(form);
    for (const name of names) if (!(isAddition && name === "verdict")) getShownInput(form, name).value = body.get(name);
    return `Saved: ${body.get("verdict") ?? body.get("assessment") ?? "note"}.`;
  });
}

// Returns the form to which the conflict notice belongs.
function closeConflict(conflict) {
  const form = conflict.parentElement.querySelector(":scope > form");
  (conflict.closest(".match") ?? form.querySelector("button")).focus({ preventScroll: true });
  conflict.remove();
  return form;
}

content.addEventListener("submit", (event) => {
  if (!event.target.matches(".review-form")) return;
  event.preventDefault();
  const body = new URLSearchParams(new FormData(event.target, event.submitter));
  const conflict = event.target.closest(".conflict");
  if (!conflict && event.target.nextElementSibling?.matches(".conflict")) removeNotice(event.target);
  enqueueSave(conflict ? closeConflict(conflict) : event.target, body, Boolean(conflict));
});

document.addEventListener("click", async (event) => {
  const link = event.target.closest("a[href]");
  if (link?.matches(".keep-saved")) {
    event.preventDefault();
    const names = link.closest(".conflict").dataset.fields.split(" ");
    const form = closeConflict(link.closest(".conflict"));
    for (const field of findUnsavedFields(form)) if (names.includes(field.name)) field.value = getShownInput(form, field.name).value;
    enqueueTask(form, async () => "");
  } else if (link && content.querySelector("[aria-busy]") && !(event.ctrlKey || event.metaKey || event.shiftKey)) {
    // The next page or the download must include the pending decisions. After a failure, stay on this page.
    event.preventDefault();
    const previousFailureCount = failureCount;
    while (content.querySelector("[aria-busy]")) await saveQueue;
    if (failureCount === previousFailureCount) location.assign(link.href);
  }
});

content.addEventListener("focusin", ({ target }) => {
  if (target.closest(".match")) currentMatches.set(target.closest(".row"), target.closest(".match"));
});

content.addEventListener("change", ({ target }) => {
  if (target.matches("select[name=act]")) target.form.elements.new_match.setAttribute("list", `provisions-${target.selectedIndex + 1}`);
});

document.addEventListener("keydown", (event) => {
  if (event.ctrlKey || event.metaKey || event.altKey || event.isComposing) return;
  if (event.target.matches("textarea, select, input")) {
    if (event.key === "Escape") getCurrentMatch()?.focus();
    if (event.key === "Enter" && !event.shiftKey && event.target.matches("textarea, select[name=assessment]")) {
      event.preventDefault();
      event.target.form.requestSubmit();
    }
    return;
  }
  // With a non-Latin layout such as Greek, use the physical key.
  const key = /^[a-z]$/i.test(event.key) ? event.key.toLowerCase() : event.code.replace("Key", "").toLowerCase();
  if (!/^[jkarunmsc]$/.test(key) || (event.repeat && !"jk".includes(key))) return;
  event.preventDefault();
  if ("jk".includes(key)) moveFocus(key === "j" ? 1 : -1);
  else if ("aru".includes(key)) findControl(key)?.click();
  else focusField(findControl(key));
});

addEventListener("beforeunload", (event) => {
  if (content.querySelector("[aria-busy]") || findUnsavedFields(content).length) event.preventDefault();
});

document.querySelector(".shortcuts").hidden = false;
