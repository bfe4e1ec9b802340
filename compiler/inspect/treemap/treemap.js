// The treemap of `cilc size`. Names come from the program, so they are only ever set as text.
"use strict";

/**
 * @typedef {{name: string, size: number, code: number, data: number, symbols: number, children?: Part[],
 *            parent?: Part, hue: number}} Part
 * @typedef {{x: number, y: number, width: number, height: number}} Box
 */

const MOST_ROWS = 300, MOST_TILES = 400, TITLE_HEIGHT = 26, INSET = 3, SMALLEST_TILE = 5;
const HUES = [212, 152, 32, 275, 350, 185, 58, 315, 100, 245];

/** @param {string} id */
const byId = id => /** @type {HTMLElement} */ (document.getElementById(id));
const map = byId("map"), list = byId("list"), search = /** @type {HTMLInputElement} */ (byId("search"));

/** @type {Part} */
const root = JSON.parse(byId("sizes").textContent ?? "");
/** @type {Part[]} */
const everyPart = [];
/** @type {WeakMap<Element, Part>} */
const partOf = new WeakMap();
let shown = root;

/** @param {Part} part */
function adopt(part) {
    part.children?.forEach((child, index) => {
        child.parent = part;
        child.hue = HUES[index % HUES.length];
        everyPart.push(child);
        adopt(child);
    });
}

/** @param {Part} part @returns {Part[]} */
const pathTo = part => part.parent ? [...pathTo(part.parent), part] : [part];

/** @param {number} size */
function formatSize(size) {
    if (size < 1024) return `${size} B`;
    return size < 1 << 20 ? `${(size / 1024).toFixed(1)} KB` : `${(size / (1 << 20)).toFixed(2)} MB`;
}

/** @param {Part} part */
function facts(part) {
    const share = part === root ? "" : `${(100 * part.size / root.size).toFixed(1)}% of the file`;
    const symbols = part.symbols ? `${part.symbols.toLocaleString("en")} symbol${part.symbols > 1 ? "s" : ""}` : "";
    return [formatSize(part.size), share, `code ${formatSize(part.code)}`, `data ${formatSize(part.data)}`, symbols]
        .filter(Boolean).join(" · ");
}

/** @param {string} tag @param {string} className @param {(string | Node)[]} children */
function element(tag, className, ...children) {
    const made = document.createElement(tag);
    made.className = className;
    made.append(...children);
    return made;
}

/**
 * A group that the program itself does not name is in brackets, and is grey.
 * @param {string} className @param {Part} part
 */
function partButton(className, part) {
    const button = element("button", part.children ? className : `${className} leaf`);
    button.style.setProperty("--hue", String(part.hue));
    button.style.setProperty("--colour", part.name.startsWith("(") ? "6%" : "46%");
    button.setAttribute("aria-label", `${part.name}, ${formatSize(part.size)}`);
    button.tabIndex = -1;
    partOf.set(button, part);
    return button;
}

/**
 * Fills the box with rows along its shorter side, each as long as keeps its tiles closest to square (Bruls, Huizing
 * and van Wijk, "Squarified treemaps"). What is too small to draw keeps its share of the box, and is in the list.
 * @param {Part} whole @param {Box} box @returns {[Part, Box][]}
 */
function squarify(whole, {x, y, width, height}) {
    const scale = width * height / whole.size;
    const parts = (whole.children ?? []).slice(0, MOST_TILES).filter(part => part.size * scale >= SMALLEST_TILE ** 2);
    /** @type {[Part, Box][]} */
    const placed = [];
    for (let first = 0, end = 0; first < parts.length; first = end) {
        const side = Math.min(width, height), isColumn = width >= height;
        let area = 0;
        for (let best = Infinity; end < parts.length; end++) {
            const last = parts[end].size * scale, square = ((area + last) / side) ** 2;
            const worst = Math.max(parts[first].size * scale / square, square / last);
            if (worst > best) break;
            best = worst;
            area += last;
        }
        const depth = area / side;
        let along = 0;
        for (const part of parts.slice(first, end)) {
            const length = part.size * scale / depth;
            placed.push([part, isColumn ? {x, y: y + along, width: depth, height: length}
                                        : {x: x + along, y, width: length, height: depth}]);
            along += length;
        }
        if (isColumn) [x, width] = [x + depth, width - depth];
        else [y, height] = [y + depth, height - depth];
    }
    return placed;
}

/** @param {HTMLElement} target @param {Box} box */
function place(target, {x, y, width, height}) {
    Object.assign(target.style, {left: `${x}px`, top: `${y}px`, width: `${width}px`, height: `${height}px`});
    return target;
}

/**
 * Namespaces begin alike, so a name that is too long loses its first parts.
 * @param {string} name @param {number} letters
 */
function shorten(name, letters) {
    const parts = name.split(/(?<=\w)(?=[.+])/);
    while (parts.length > 1 && parts.join("").length > letters) parts.shift();
    const rest = parts.join("");
    return rest === name ? name : `…${rest.slice(1)}`;
}

/** @param {Part} part @param {Box} box */
function tile(part, box) {
    const button = place(partButton("tile", part), box);
    const inside = {x: INSET, y: TITLE_HEIGHT, width: box.width - 4 - 2 * INSET,
                    height: box.height - 4 - TITLE_HEIGHT - INSET};
    const hasParts = part.children && inside.width > 60 && inside.height > 26;
    if (box.width > 62 && box.height > TITLE_HEIGHT) {
        const isStacked = !hasParts && box.height > 48, hasSize = isStacked ? box.width > 76 : box.width > 200;
        const name = shorten(part.name, (box.width - (hasSize && !isStacked ? 90 : 18)) / 8.5);
        button.append(element("span", isStacked ? "title stacked" : "title", element("span", "", name),
                              element("span", "", hasSize ? formatSize(part.size) : "")));
    }
    for (const [child, area] of hasParts ? squarify(part, inside) : []) {
        const hasName = area.width > 52 && area.height > 22;
        const inner = place(element("span", "part", ...(hasName ? [shorten(child.name, (area.width - 10) / 6.5)] : [])), area);
        partOf.set(inner, child);
        button.append(inner);
    }
    return button;
}

/** @param {Part} part @param {number} largest @param {boolean} isFound */
function row(part, largest, isFound) {
    const button = partButton("row", part), bar = element("span", "bar"), name = element("span", "", part.name);
    if (isFound) name.append(element("small", "", pathTo(part).slice(1, -1).map(step => step.name).join(" › ")));
    bar.style.width = `${100 * part.size / largest}%`;
    button.append(name, element("span", "", formatSize(part.size)), bar);
    return element("li", "", button);
}

/**
 * Each pane is one stop for Tab, and the arrows move within it.
 * @param {Element | null | undefined} button
 */
function makeTabStop(button) {
    if (!(button instanceof HTMLElement)) return;
    button.closest("#map, #list")?.querySelector('[tabindex="0"]')?.setAttribute("tabindex", "-1");
    button.tabIndex = 0;
}

function drawMap() {
    const box = {x: 0, y: 0, width: map.clientWidth, height: map.clientHeight};
    map.replaceChildren(...squarify(shown, box).map(([part, area]) => tile(part, area)));
    makeTabStop(map.firstElementChild);
}

/** @param {Part | undefined} wanted It gets a row even if it is among the smallest. */
function drawList(wanted = undefined) {
    const query = search.value.trim().toLowerCase();
    const parts = query ? everyPart.filter(part => part.name.toLowerCase().includes(query)) : shown.children ?? [];
    if (query) parts.sort((first, second) => second.size - first.size);
    const listed = parts.filter((part, index) => index < MOST_ROWS || part === wanted);
    list.replaceChildren(...listed.map(part => row(part, parts[0].size, Boolean(query))));
    const more = parts.length - listed.length;
    if (more) list.append(element("li", "note", `${more.toLocaleString("en")} smaller ones; search to find them.`));
    if (!parts.length) list.append(element("li", "note", "Nothing has that name."));
    list.scrollTop = 0;
    makeTabStop(list.querySelector("button"));
}

/** @param {Part} part @param {Part | undefined} wanted */
function show(part, wanted = undefined) {
    shown = part;
    search.value = "";
    const steps = pathTo(part).slice(0, -1).map(step => {
        const button = element("button", "", step.name);
        partOf.set(button, step);
        return element("span", "step", button);
    });
    byId("path").replaceChildren(...steps, part.name);
    byId("summary").textContent = facts(part);
    byId("detail").textContent = "";
    drawMap();
    drawList(wanted);
}

/** @param {HTMLElement} pane @param {Part | undefined} wanted */
function focusIn(pane, wanted = undefined) {
    const buttons = [...pane.querySelectorAll("button"), ...list.querySelectorAll("button")];
    (buttons.find(button => partOf.get(button) === wanted) ?? buttons[0])?.focus();
}

/**
 * Shows a part's children or, if it has none, its siblings.
 * @param {Part} part @param {HTMLElement} pane
 */
function openPart(part, pane) {
    const left = pathTo(shown).find(step => step.parent === part);
    show(part.children ? part : part.parent ?? root, part.children ? left : part);
    focusIn(pane, part.children ? left : part);
}

/** @param {EventTarget | null} target */
function partAt(target) {
    const holder = target instanceof Element ? target.closest(".part, button") : null;
    return holder ? partOf.get(holder) : undefined;
}

/** @param {Event} event */
function describe(event) {
    const part = partAt(event.target);
    if (part) byId("detail").textContent = `${part.name} · ${facts(part)}`;
}

/**
 * The nearest tile beyond that edge, those in line first.
 * @param {Element} from @param {string} key
 */
function neighbour(from, key) {
    const own = from.getBoundingClientRect(), isSideways = key === "ArrowLeft" || key === "ArrowRight";
    /** @param {Element} other */
    const distance = other => {
        const box = other.getBoundingClientRect();
        const ahead = {ArrowLeft: own.left - box.right, ArrowRight: box.left - own.right,
                       ArrowUp: own.top - box.bottom, ArrowDown: box.top - own.bottom}[key] ?? -Infinity;
        const aside = isSideways ? Math.max(own.top - box.bottom, box.top - own.bottom)
                                 : Math.max(own.left - box.right, box.left - own.right);
        return ahead < -1 ? Infinity : Math.round(ahead) + (aside < -1 ? 0 : 1000 + aside);
    };
    return [...map.children].filter(other => distance(other) < Infinity)
        .sort((first, second) => distance(first) - distance(second))[0];
}

/** @param {HTMLElement} from @param {string} key @returns {Element | null | undefined} */
function targetOf(from, key) {
    if (from === search) return key === "ArrowDown" || key === "Enter" ? list.querySelector("button") : null;
    if (key === "/") return search;
    if (map.contains(from)) return key.startsWith("Arrow") ? neighbour(from, key) : null;
    if (!list.contains(from)) return key.startsWith("Arrow") ? map.firstElementChild : null;
    const rows = [...list.querySelectorAll("button")], index = rows.findIndex(button => button === from);
    return {ArrowUp: rows[index - 1], ArrowDown: rows[index + 1], Home: rows[0], End: rows[rows.length - 1]}[key];
}

/** @param {EventTarget | null} target */
const paneOf = target => target instanceof Node && list.contains(target) ? list : map;

/** @param {KeyboardEvent} event */
function onKey(event) {
    if (event.ctrlKey || event.altKey || event.metaKey) return;
    const from = /** @type {HTMLElement} */ (event.target), target = targetOf(from, event.key);
    const goesBack = event.key === "Escape" || (event.key === "Backspace" && from !== search);
    if (goesBack) openPart(search.value || from === search ? shown : shown.parent ?? root, paneOf(from));
    else if (target instanceof HTMLElement) target.focus();
    else return;
    event.preventDefault();
}

adopt(root);
document.title = `${root.name}: ${formatSize(root.size)}`;
show(root);
document.addEventListener("click", event => {
    const part = event.target instanceof Element ? partAt(event.target.closest("button")) : undefined;
    if (part) openPart(part, paneOf(event.target));
});
document.addEventListener("keydown", onKey);
document.addEventListener("mouseover", describe);
document.addEventListener("focusin", event => {
    describe(event);
    if (event.target instanceof Element && event.target.matches(".tile, .row")) makeTabStop(event.target);
});
search.addEventListener("input", () => drawList());
window.addEventListener("resize", () => {
    const focused = map.contains(document.activeElement) ? partAt(document.activeElement) : undefined;
    drawMap();
    if (focused) focusIn(map, focused);
});
