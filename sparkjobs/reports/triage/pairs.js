// The web resource of Rubin 2005: a gene or a drug, its partners, and the sentences of a pair.
const EVERY_CONCEPT = "";
const conceptName = (id) => DATA.names[id][0];
const pairName = (key) => key.split("\t").map(conceptName).join(" and ");
const NEW_PAIRS = new Set(DATA.new_pairs);
const newPairTag = (key) => NEW_PAIRS.has(key) && [" ", tag("new pair")];
let conceptMatches = new Map(), citing = new Map(), concept;

const findConcepts = searchIndex(Object.keys(DATA.names ?? {}), (id) => [...DATA.names[id], id]);
const citationCount = (key) => el("span", { class: "number" }, count(citing.get(key).size));
const showConcepts = choiceList(byId("concepts"), {
  panel: byId("partners"),
  choose: (id, byKey) => state[byKey ? "adjust" : "go"]({ concept: id, pair: "" }),
  row: (id) => (id === EVERY_CONCEPT ? el("b", null, "All pairs")
    : [el("span", null, foundAs(conceptName(id), conceptMatches.get(id), state.search)), citationCount(id)]),
});
const showPartners = choiceList(byId("partners"), {
  choose: (pair, byKey) => state[byKey ? "adjust" : "go"]({ pair }),
  row: (key) => [el("span", null, concept ? conceptName(key.split("\t").find((id) => id !== concept)) : pairName(key), newPairTag(key)), citationCount(key)],
});

const showPairFilter = DATA.new_pairs && switches(byId("pair-filter"), { all: "Known and new pairs", new: "New pairs only" },
  (pairs) => state.go({ pairs, pair: "" }));

// The selected citations of each concept by its id, and of each pair by its two ids with a tab between them.
function gatherCitations() {
  const gathered = new Map();
  for (const citation of DATA.citations.filter(isSelected)) {
    for (const [gene, , , drug] of citation.sentences.flatMap(({ pairs }) => pairs)) {
      if (state.pairs === "new" && !NEW_PAIRS.has(`${gene}\t${drug}`)) continue;
      for (const key of [gene, drug, `${gene}\t${drug}`]) gathered.set(key, (gathered.get(key) ?? new Set()).add(citation));
    }
  }
  // Citations come best first and the sort is stable, so of two with as many the better scored leads.
  return new Map([...gathered].sort(([, a], [, b]) => b.size - a.size));
}

// Returns what `searchOutcome` needs.
function showPairs() {
  const isSearching = Boolean(searchPatterns(state.search));
  citing = gatherCitations();
  conceptMatches = new Map(findConcepts(state.search).map((found) => [found.item, found]));
  const match = (id) => conceptMatches.get(id).match ?? 0;
  const found = [...citing.keys()].filter((id) => conceptMatches.has(id)).sort((a, b) => match(a) - match(b));
  const concepts = isSearching ? found : [EVERY_CONCEPT, ...found];
  concept = concepts.includes(state.concept) ? state.concept : concepts[0];
  const pairs = [...citing.keys()].filter((key) => key.includes("\t") && (concept === EVERY_CONCEPT || key.split("\t").includes(concept)));
  const pair = pairs.includes(state.pair) ? state.pair : pairs[0];

  showPairFilter?.(state.pairs);
  showConcepts(concepts, concept);
  showPartners(pairs, pair);
  fill(byId("partners-title"), concept ? `Partners of ${conceptName(concept)}` : plural(pairs.length, "pair"));
  fill(byId("concept-saving"), concept && savingOf(concept, conceptName(concept)));
  fillFromTop(byId("evidence"), pair ? describePair(pair) : el("p", { class: "muted" }, "No pair is listed."));

  const hidden = isSearching ? [...conceptMatches.keys()].filter((id) => !citing.has(id)) : [];
  const lowerThreshold = () => {
    const { score } = DATA.citations.find((citation) => conceptsIn(citation).includes(hidden[0]));
    state.go({ threshold: (STOPS.findLast(({ threshold }) => threshold <= score) ?? STOPS[0]).threshold, concept: hidden[0] });
  };
  if (state.pairs === "new") return { noun: "name", shown: found.length, hidden: hidden.length, hiddenBy: "the choice of new pairs", unhide: () => state.go({ pairs: "all" }) };
  return { noun: "name", shown: found.length, hidden: hidden.length, hiddenBy: "the threshold", unhide: lowerThreshold };
}

const savingOf = (key, name) => citationBar(`${name} at ${currentStop().threshold}`,
  [...citing.get(key)].map(({ pmid }) => pmid), { score: (pmid) => CITATIONS.get(pmid).score });

function describePair(key) {
  const [gene, drug] = key.split("\t");
  const quotations = (citation) => citation.sentences.flatMap(({ text, pairs }) => pairs
    .filter((pair) => pair[0] === gene && pair[3] === drug)
    .map(([, geneStart, geneEnd, , drugStart, drugEnd, place, tags]) =>
      ({ text, place, tags, spans: [[geneStart, geneEnd], [drugStart, drugEnd]].filter(([start, end]) => start < end) })));
  const item = (citation) => el("li", null,
    el("div", { class: "small muted" }, source(citation), ` · score ${citation.score.toFixed(2)}`, flags(citation)),
    quotations(citation).sort((a, b) => a.place - b.place)
      .map(({ text, spans, tags }) => el("p", null, highlightSpans(text, spans), tags.map((each) => [" ", tag(each)]))));
  return [el("h2", null, pairName(key), newPairTag(key)), savingOf(key, pairName(key)), pagedList([...citing.get(key)], item)];
}
