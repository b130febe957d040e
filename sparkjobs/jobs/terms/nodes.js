// The tree as objects, and what the two views share: the filter and the chosen node.
const NODES = DATA.nodes.map(([term, , size, phrase], id) => ({ id, term: DATA.terms[term], size, phrase, children: [] }));
const ROOT = NODES[0];
NODES.forEach((node, id) => {
  node.parent = NODES[DATA.nodes[id][1]];
  node.path = [...(node.parent?.path ?? []), node];
  node.parent?.children.push(node);
});

const plain = (text) => spelledOut(text).normalize("NFKD").replace(/\p{M}/gu, "").replace(/[^\p{L}\p{N}]+/gu, " ").trim();
for (const term of Object.values(DATA.terms)) {
  term.names = [term.label, ...term.spellings].map(plain).join(" | ");
  term.letter = /^[a-z]/.test(term.names) ? term.names[0].toUpperCase() : "#";
}

const state = { chosen: ROOT, search: "", letter: "", order: "rank", open: new Set([ROOT]) };

const ORDERS = {
  rank: (a, b) => a.id - b.id,
  size: (a, b) => b.size - a.size || a.id - b.id,
  name: (a, b) => a.term.names.localeCompare(b.term.names),
};
const isFiltered = () => Boolean(state.search || state.letter);
const passes = (node) => node !== ROOT && ` ${node.term.names}`.includes(` ${state.search}`) && (!state.letter || node.term.letter === state.letter);

// A search is for the beginnings of words, and shows its matches at any depth, with the way to them. A letter alone is an index of the first level.
function applyFilter() {
  for (const node of NODES) {
    node.matches = isFiltered() && passes(node) && (Boolean(state.search) || node.parent === ROOT);
    node.leads = false;
  }
  for (const node of NODES) if (node.matches) node.path.slice(0, -1).forEach((above) => (above.leads = true));
  state.open = new Set([ROOT, ...(isFiltered() ? NODES.filter((node) => node.leads) : state.chosen.path.slice(0, -1))]);
}

function shownChildren(node) {
  const narrowed = isFiltered() && (node.leads || node === ROOT);
  return node.children.filter((child) => !narrowed || child.matches || child.leads).sort(ORDERS[state.order]);
}
