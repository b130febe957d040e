const namesOf = (entry) => [entry.name, ...entry.concepts.flatMap((id) => DATA.names[id] ?? [])];
const VIEWS = Object.fromEntries(Object.entries(DATA.lists).map(([label, entries]) =>
  [label, { label: `${label} (${count(entries.length)})`, find: searchIndex(entries, namesOf) }]));
const state = addressState({ search: "", list: Object.keys(VIEWS)[0] ?? "", entry: "" }, draw);
let matches;

const showSearch = searchBox(byId("search"), state, "search", { entry: "" });
const openList = (list) => state.go({ list, entry: "" });
const showLists = switches(byId("lists"), labelsOf(VIEWS), openList);
const showEntries = choiceList(byId("entries"), {
  row: (entry) => [el("span", null, foundAs(entry.name, matches.get(entry), state.search)), el("span", { class: "muted small number" }, entry.figure)],
  choose: (entry, byKey) => state[byKey ? "adjust" : "go"]({ entry: entry.name }),
});

function quotation([pmid, year, sentence, words, source]) {
  const from = source === "indexing" ? el("span", { class: "tag" }, "from NLM's headings") : source && source !== "citemill" && el("span", { class: "tag" }, source);
  const study = DATA.studies[pmid] && el("span", { class: "tag" }, DATA.studies[pmid].replaceAll("_", " "));
  return el("li", null, highlightPhrases(sentence, words), " ", el("span", { class: "muted small" }, pubmedLink(pmid), year && `, ${year} `, study, " ", from));
}

// Last come the sentences that leave a concept unsaid, and then the titles that stand in for NLM's headings.
const vagueness = ([, , sentence, words, source]) => (source === "indexing" ? 2 : +!words.every((word) => sentence.includes(word)));

function section(entry, { label, citations, key, stance, pmids }) {
  const quotes = DATA.quotations[`${key} ${stance}`] ?? [], held = pmids.length ? pmids : quotes.map(([pmid]) => pmid);
  return [
    el("h3", null, `${label}: ${plural(citations, "citation")}`),
    quotes.length < citations && el("p", { class: "muted small" }, `The page quotes ${count(quotes.length)} of them, and can save ${count(held.length)}.`),
    citationBar(`${entry.name} ${label}`, held),
    pagedList(quotes.toSorted((one, other) => vagueness(one) - vagueness(other)), quotation, { page: 5 })];
}

function plot(entry) {
  const share = (citations, all) => (100 * citations) / all;
  const first = entry.by_year[0][0], last = entry.by_year.at(-1)[0];
  const top = Math.max(...entry.by_year.map(([, own, denying, all]) => share(own + denying, all))) || 1;
  const { node, x, y } = chart({
    height: 220, label: `${entry.name} by year`,
    x: { label: "Year", min: first - 0.5, max: last + 0.5, ticks: [...new Set([first, Math.round((first + last) / 2), last])] },
    y: { label: "% of citations", min: 0, max: top, ticks: [0, top / 2, top], format: (tick) => String(+tick.toPrecision(2)) },
  });
  const bar = (year, from, to, fill, title) => svg("rect",
    { x: x(year - 0.4), width: x(year + 0.4) - x(year - 0.4), y: y(to), height: y(from) - y(to), fill }, svg("title", null, title));
  for (const [year, own, denying, all] of entry.by_year) {
    node.append(bar(year, 0, share(own, all), PALETTE[0], `${year}: ${count(own)} of ${count(all)}`));
    if (denying) node.append(bar(year, share(own, all), share(own + denying, all), PALETTE[1], `${year}: denied by ${count(denying)}`));
  }
  const border = x(Math.min(Math.max(DATA.since, first), last + 1) - 0.5);
  node.append(svg("line", { x1: border, x2: border, y1: y(0), y2: y(top), stroke: "currentColor", "stroke-dasharray": "4 3" }));
  const key = [
    { text: "Its share of the topic's citations in each year.", colour: PALETTE[0] },
    ...(entry.by_year.some(([, , denying]) => denying) ? [{ text: "Denials are on top, in orange.", colour: PALETTE[1] }] : []),
    { text: `The dashed line marks ${DATA.since}.` }];
  return el("figure", null, node, el("figcaption", { class: "muted small" }, key.map(({ text }) => `${text} `),
    el("button", { onclick: () => saveSvg(node, entry.name, key) }, "Save as SVG")));
}

function draw() {
  matches = new Map((VIEWS[state.list]?.find(state.search) ?? []).map((found) => [found.item, found]));
  const entries = [...matches.keys()], entry = entries.find(({ name }) => name === state.entry) ?? entries[0];
  byId("findings").hidden = !Object.keys(VIEWS).length;
  showSearch();
  showLists(state.list);
  showEntries(entries, entry);
  const elsewhere = viewsThatFind(VIEWS, state.list, state.search, openList);
  fill(byId("outcome"), searchOutcome({ typed: state.search, noun: "finding", shown: entries.length, elsewhere }));
  fillFromTop(byId("evidence"), entry && [
    el("h2", null, entry.name),
    entry.remark && el("p", { class: "muted" }, entry.remark),
    entry.by_year.length > 0 && plot(entry),
    entry.evidence.map((each) => section(entry, each))]);
}

state.start();
