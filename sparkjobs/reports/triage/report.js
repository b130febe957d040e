const percent = (share) => `${Math.round(100 * share)}%`;
const VIEWS = {
  ranking: { label: "Citations", show: showRanking, find: findCitations },
  ...(DATA.names && { pairs: { label: "Genes and drugs", show: showPairs, find: findConcepts } }),
  model: { label: "The model", show: showCurve, find: () => [] },
};

const selectedAtFirst = DATA.citations.filter(({ score }) => score >= DATA.threshold);
const state = addressState({
  view: !DATA.since && selectedAtFirst.some(({ sentences }) => sentences.length) ? "pairs" : "ranking",
  threshold: DATA.threshold, search: "", concept: "", pair: "", pairs: "all", pmid: 0, since: DATA.since ?? "",
  show: selectedAtFirst.some(({ isNew }) => isNew) ? "new" : "all",
}, draw);

const showSearch = searchBox(byId("search"), state, "search", { concept: "", pair: "", pmid: 0 });
const showView = switches(byId("views"), labelsOf(VIEWS), (view) => state.go({ view }));

function draw() {
  const view = Object.hasOwn(VIEWS, state.view) ? state.view : "ranking";
  for (const name of ["ranking", "pairs", "model"]) byId(`${name}-view`).hidden = name !== view;
  showSearch();
  showView(view);
  showThreshold();
  const listed = VIEWS[view].show() ?? { shown: 0 };
  const elsewhere = viewsThatFind(VIEWS, view, state.search, (name) => state.go({ view: name }));
  const isAbsent = !(listed.shown || listed.hidden || elsewhere.length);
  fill(byId("found"), searchPatterns(state.search) && [
    searchOutcome({ ...listed, typed: state.search, elsewhere }),
    isAbsent && ` The page holds ${plural(DATA.citations.length, "citation")}, and scores.parquet has them all.`,
  ]);
}

forgetRecordedVerdicts();
state.start();
