// When a board is redrawn, its pieces fall, slide, turn over, appear or fade away. Only the markup says what they are:
//   data-piece   on a piece: what it is. Pieces with the same value are alike.
//   data-space or data-place, on an element around it: where it is.
//   data-enters  on an element around it: "falling" if new pieces drop from that element's top, "new" if they never
//                come from elsewhere on the board.

const motion = (() => {
  const SLIDE_MS = 260, TURN_MS = 320, APPEAR_MS = 160, FADE_MS = 420, FALL_MS_A_ROOT_PIXEL = 19;
  const isReduced = () => matchMedia("(prefers-reduced-motion: reduce)").matches;

  function survey(board) {
    return [...(board?.querySelectorAll("[data-piece]") ?? [])].map((element) => {
      const { space, place } = element.closest("[data-space], [data-place]").dataset;
      const { x, y, width } = element.getBoundingClientRect();
      return { element, kind: element.dataset.piece, place: space ?? place, x: x + scrollX, y: y + scrollY, width };
    });
  }

  // The pieces of one survey that have no like in the same place in the other.
  function unmatched(pieces, others) {
    const key = ({ place, kind }) => `${place}/${kind}`, spare = {};
    for (const other of others) spare[key(other)] = (spare[key(other)] ?? 0) + 1;
    return pieces.filter((piece) => !(spare[key(piece)]-- > 0));
  }

  function slide(piece, from) {
    const zoom = piece.element.ownerSVGElement?.getScreenCTM().a ?? 1; // in a drawing, a pixel is one of its own units
    const steps = { translate: [`${(from.x - piece.x) / zoom}px ${(from.y - piece.y) / zoom}px`, "0 0"], scale: [from.width / piece.width || 1, 1], zIndex: [3, 3] };
    return piece.element.animate(steps, { duration: SLIDE_MS, easing: "ease-in-out" });
  }

  function fall(piece, frame) {
    const height = piece.y - scrollY - frame.getBoundingClientRect().y;
    const steps = [
      { translate: `0 ${-height}px`, easing: "cubic-bezier(.4, 0, 1, .6)" },
      { translate: "0 0", offset: 0.72, easing: "ease-out" },
      { translate: `0 ${-height / 30}px`, offset: 0.86, easing: "ease-in" },
      { translate: "0 0" },
    ];
    return piece.element.animate(steps, FALL_MS_A_ROOT_PIXEL * Math.sqrt(Math.max(height, 100)));
  }

  const turn = (piece) => piece.element.animate({ scale: ["0 1", "1 1"] }, { duration: TURN_MS, easing: "ease-out" });
  const appear = (piece) => piece.element.animate({ scale: [1.3, 1], opacity: [0, 1] }, { duration: APPEAR_MS, easing: "ease-out" });

  // In a drawing, a copy of a piece that was taken lingers in its place.
  function fade(piece, board) {
    const drawing = piece.element.ownerSVGElement && board.querySelector(".drawn > svg > g");
    if (!drawing) return [];
    const copy = drawing.appendChild(piece.element.cloneNode());
    copy.removeAttribute("data-piece");
    const fading = copy.animate({ opacity: [1, 0] }, { duration: FADE_MS, easing: "ease-in" });
    fading.onfinish = () => copy.remove();
    return fading;
  }

  // Moves the pieces of a board from where a survey found them. Returns how many milliseconds that takes.
  function show(before, board) {
    if (isReduced()) return 0;
    const now = survey(board), arrived = unmatched(now, before), gone = unmatched(before, now);
    const filled = new Set(arrived.map(({ place }) => place)), emptied = new Set(gone.map(({ place }) => place));
    const vacated = gone.filter(({ place }) => !filled.has(place)), taken = new Set(vacated);
    const animations = arrived.map((piece) => {
      const entrance = piece.element.closest("[data-enters]");
      const distance = ({ x, y }) => Math.hypot(x - piece.x, y - piece.y);
      const [origin] = vacated.filter(({ kind }) => kind === piece.kind).sort((a, b) => distance(a) - distance(b));
      if (entrance?.dataset.enters === "new") return appear(piece);
      taken.delete(origin);
      if (origin) return slide(piece, origin);
      if (emptied.has(piece.place)) return turn(piece);
      return entrance ? fall(piece, entrance) : appear(piece);
    });
    animations.push(...[...taken].flatMap((piece) => fade(piece, board)));
    return Math.max(0, ...animations.map(({ effect }) => effect.getTiming().duration));
  }

  // A page with frames to show takes over, by cancelling the event.
  const board = () => document.querySelector(".table-top") ?? document.querySelector(".play-area");
  let before;
  document.addEventListener("htmx:beforeSwap", ({ detail }) => (before = detail.target.contains(board()) ? survey(board()) : undefined));
  document.addEventListener("htmx:afterSwap", () => {
    if (before && document.dispatchEvent(new CustomEvent("board-redrawn", { detail: before, cancelable: true }))) show(before, board());
    before = undefined;
  });

  return { survey, show, isReduced };
})();
