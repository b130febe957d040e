const FIRST_OF_EACH_THEME = 4;

const concepts = DATA.concepts.map((concept, number) => ({ ...concept, number }));
const themes = DATA.themes.map((theme, index) => ({ ...theme, colour: PALETTE[index % PALETTE.length] }));
// A statement that is in two themes is here twice. `key` tells them apart.
const statements = themes.flatMap((theme) => theme.statements.map(({ number, is_member: isMember }) => {
  const said = DATA.statements[number], subject = concepts[said.subject], object = concepts[said.object];
  return { ...said, number, isMember, theme, subject, object, key: `${theme.number}.${number}`, text: `${subject.name} ${said.phrase} ${object.name}` };
}));
const leftOut = themes.flatMap((theme) => theme.named_left_out.map(([text, citations]) => ({ theme, text, citations })));

const state = addressState({ search: "", theme: "0", view: "list", statement: "", cluster: -1, more: false }, draw);
const findByName = searchIndex(statements, (statement) => [statement.subject.name, statement.object.name,
  ...statement.subject.names, ...statement.object.names, ...statement.narrower, ...statement.asserting.quotations.flatMap(({ phrases }) => phrases), statement.text]);
const findLeftOut = searchIndex(leftOut, ({ text }) => [text]);
let controls, matches, listed, network;

function find(typed) {
  const pmid = Number(typed.match(/^\s*(?:pmid:?\s*|https:\/\/pubmed\S*?\/)?(\d+)\/?\s*$/i)?.[1]);
  const citing = statements.filter((statement) => Object.keys(STANCES).some((stance) => statement[stance].pmids.includes(pmid)));
  return citing.length ? citing.map((item) => ({ item, name: `PMID ${pmid}` })) : findByName(typed);
}

function row(statement) {
  const { subject, object, theme, denying, hedging } = statement, searching = Boolean(state.search.trim());
  const startsTheme = listed[listed.indexOf(statement) - 1]?.theme !== theme, otherName = matches.get(statement).name;
  const name = (concept) => el("b", null, markMatches(concept.name, state.search));
  return el("div", null,
    startsTheme && el("div", { class: "theme" }, badge(theme), " ", theme.short_title),
    el("div", { class: statement.isMember && !searching ? "statement member" : "statement" },
      el("span", { class: "said" }, name(subject), ` ${statement.phrase} `, name(object),
        statement.narrower.length > 0 && el("span", { class: "muted small" }, " (including ", markMatches(statement.narrower.join("; "), state.search), ")"),
        otherName && !statement.text.includes(otherName) && el("span", { class: "muted small" }, " (", markMatches(otherName, state.search), ")")),
      denying.citations > 0 && el("span", { class: "against" }, `${count(denying.citations)} against`),
      hedging.citations > 0 && el("span", { class: "tested muted" }, `${count(hedging.citations)} tested`),
      el("span", { class: "number" }, count(statement.citations))));
}

// With all themes, the picture begins with the most cited relations of each.
function drawGraph(theme) {
  const relations = listed.filter((statement) => statement.predicate !== "STUDIED_WITH");
  const isEarly = (statement) => relations.filter((other) => other.theme === statement.theme)
    .sort((a, b) => b.citations - a.citations).indexOf(statement) < FIRST_OF_EACH_THEME;
  const narrowed = Boolean(theme || state.search.trim()) || !relations.length;
  const drawn = narrowed ? listed : relations.filter((statement) => state.more || isEarly(statement));
  network = drawn.length ? drawNetwork(drawn, {
    backbone: !narrowed,
    onStatements: ([statement]) => choose(statement),
    onConcept: (concept) => state.go({ search: concept.name, theme: "0", statement: "", cluster: -1 }),
    onTheme: ({ number }) => chooseTheme(String(number)),
  }) : null;
  fill(byId("network"), network?.node);
  roving(byId("network"), "[role=button]");
  const omitted = listed.length - drawn.length + (network?.omitted ?? 0);
  byId("remarks").textContent = ["Dashed ones are disputed, only tested, or only studied together.",
    omitted > 0 && `The list has ${count(omitted)} more.`].filter(Boolean).join(" ");
  Object.assign(byId("more"), { hidden: narrowed, textContent: state.more ? "Fewer arrows" : "More arrows" });
  byId("save").onclick = () => network && saveSvg(network.node, `${byId("title").textContent}: ${theme?.short_title ?? "all themes"}`, [
    ...[...new Set(drawn.map((statement) => statement.theme))].map(({ short_title: text, colour }) => ({ text, colour })),
    { text: byId("remarks").parentNode.textContent.replace(/ The list has.*/, "") }]);
}

function drawLeftOut(shownThemes) {
  const total = shownThemes.reduce((sum, theme) => sum + theme.left_out, 0), searching = Boolean(state.search.trim());
  const named = findLeftOut(state.search).map(({ item }) => item).filter(({ theme }) => shownThemes.includes(theme));
  fill(byId("left-out"), named.length > 0 && el("details", { open: searching ? "" : null },
    el("summary", null, searching ? `${plural(named.length, "statement")} found among those left out` : `${plural(total, "weaker statement")} left out`),
    el("p", { class: "small muted" }, "They have less evidence, or their citations are mainly about other things. These are the best of each theme. A higher ",
      el("code", null, "--concepts"), " brings in more."),
    pagedList(named, ({ theme, text, citations }) => el("li", null, badge(theme), " ", markMatches(text, state.search), ` (${count(citations)})`))));
  return searching ? named.length : 0;
}

function drawListed(theme) {
  const pmids = [...new Set(listed.flatMap((statement) => statement.asserting.pmids))].sort((a, b) => b - a);
  const name = [theme?.short_title ?? "all themes", state.search.trim()].filter(Boolean).join(" ");
  const unlisted = (theme ? [theme] : themes).reduce((sum, each) => sum + each.unlisted, 0);
  fill(byId("listed"), citationBar(name, pmids),
    listed.some(({ asserting }) => asserting.pmids.length < asserting.citations)
      && el("p", { class: "small muted" }, "The page holds only each statement's latest PMIDs. summary.parquet has them all."),
    unlisted > 0 && el("p", { class: "small muted" }, `summary.parquet has ${plural(unlisted, "more statement")}.`));
}

function clusterPanel({ label, start, size }) {
  const cliques = DATA.icicle.cliques.slice(start, start + size);
  return [el("h3", null, el("b", null, label), `: ${plural(size, "clique")}`),
    pagedList(cliques, (clique) => el("li", null, clique.map((number) => concepts[number].name).join(" · ")))];
}

function draw(changed) {
  const theme = themes[state.theme - 1], isGraph = state.view === "graph";
  if (["search", "theme", "view", "more"].some((name) => changed.has(name))) {
    matches = new Map(find(state.search).map((found) => [found.item, found]));
    listed = [...matches.keys()].filter((statement) => !theme || statement.theme === theme);
    byId("main").classList.toggle("graph", isGraph);
    [byId("list-view").hidden, byId("graph-view").hidden] = [isGraph, !isGraph];
    if (isGraph) drawGraph(theme);
    drawListed(theme);
    const weaker = drawLeftOut(theme ? [theme] : themes), hidden = state.search.trim() ? matches.size - listed.length : 0;
    fill(byId("outcome"), weaker && !matches.size ? `Only among the statements left out, which are listed below.`
      : searchOutcome({ typed: state.search, noun: "statement", shown: listed.length, hidden, hiddenBy: "the choice of theme", unhide: () => chooseTheme("0") }));
  }
  const chosen = listed.find(({ key }) => key === state.statement) ?? listed[0], cluster = DATA.icicle?.clusters[state.cluster];
  controls.search();
  controls.view(isGraph ? "graph" : "list");
  controls.theme(String(theme?.number ?? 0));
  controls.list(listed, chosen);
  network?.highlight([chosen]);
  fillFromTop(byId("panel"), cluster ? clusterPanel(cluster) : chosen && evidenceOf(chosen));
}

const chooseTheme = (theme) => state.go({ theme, statement: "", cluster: -1 });

function choose(statement, alsoReset = {}) {
  state.go({ statement: statement.key, cluster: -1, ...alsoReset });
  revealPanel();
}

function claim([words, number]) {
  const statement = statements.find((each) => each.number === number);
  return statement ? el("span", { class: "claim", ...actsAsButton(words, () => choose(statement, { search: "", theme: "0" })) }, words) : words;
}

if (themes.length) {
  fill(byId("overview"), DATA.overview.map((sentence) => el("p", null, sentence.map((part) => (typeof part === "string" ? part : claim(part))))));
  roving(byId("overview"), ".claim");
  controls = {
    search: searchBox(byId("search"), state, "search", { statement: "", cluster: -1 }),
    view: switches(byId("views"), { list: "List", graph: "Graph" }, (view) => state.go({ view })),
    theme: switches(byId("picker"), { 0: "All themes", ...Object.fromEntries(themes.map((theme) => [theme.number, [badge(theme), " ", theme.short_title]])) }, chooseTheme),
    list: choiceList(byId("statements"), { row, choose: ({ key }, byKey) => state[byKey ? "adjust" : "go"]({ statement: key, cluster: -1 }) }),
  };
  byId("more").addEventListener("click", () => state.go({ more: !state.more }));
  if (DATA.icicle) {
    byId("icicle").append(drawIcicle(DATA.icicle, themes, (cluster) => (state.go({ cluster: DATA.icicle.clusters.indexOf(cluster) }), revealPanel())));
    roving(byId("icicle"), ".cluster");
  }
  state.start();
}
