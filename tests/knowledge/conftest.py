"""Swanson's fish oil, in small: it thins the blood, and thick blood causes Raynaud disease."""

import pytest

from tests.pubmed import article, write_pubmed

LEXICON = """term,id,group,drug,generic
fish oil,T:oil,chemical,yes,
omega oil,T:oil,chemical,yes,
aspirin,T:aspirin,chemical,yes,
nifedipine,T:nifedipine,chemical,yes,
warfarin,T:warfarin,chemical,yes,
placebo,T:placebo,chemical,yes,yes
hyperviscosity,T:viscosity,disorder,,
inflammation,T:inflammation,disorder,,
Raynaud disease,T:raynaud,disorder,,
gout,T:gout,disorder,,
asthma,T:asthma,disorder,,
eczema,MESH:D004485,disorder,,
CYP2C9,NCBIGene:1559,gene,,
"""
TITLES = {
    1: (1980, "Fish oil treats hyperviscosity."),
    2: (1981, "Omega oil treats hyperviscosity."),
    3: (1982, "Hyperviscosity causes Raynaud disease."),
    4: (1983, "Fish oil treats inflammation."),
    5: (1983, "Inflammation causes gout."),
    6: (1983, "Inflammation causes asthma."),
    7: (1984, "Inflammation causes eczema."),
    8: (1984, "Aspirin treats inflammation."),
    9: (1985, "Fish oil does not treat asthma."),
    10: (1985, "Does fish oil treat hyperviscosity?"),
    11: (1989, "Fish oil treats Raynaud disease."),
    12: (1990, "Fish oil does not treat hyperviscosity."),
    **{n: (1990 + n % 2, "Nifedipine treats Raynaud disease.") for n in range(13, 21)},
    21: (1984, "Carriers of CYP2C9*3 required a significantly lower warfarin dose."),
}


@pytest.fixture(scope="session")
def swanson(job, tmp_path_factory):
    folder = tmp_path_factory.mktemp("knowledge")
    records = [article(pmid, title, year=year) for pmid, (year, title) in TITLES.items()]
    for half in 0, 1:
        job("ingest", paths=write_pubmed(folder / f"{half}.xml", *records[half::2]), store=folder / "store")
    (folder / "lexicon.csv").write_text(LEXICON)
    job("vocabulary", paths=folder / "lexicon.csv", store=folder / "store")
    job("annotate", store=folder / "store")
    job("graph", store=folder / "store")
    return folder / "store"
