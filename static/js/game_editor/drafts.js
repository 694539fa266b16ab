// Drafts wait in the browser until they are saved or discarded. Each has a key of its own, which the address names,
// so no page writes over another's.

export class Drafts {
  #prefix;
  #id;
  #written; // this page's draft, as the page last saw it in the store

  constructor(account) {
    this.#prefix = `game draft ${account} `;
  }

  #all() {
    const keys = Object.keys(localStorage).filter((key) => key.startsWith(this.#prefix));
    const drafts = keys.map((key) => ({ ...JSON.parse(localStorage.getItem(key)), id: key.slice(this.#prefix.length) }));
    return drafts.sort((a, b) => b.changed - a.changed);
  }

  #use(id) {
    this.#id = id;
    this.#written = id && localStorage.getItem(this.#prefix + id);
    const address = new URL(location);
    if (id) address.searchParams.set("draft", id);
    else address.searchParams.delete("draft");
    history.replaceState(history.state, "", address);
  }

  // The draft that the address names; or the one with this text, as when its report leads back here.
  resume(text) {
    const wanted = new URLSearchParams(location.search).get("draft"), all = this.#all();
    const draft = all.find(({ id }) => id === wanted) ?? all.find((each) => each.text.trimEnd() === text.trimEnd());
    this.#use(draft?.id);
    return draft;
  }

  // Throws if the browser has no room.
  keep(draft) {
    const changedElsewhere = this.#id && localStorage.getItem(this.#prefix + this.#id) !== this.#written;
    if (!this.#id || changedElsewhere) this.#use(Math.random().toString(36).slice(2, 10));
    const stored = JSON.stringify({ ...draft, changed: Date.now() });
    localStorage.setItem(this.#prefix + this.#id, stored);
    this.#written = stored;
  }

  // What is typed from now on is another draft.
  leave() {
    this.#use(undefined);
  }

  others() {
    return this.#all().filter(({ id }) => id !== this.#id);
  }

  discard(id) {
    localStorage.removeItem(this.#prefix + id);
  }

  discardSaved(text) {
    for (const draft of this.#all()) if (draft.text === text) this.discard(draft.id);
  }
}
