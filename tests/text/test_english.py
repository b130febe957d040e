import pytest

from udfs.errors import InputError
from udfs.text import english
from udfs.text.english import WordClass, english_words


@pytest.fixture
def textblob(tmp_path, monkeypatch):
    """What TextBlob will give, once for each item, on a machine that has no copy."""
    answers = [english._listing()]
    monkeypatch.setattr(english.tempfile, "gettempdir", lambda: str(tmp_path))
    monkeypatch.setattr(english, "_from_textblob", answers.pop)
    return answers


def test_textblob_has_the_words_that_the_stages_were_recorded_with():
    assert english._checksum(english._from_textblob()) == english.CHECKSUM


def test_a_machine_asks_textblob_once_and_again_if_its_copy_is_damaged(textblob, tmp_path):
    (listing,) = textblob
    english_words.__wrapped__()
    words, classes = english_words.__wrapped__()
    assert classes[words.to_pylist().index("blue")] == WordClass.ADJECTIVE
    (copy,) = tmp_path.iterdir()
    copy.write_text("blue")
    textblob.append(listing)
    assert english_words.__wrapped__().words == words


def test_another_lexicon_is_refused(textblob):
    textblob[0] += b" zorbin"
    with pytest.raises(InputError, match="Install textblob"):
        english_words.__wrapped__()
