// The panel of evidence: a statement's citations by their stance, with sentences from a few.

const STANCES = {
  asserting: { heading: "Shown by", saved: "for" },
  denying: { heading: "Denied by", saved: "against" },
  hedging: { heading: "Only tested or proposed in", saved: "tested" },
};

const badge = (theme) => el("span", { class: "badge", style: `background:${theme.colour}` }, String(theme.number));
const years = ({ first_year: first, last_year: last }) => (first ? `, ${first === last ? first : `${first}–${last}`}` : "");

function quotation({ pmid, sentence, phrases, from_indexing: fromIndexing }) {
  const [title, journal, year] = DATA.citations[pmid] ?? [];
  return el("li", null,
    sentence ? el("p", null, highlightPhrases(sentence, phrases))
      : el("p", { class: "muted" }, title ? `No sentence was imported. Title: ${title}` : "No sentence was imported."),
    fromIndexing && el("p", { class: "small muted" }, el("span", { class: "tag" }, "NLM's indexing"), ` The title is shown. Headings: ${phrases.join("; ")}`),
    el("p", { class: "small muted", title }, pubmedLink(pmid), [journal, year].some(Boolean) && ` · ${[journal, year].filter(Boolean).join(" ")}`));
}

// A very large topic has more PMIDs than a page can hold.
const shortfall = (held, total) => held < total
  && el("p", { class: "small muted" }, `The page holds ${count(held)} of ${count(total)} PMIDs. summary.parquet has them all.`);

function stanceSection(statement, stance) {
  const { citations: total, indexed_only: indexedOnly, pmids, quotations } = statement[stance];
  const heading = statement.predicate === "STUDIED_WITH" ? "Both are subjects of" : STANCES[stance].heading;
  return total > 0 && el("section", { class: stance },
    el("h4", null, `${heading} ${plural(total, "citation")}`),
    indexedOnly > 0 && el("p", { class: "small muted" }, `${count(indexedOnly)} only by NLM's `, explained("indexing"), "."),
    citationBar(`${statement.text} ${STANCES[stance].saved}`, pmids), shortfall(pmids.length, total),
    pagedList(quotations, quotation, { page: stance === "asserting" && !statement.denying.citations ? 8 : 3 }),
    quotations.length < total && el("p", { class: "small muted" }, `The page quotes ${quotations.length} of them.`));
}

function evidenceOf(statement) {
  const phrase = statement.predicate === "STUDIED_WITH" ? ["is ", explained("studied with")] : statement.phrase;
  return el("article", null,
    el("h3", null, el("b", null, statement.subject.name), " ", phrase, " ", el("b", null, statement.object.name)),
    el("p", { class: "small muted" }, badge(statement.theme), ` ${statement.theme.label}${years(statement)}`),
    statement.narrower.length > 0 && el("p", { class: "small muted" }, `This joins what citations say of some of its kinds: ${statement.narrower.join("; ")}.`),
    el("p", { class: "kinds" }, Object.entries(statement.studies).filter(([kind]) => kind !== "other")
      .map(([kind, citations]) => el("span", { class: "tag" }, `${kind.replaceAll("_", " ")} ${count(citations)}`))),
    Object.keys(STANCES).map((stance) => stanceSection(statement, stance)));
}
