"""Writes small PubMed XML files for tests."""

import gzip
import io
from xml.sax.saxutils import escape

from udfs.medline.medline_text import read_medline_text, split_medline_text
from udfs.medline.pubmed_xml import read_pubmed_xml, split_pubmed_xml


def article(
    pmid,
    title="A title.",
    abstract="",
    *,
    version=1,
    year=2020,
    revised=None,
    mesh=(),
    types=(),
    authors=(),
    references=(),
    journal="Journal of Tests",
    retracted=False,
):
    """`mesh` holds (ui, name) or (ui, name, [qualifier names]); a leading * stars a name.

    `authors` holds (last name, initials), and `revised` is YYYY-MM-DD.
    """
    revision = "<DateRevised><Year>{}</Year><Month>{}</Month><Day>{}</Day></DateRevised>"
    people = "".join(
        f"<Author><LastName>{last}</LastName><Initials>{first}</Initials></Author>" for last, first in authors
    )
    kinds = [*types, "Retracted Publication"] if retracted else types
    cited = "".join(
        f"<Reference><ArticleIdList><ArticleId>{n}</ArticleId></ArticleIdList></Reference>" for n in references
    )
    return f"""<PubmedArticle><MedlineCitation Status="MEDLINE"><PMID Version="{version}">{pmid}</PMID>
        {revision.format(*revised.split("-")) if revised else ""}
        <Article><Journal><JournalIssue><PubDate><Year>{year}</Year></PubDate></JournalIssue>
        <Title>{escape(journal)}</Title></Journal><ArticleTitle>{escape(title)}</ArticleTitle>
        <Abstract><AbstractText>{escape(abstract)}</AbstractText></Abstract><AuthorList>{people}</AuthorList>
        <Language>eng</Language><PublicationTypeList>
        {"".join(f"<PublicationType>{kind}</PublicationType>" for kind in kinds)}</PublicationTypeList></Article>
        <MeshHeadingList>{"".join(_heading(*heading) for heading in mesh)}</MeshHeadingList></MedlineCitation>
        <PubmedData><ReferenceList>{cited}</ReferenceList></PubmedData></PubmedArticle>"""


def _heading(ui, name, qualifiers=()):
    def term(tag, attributes, text):
        return f'<{tag} {attributes} MajorTopicYN="{"NY"[text[0] == "*"]}">{escape(text.lstrip("*"))}</{tag}>'

    terms = [
        term("DescriptorName", f'UI="{ui}"', name),
        *(term("QualifierName", "", text) for text in qualifiers),
    ]
    return f"<MeshHeading>{''.join(terms)}</MeshHeading>"


def deletion(*pmids, version=1):
    return f"""<DeleteCitation>{"".join(f'<PMID Version="{version}">{n}</PMID>' for n in pmids)}</DeleteCitation>"""


def document(*records):
    return f"<PubmedArticleSet>{''.join(records)}</PubmedArticleSet>".encode()


def write_pubmed(path, *records):
    """Each `ingest` of a new file makes a shard of its own, so two of them exercise Spark."""
    path.parent.mkdir(parents=True, exist_ok=True)
    content = document(*records)
    path.write_bytes(gzip.compress(content, mtime=0) if path.suffix == ".gz" else content)
    return path


def events(content):
    """What `ingest` reads from XML or MEDLINE text, as a table."""
    if b"PMID- " in content:
        return read_medline_text(list(split_medline_text(io.BytesIO(content))))
    return read_pubmed_xml(list(split_pubmed_xml(io.BytesIO(content))))
