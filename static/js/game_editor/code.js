// The text of a game's file in Ace, with each mistake under its line.

ace.config.set("useStrictCSP", true); // its styles come from a sheet, as the site allows none inline

export class Code {
  #editor;
  #unmarks = [];

  constructor(element, text, onChange) {
    element.hidden = false;
    this.#editor = ace.edit(element, {
      value: text,
      mode: "ace/mode/python",
      useWorker: false,
      newLineMode: "unix",
      wrap: true,
      showPrintMargin: false,
      displayIndentGuides: false,
      showFoldWidgets: false,
      enableKeyboardAccessibility: true,
      textInputAriaLabel: "The rules in Python",
    });
    this.#editor.commands.removeCommands(["showSettingsMenu", "openCommandPalette", "gotoline"]); // they need inline styles
    this.#editor.on("change", onChange);
  }

  get text() {
    return this.#editor.getValue();
  }

  set text(text) {
    this.#editor.setValue(text, -1); // Undo brings the old one back
    this.#editor.scrollToRow(0);
  }

  goTo(line) {
    this.#editor.container.scrollIntoView({ block: "nearest" });
    this.#editor.gotoLine(line, Infinity, false);
    this.#editor.scrollToLine(line - 1, true, false);
    this.#editor.focus();
  }

  // Each mistake has a line, and its words as an element.
  mark(mistakes) {
    const { session } = this.#editor;
    for (const unmark of this.#unmarks.splice(0)) unmark();
    const byRow = Map.groupBy(mistakes, ({ line }) => Math.min(line, session.getLength()) - 1);
    for (const [row, found] of byRow) {
      const el = Object.assign(document.createElement("div"), { className: "mistake-note", ariaHidden: true });
      el.append(...found.map(({ words }) => words.cloneNode(true)));
      el.style.width = `${this.#editor.renderer.scroller.clientWidth}px`; // so that its height is measured as it wraps
      const note = session.widgetManager.addLineWidget({ row, el });
      const marker = session.addMarker(new ace.Range(row, 0, row, Infinity), "mistake-line", "fullLine");
      session.addGutterDecoration(row, "mistake-number");
      this.#unmarks.push(() => {
        session.widgetManager.removeLineWidget(note);
        session.removeMarker(marker);
        session.removeGutterDecoration(row, "mistake-number");
      });
    }
  }
}
