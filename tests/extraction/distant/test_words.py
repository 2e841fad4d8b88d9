import subprocess
import sys
from pathlib import Path

from extraction.distant.words import characters, content_words


def words(text, mentions=(), language="zh"):
    return [text[start:end] for start, end in content_words(text, mentions, language)]


def test_stop_words_go_while_negations_and_whole_mentions_stay():
    assert words("这个水泵的轴承也没有损坏", [(2, 7)]) == ["水泵的轴承", "没有", "损坏"]


def test_english_keeps_its_negations_too():
    assert words("The oil pump is not hot", [(4, 12)], "en") == ["oil pump", "is", "not", "hot"]


def test_one_projects_names_do_not_change_anothers_words():
    before = words("检查液压油箱")
    assert words("检查液压油箱", [(1, 3)]) != before
    assert words("检查液压油箱") == before


def test_characters_keep_latin_words_whole_except_at_a_mention():
    text = "𠮷利 ECU12 ABSlamp"
    found = [text[start:end] for start, end in characters(text, [(9, 12)])]
    assert found == ["𠮷", "利", "ECU", "12", "ABS", "lamp"]


def test_jieba_is_silent_and_leaves_no_cache(tmp_path):
    program = (
        f"import tempfile; tempfile.tempdir = {str(tmp_path)!r}\n"
        "from extraction.distant.words import content_words\n"
        "assert content_words('水泵漏水', [], 'zh')"
    )
    root = Path(__file__).parents[3]
    done = subprocess.run([sys.executable, "-c", program], cwd=root, capture_output=True)
    assert (done.returncode, done.stdout, done.stderr) == (0, b"", b"")
    assert list(tmp_path.iterdir()) == []
