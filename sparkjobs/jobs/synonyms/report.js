const PAGE = 100, MOST_RELATED = 40, MOST_PATTERNS = 5;
const fold = (name) => spelledOut(name).replace(/[^\p{L}\p{N}]/gu, "");
const share = (number) => number.toFixed(2);

const groups = new Map(DATA.groups.map((group) => [group.group, group]));
const groupOf = new Map(DATA.groups.flatMap((group) => group.names.map((name) => [name, group])));
for (const pair of DATA.pairs) {
  pair.keys = [pair.name, pair.synonym].map(fold);
  pair.words = (groups.get(pair.group)?.long_forms ?? []).map(fold);
}
const FILTERS = Object.fromEntries([
  ["all", () => true],
  ...(DATA.has_genes ? ["new", "conflicting", "known"] : []).map((status) => [status, (pair) => pair.status === status]),
  ["inferred", (pair) => pair.inferred],
]);
const view = { filter: "all", pattern: null, rows: PAGE, selected: null };

function fillTable(id, columns, rows, attributes = () => null) {
  const style = (column) => (column.text ? null : { class: "number" });
  byId(id).replaceChildren(
    el("thead", null, el("tr", null, columns.map((column) => el("th", style(column), column.title)))),
    el("tbody", null, rows.map((row) => el("tr", attributes(row), columns.map((column) => el("td", style(column), column.cell(row)))))));
}

// The pairs that have the name itself come first, then those that have it as a part or in a long form.
function matchingPairs() {
  const typed = fold(byId("search").value);
  const kept = DATA.pairs.filter((pair) => FILTERS[view.filter](pair) && (!view.pattern || pair.patterns.includes(view.pattern)));
  const exact = kept.filter((pair) => pair.keys.includes(typed));
  const partial = kept.filter((pair) => !pair.keys.includes(typed) && [...pair.keys, ...pair.words].some((key) => key.includes(typed)));
  return [...exact, ...partial];
}

const tags = (pair) => [pair.status, pair.inferred && "inferred"].filter(Boolean).map((tag) => [" ", el("span", { class: `tag ${tag}` }, tag)]);
const title = (pair) => `${pair.name} = ${pair.synonym}`;

function showPairs() {
  const pairs = matchingPairs();
  const choose = (pair) => (event) => {
    document.querySelector("#pairs .selected")?.classList.remove("selected");
    event.target.closest("tr").classList.add("selected");
    showDetail(pair);
  };
  fillTable("pairs", [
    { title: "Pair", text: true, cell: (pair) => [el("button", { class: "link", onclick: choose(pair) }, title(pair)), tags(pair)] },
    { title: "Confidence", cell: (pair) => share(pair.confidence) },
    { title: "Found", cell: (pair) => count(pair.occurrences) },
  ], pairs.slice(0, view.rows), (pair) => ({ class: pair === view.selected ? "selected" : null }));
  byId("more").hidden = pairs.length <= view.rows;
  const anyPattern = el("button", { class: "link", onclick: () => update({ pattern: null }) }, "Show any pattern");
  byId("shown").replaceChildren(plural(pairs.length, "pair"), ...(view.pattern ? [" in ", el("code", null, view.pattern), " ", anyPattern] : []));
}

function update(changes) {
  Object.assign(view, { rows: PAGE }, changes);
  for (const button of byId("filters").children) button.setAttribute("aria-pressed", button.value === view.filter);
  showDetail(matchingPairs()[0]);
  showPairs();
}

function searchFor(name) {
  byId("search").value = name;
  update({ filter: "all", pattern: null });
  byId("search").focus();
}
const nameButton = (name) => el("button", { class: "link", onclick: () => searchFor(name) }, name);
const geneLink = (id) => externalLink(`https://www.ncbi.nlm.nih.gov/gene/${encodeURIComponent(id.split(":")[1])}`, DATA.symbols[id]);

// A sentence may spell a name otherwise than the table does, as in Waf-1 for WAF1.
function sentences(examples, pair) {
  const spellings = (text) => (text.match(/[\p{L}\p{N}]+(?:[\p{Pd}.][\p{L}\p{N}]+)*/gu) ?? [])
    .flatMap((word) => [word, word.replace(/\p{Pd}\p{Ll}{4,}$/u, ""), word.replace(/^\p{Ll}{3,}\p{Pd}/u, "")])
    .filter((word) => pair.keys.includes(fold(word)));
  return el("ul", { class: "evidence" }, examples.map(({ pmid, sentence }) =>
    el("li", null, highlightPhrases(sentence, [pair.name, pair.synonym, ...spellings(sentence)]), " ", el("span", { class: "small" }, pubmedLink(pmid)))));
}

function verdict(pair) {
  const genes = separated(pair.gene_ids.map(geneLink), ", ");
  if (pair.status === "known") return ["The vocabulary has both names for ", genes, "."];
  if (pair.status === "conflicting") return ["The vocabulary gives these names to different genes: ", genes, "."];
  return genes.length ? ["The vocabulary has only one of these names, for ", genes, "."] : ["The vocabulary has neither name."];
}

function describePair(pair) {
  const facts = pair.facts.map(({ fact, citations }) => ({ ...DATA.facts[fact], citations })).sort((a, b) => b.weight - a.weight);
  const patterns = pair.patterns.slice(0, MOST_PATTERNS).map((text) => el("code", null, text.replace("$GENE$", "A").replace("$GENE$", "B")));
  if (pair.patterns.length > MOST_PATTERNS) patterns.push(`${pair.patterns.length - MOST_PATTERNS} more`);
  const steps = pair.path.map((step) => (groupOf.has(step) ? nameButton(step) : step));
  return el("div", { class: "pair" },
    el("h3", null, title(pair), tags(pair)),
    el("p", { class: "small" }, `Confidence ${share(pair.confidence)}. `,
      pair.inferred ? ["Inferred: ", separated(steps, " → "), ". "]
        : [`Found ${plural(pair.occurrences, "time")} in `, separated(patterns, ", "), ". "],
      pair.status && [verdict(pair), " "],
      pubmedSearch(`"${pair.name}"[tiab] AND "${pair.synonym}"[tiab]`, "Both in PubMed")),
    sentences(pair.examples, pair),
    facts.length > 0 && el("details", { class: "small" },
      el("summary", null, `For and against, from ${plural(pair.citations, "citation")} with the two close together`),
      el("ul", { class: "facts" }, facts.map((fact) => el("li", null, `${fact.weight > 0 ? "For" : "Against"}: in ${count(fact.citations)}, they ${fact.says}.`))),
      sentences(pair.objections, pair)));
}

function showDetail(pair) {
  view.selected = pair;
  const panel = byId("detail");
  panel.scrollTop = 0;
  if (!pair) return panel.replaceChildren(el("p", { class: "muted" }, "No pair here matches."));
  const typed = fold(byId("search").value);
  const name = pair.keys[1] === typed ? pair.synonym : pair.name;
  const group = groups.get(pair.group) ?? groupOf.get(name), names = group?.names ?? [name];
  const others = DATA.pairs.filter((other) => other !== pair && (names.includes(other.name) || names.includes(other.synonym)));
  const within = (other) => group && other.group === group.group;
  const related = [pair, ...others.filter(within), ...others.filter((other) => !within(other))];
  panel.replaceChildren(...[
    el("p", { class: "kicker" }, group ? `Group of ${names.length} names` : "In no group"),
    el("h2", { style: "margin:0" }, separated(names.map(nameButton), " · ")),
    group?.long_forms.length > 0 && el("p", { class: "muted" }, `Short for: ${group.long_forms.join("; ")}`),
    group?.gene_id && el("p", { class: "muted" }, "Gene: ", geneLink(group.gene_id)),
    ...related.slice(0, MOST_RELATED).map((other) => {
      const node = describePair(other);
      if (!within(other)) node.firstChild.append(" ", el("span", { class: "tag" }, "kept out of the group"));
      return node;
    }),
    related.length > MOST_RELATED && el("p", { class: "muted" }, `Search a name for the other ${plural(related.length - MOST_RELATED, "pair")}.`),
  ].filter(Boolean));
}

// Figures 1 and 2 of the paper. The two series differ in marker and dash, and not in colour alone.
function plot(caption, x, y, point) {
  const series = [{ prefix: "", colour: PALETTE[0], dash: null }, { prefix: "found_", colour: PALETTE[1], dash: "5 4" }];
  const figure = chart({ label: caption, x, y, height: 280 });
  for (const { prefix, colour, dash } of series) {
    const points = DATA.iterations.map((step) => point(step, prefix)), places = points.map(([a, b]) => [figure.x(a), figure.y(b)]);
    figure.node.append(
      svg("polyline", { points: places.join(" "), fill: "none", stroke: colour, "stroke-width": 1.5, "stroke-dasharray": dash }),
      ...places.map(([cx, cy], index) => svg("circle", { cx, cy, r: dash ? 6 : 3.5, fill: dash ? "none" : colour, stroke: colour },
        svg("title", null, `Iteration ${index + 1}: ${y.label} ${share(points[index][1])}`))));
    if (!dash && x.label === "Recall") figure.node.append(svg("text", { x: places[0][0] + 9, y: places[0][1] - 9, "font-size": 12 }, "iteration 1"));
  }
  const key = (colour, text) => el("span", { style: `color:${colour}` }, text);
  return el("figure", null, el("figcaption", null, el("strong", null, caption), "  ", key(PALETTE[0], "● found and inferred"), "  ", key("#a84a00", "○ found")), figure.node);
}

function shareAxis(label, name) {
  const highest = Math.max(...DATA.iterations.flatMap((step) => [step[name], step[`found_${name}`]]));
  const max = Math.min(1, (Math.floor(highest * 4) + 1) / 4);
  return { label, min: 0, max, ticks: [0, 1, 2, 3, 4, 5].map((tick) => (tick * max) / 5), format: share };
}

function showSearch() {
  const counted = (title, name) => ({ title, cell: (row) => count(row[name]) });
  const shared = (title, name) => ({ title, cell: (row) => share(row[name]) });
  const scored = DATA.findable !== null;
  fillTable("iterations", [
    counted("Iteration", "iteration"), counted("Seeds", "seeds"), counted("Patterns tried", "patterns_tried"),
    counted("Chosen", "patterns_chosen"), shared("MCC / MNCC", "quality"), counted("Pairs found", "found"), counted("Inferred", "inferred"),
    ...(scored ? [counted("Verified", "verified"), shared("Precision", "precision"), shared("Recall", "recall"), shared("F", "f")] : []),
  ], DATA.iterations);

  const choose = (pattern) => () => { searchFor(""); update({ pattern }); };
  fillTable("patterns", [
    { title: "Pattern", text: true, cell: (row) => el("button", { class: "link", onclick: choose(row.pattern) }, el("code", null, row.pattern)) },
    counted("Iteration", "iteration"), ...(DATA.screened ? [shared("Reliability", "reliability")] : []),
    counted("Occurrences", "occurrences"), counted("Pairs", "pairs"), counted("Accepted", "accepted"),
  ], DATA.patterns);

  if (!scored) return;
  const numbers = DATA.iterations.map((step) => step.iteration), every = Math.ceil(numbers.length / 13);
  const iterations = { label: "Iteration", min: 0.5, max: numbers.length + 0.5, ticks: numbers.filter((number) => (number - 1) % every === 0) };
  byId("charts").append(
    plot("Precision against recall", shareAxis("Recall", "recall"), shareAxis("Precision", "precision"), (step, prefix) => [step[`${prefix}recall`], step[`${prefix}precision`]]),
    plot("F by iteration", iterations, shareAxis("F", "f"), (step, prefix) => [step.iteration, step[`${prefix}f`]]));
}

byId("filters").append(...Object.entries(FILTERS).map(([filter, keeps]) =>
  el("button", { value: filter, onclick: () => update({ filter }) }, `${filter[0].toUpperCase()}${filter.slice(1)} ${count(DATA.pairs.filter(keeps).length)}`)));
byId("search").addEventListener("input", () => update({}));
byId("more").addEventListener("click", () => { view.rows += PAGE; showPairs(); });
update({});
showSearch();
