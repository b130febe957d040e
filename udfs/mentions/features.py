"""The features by which each open question is judged. `usage/weights.tsv` has their weights."""

import numpy as np

from udfs.arrays import NOWHERE, Floats, Mask, group_starts, index_in, take
from udfs.mentions import context
from udfs.mentions.lexicon import TRAITS, Doubt, Rank, collocation_keys
from udfs.mentions.questions import Questions, has_listed_hyphens, is_full_name, is_official
from udfs.mentions.usage import CONTEXT_WEIGHTS, MODELS

MIN_USES_AS_MARKER = 2  # Foxp3 cells are named after the gene, and so are ApoE mice
TOPIC_PRIOR_WORDS = 10  # so that a bare title has no strong topic
SERIAL_NUMBER = r"^\pL\d+$"

FEATURES = """
    bias official packaged learned paraphrase other_case other_hyphens lower_case title_case technical english
    english_title serial_number several_words full_name inflected two_letters three_letters four_letters no_doubt
    grave_doubt best_source
    has_descriptor concept_citations uses_in_this_sense uses_as_other_gene other_uses share_of_uses
    named_otherwise clues companions official_companions topic occurrences
    gene_neighbours best_gene_neighbours chemical_neighbours best_chemical_neighbours collocations gene_word
    official_as_gene listed_with_gene listed_with_chemical in_brackets cell_line strain mass_noun
""".split()  # noqa: SIM905

Named = dict[str, np.ndarray]


def compute_features(questions: Questions) -> Floats:
    """A row for each of `FEATURES`, and a column for each question."""
    weights = _context_weights(questions)
    named = _of_spelling(questions) | _of_usage(questions) | _of_abstract(questions, weights)
    named |= _of_neighbours(questions, weights) | _of_phrase(questions)
    return np.array([named[name] for name in FEATURES], dtype=np.float32)


def _context_weights(questions: Questions) -> Named:
    """Each weight of each of `tokens.words`, and last a 0, which `NOWHERE` indexes."""
    evidence = questions.lexicon.evidence
    entry = np.append(evidence.context_words.get(questions.words.forms.folded.value), 0)
    columns = evidence.context_weights.reshape(len(CONTEXT_WEIGHTS), -1)
    return {name: column[entry] for name, column in zip(CONTEXT_WEIGHTS, columns, strict=True)}


def _of_spelling(questions: Questions) -> Named:
    asked, found, words, lexicon = questions.asked, questions.occurrences, questions.words, questions.lexicon
    rank, length, listed_as = lexicon.rank[asked.sense], lexicon.length[asked.sense], lexicon.cased_key[asked.sense]
    opening, ending = words.code[asked.first], words.code[asked.last]
    capitals, technical = words.forms.capitals[opening], words.forms.technical[opening] | words.forms.technical[ending]
    is_symbol, is_one_word, english = listed_as != 0, asked.first == asked.last, lexicon.english[asked.sense]
    opens = group_starts(found.first, found.last)
    first_sense = found.sense[opens][np.cumsum(opens)[questions.example] - 1]
    return {
        "bias": np.ones(len(rank)),
        "official": rank == Rank.GENE_SYMBOL,
        "packaged": rank == Rank.PACKAGED,
        "learned": rank == Rank.LEARNED,
        "paraphrase": rank >= Rank.PARAPHRASE,
        "other_case": is_symbol & (asked.cased_key != listed_as),
        "other_hyphens": is_symbol & ~has_listed_hyphens(asked, lexicon),
        "lower_case": is_symbol & (capitals == 0),
        "title_case": is_symbol & (capitals == 1) & (words.forms.length[opening] > 2),
        "technical": is_symbol & technical,
        "english": english,
        "english_title": english & is_symbol & (capitals == 1) & ~technical,
        "serial_number": is_one_word & words.fit(asked.first, SERIAL_NUMBER),
        "several_words": is_symbol & ~is_one_word,
        "full_name": is_full_name(asked, lexicon),
        "inflected": ~is_symbol & is_one_word & (words.forms.length[opening] != length),
        "two_letters": length <= 2,
        "three_letters": length == 3,
        "four_letters": length == 4,
        "no_doubt": asked.doubt == Doubt.NONE,
        "grave_doubt": asked.doubt == Doubt.GRAVE,
        "best_source": rank <= lexicon.rank[first_sense],
    }


def _of_usage(questions: Questions) -> Named:
    """What other citations have meant by the spelling."""
    concept, spelling, lexicon = questions.asked.concept, questions.spelling[questions.example], questions.lexicon
    uses, own_uses = lexicon.evidence.uses.get(spelling), questions.uses_in_this_sense
    as_other_gene = lexicon.evidence.gene_uses.get(spelling) - own_uses * lexicon.is_a(concept, TRAITS["gene"])
    return {
        "has_descriptor": lexicon.is_a(concept, TRAITS["headed"]),
        "concept_citations": np.log1p(lexicon.evidence.citations[concept]),
        "uses_in_this_sense": np.log1p(own_uses),
        "uses_as_other_gene": np.log1p(as_other_gene),
        "other_uses": np.log1p(uses - own_uses - as_other_gene),
        "share_of_uses": (own_uses + 0.5) / (uses + 1),
    }


def _of_abstract(questions: Questions, weights: Named) -> Named:
    asked, words, lexicon = questions.asked, questions.words, questions.lexicon
    clues, companions = context.count_words_held(asked, words, lexicon.evidence.clues, lexicon.evidence.companions)
    return {
        "named_otherwise": questions.is_named_otherwise,
        "clues": np.log1p(clues),
        "companions": np.log1p(companions),
        "official_companions": np.log1p(companions) * is_official(asked, lexicon),
        "topic": context.mean_per_text(weights["topic"], words, TOPIC_PRIOR_WORDS)[words.row[asked.first]],
        "occurrences": np.log(np.bincount(questions.of_occurrence)),
    }


def _of_neighbours(questions: Questions, weights: Named) -> Named:
    """What the single words before and after its occurrences say."""
    found, words, lexicon = questions.occurrences, questions.words, questions.lexicon
    before, after = context.word_before(found.first, words), context.word_after(found.last, words)
    as_gene = weights["before_gene"][before] + weights["after_gene"][after]
    as_chemical = weights["before_chemical"][before] + weights["after_chemical"][after]
    as_chemical *= lexicon.is_a(found.concept, TRAITS["chemical"])
    keys = np.append(words.forms.folded.value, np.uint64(0))
    pairs = collocation_keys(keys[before], found.key), collocation_keys(found.key, keys[after])
    is_gene_word = index_in(keys, lexicon.gene_words) != NOWHERE
    return {
        "gene_neighbours": questions.mean(as_gene),
        "best_gene_neighbours": questions.max(as_gene),
        "chemical_neighbours": questions.mean(as_chemical),
        "best_chemical_neighbours": questions.max(as_chemical),
        "collocations": questions.mean(np.add(*map(lexicon.evidence.collocations.get, pairs))),
        "gene_word": questions.max(is_gene_word[before] | is_gene_word[after]),
    }


def _of_phrase(questions: Questions) -> Named:
    """What the lists and phrases that its occurrences stand in say."""
    found, sure, words, lexicon = questions.occurrences, questions.sure, questions.words, questions.lexicon
    genes = take(sure, lexicon.is_a(sure.concept, TRAITS["gene"] | TRAITS["protein"]))
    chemicals = take(sure, lexicon.is_a(sure.concept, TRAITS["chemical"]))
    opened, closed = words.beside(found.first, -1, words.among(["("])), words.beside(found.last, 1, words.among([")"]))
    official, unusual = is_official(found, lexicon), _is_unusual_gene_symbol(questions)
    as_gene = context.is_called_a_gene(found, words) | context.has_variants(found, words)
    as_gene &= lexicon.length[found.sense] > 2  # a "GC genotype" has those two bases
    as_substance = (questions.model == MODELS.index("word"))[questions.of_occurrence]
    as_substance &= lexicon.is_a(found.concept, TRAITS["chemical"])
    as_substance[as_substance] = context.is_mass_noun(
        found.first[as_substance], sure.first, words, lexicon.english_words
    )
    return {
        "mass_noun": questions.mean(as_substance),
        "official_as_gene": questions.max(official & as_gene),
        "listed_with_gene": questions.max(context.is_listed_with(found, genes, words)),
        "listed_with_chemical": questions.max(context.is_listed_with(found, chemicals, words)),
        "in_brackets": questions.max(opened & closed),
        "cell_line": questions.mean(unusual & context.names_a_cell_line(found, words)),
        "strain": questions.mean(unusual & ~official & context.names_a_strain(found, words)),
    }


def _is_unusual_gene_symbol(questions: Questions) -> Mask:
    """For each occurrence: is it seldom known to mean its gene, or an approved symbol split in two, as HK-2 is?"""
    found, lexicon = questions.occurrences, questions.lexicon
    is_symbol = lexicon.is_a(found.concept, TRAITS["gene"]) & (lexicon.cased_key[found.sense] != 0)
    is_rare = (questions.uses_in_this_sense < MIN_USES_AS_MARKER)[questions.of_occurrence]
    is_split = (lexicon.rank[found.sense] == Rank.GENE_SYMBOL) & ~has_listed_hyphens(found, lexicon)
    return is_symbol & (is_rare | is_split)
