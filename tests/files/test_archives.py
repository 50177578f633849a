"""Archives and the limits: each is unpacked once, and what is too large is refused before it is held."""

import gzip
import hashlib
import io
import os
import subprocess
import sys
import tarfile
import zipfile

import pytest

from jloe_engine import JloeError, read_screens
from jloe_engine.errors import ChoiceError
from jloe_engine.files import limits
from jloe_engine.files.sources import checksums
from tests.examples import simulated_scores

SCORES = simulated_scores(genes=60, screens=40)
BAGEL = {f"run/{name}.bf": column.rename("BF").to_csv(sep="\t") for name, column in SCORES.items()}


def zipped(files):
    with zipfile.ZipFile(content := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        for name, text in files.items():
            archive.writestr(name, text)
    return content.getvalue()


def tarred(files):
    with tarfile.open(fileobj=(content := io.BytesIO()), mode="w:gz") as archive:
        for name, text in files.items():
            entry = tarfile.TarInfo(name)
            entry.size = len(text)
            archive.addfile(entry, io.BytesIO(text.encode()))
    return content.getvalue()


@pytest.mark.parametrize("pack", [zipped, tarred, lambda files: gzip.compress(zipped({"a.zip": zipped(files)}))])
def test_an_archive_is_opened_a_few_times_however_many_files_it_has(write, monkeypatch, pack):
    path, opened, plain_open = write(pack(BAGEL), "run.bin"), [], io.open
    monkeypatch.setattr(
        io, "open", lambda file, *more, **named: opened.append(file) or plain_open(file, *more, **named)
    )
    assert read_screens(path).scores.to_dict() == SCORES.to_dict()
    assert 0 < opened.count(path) <= 2  # to unpack it, and for its checksum


@pytest.mark.parametrize("pack", [zipped, tarred])
def test_too_many_members_are_refused(write, monkeypatch, pack):
    monkeypatch.setattr(limits, "MAX_FILES", 39)
    with pytest.raises(JloeError, match="limit of 39 files"):
        read_screens(write(pack(BAGEL)))


def test_a_gzip_of_many_members_is_held_to_the_limit_on_size(write, monkeypatch):
    monkeypatch.setattr(limits, "MAX_BYTES", 10**5)
    with pytest.raises(JloeError, match="unpacked"):
        read_screens(write(gzip.compress(b"gene\tA\n") + gzip.compress(b"G\t1\n" * 1000) * 30))


@pytest.mark.slow
@pytest.mark.skipif(sys.platform != "linux", reason="The cap on memory is Linux's.")
def test_huge_inputs_are_refused_under_a_memory_cap(write):
    header, row = "gene" + "".join(f"\tS{n}" for n in range(1000)) + "\n", "G" + "\t1" * 1000 + "\n"
    start = gzip.compress((header + row * 1000).encode())
    values = write(start + gzip.compress(row.encode() * 10_000) * 44, "values.gz")
    line = write(start + gzip.compress(b"1\t" * 10**7) * 20, "line.gz")
    program = f"""
import resource, psutil
from jloe_engine import JloeError, read_screens
resource.setrlimit(resource.RLIMIT_AS, (psutil.Process().memory_info().vms + 300_000_000,) * 2)
for path in {[str(values), str(line)]}:
    try:
        read_screens(path)
    except JloeError as error:
        print(error)
"""
    printed = subprocess.run([sys.executable, "-c", program], capture_output=True, text=True, check=True).stdout
    assert "limit of 400,000,000 values" in printed
    assert "line.gz has a line of over" in printed


def test_project_scores_zip_offers_its_members(write):
    scores = SCORES.rename_axis("Gene")
    tables = {
        "01_corrected_logFCs": -scores / 9,
        "02a_BayesianFactors": scores / 5,
        "02b_MageckFDRs": 1 / (1 + 2**scores),
        "03_scaledBayesianFactors": scores - 4,
        "04_binaryDepScores": (scores > 4).astype(int),
    }
    files = {f"EssentialityMatrices/{name}.tsv": table.to_csv(sep="\t") for name, table in tables.items()}
    path = write(zipped(files | {"EssentialityMatrices/README.txt": "Read me"}), "essentiality_matrices.zip")
    with pytest.raises(ChoiceError) as refusal:
        read_screens(path)
    assert (refusal.value.option, refusal.value.choices) == ("member", list(files))
    assert read_screens(path, member="04_binaryDepScores.tsv").kind.name == "binary"
    assert read_screens(path, member=refusal.value.choices[3], kind="scaled-bf").values.shape == SCORES.shape


def test_an_archive_joins_tables_of_different_screens_and_skips_its_sample_table(write):
    files = {"a.csv": SCORES.iloc[:, :9].to_csv(), "b.csv": SCORES.iloc[:, 9:].to_csv(), "s.csv": "screen,tissue\nS0,x"}
    screens = read_screens(write(zipped(files)))
    assert (screens.scores.to_dict(), "s.csv" in screens.origin.notes[0]) == (SCORES.to_dict(), True)


def test_backslashes_and_no_break_spaces_in_names(write):
    text = BAGEL["run/S0.bf"]
    files = {"run\\": "", "run\\A.bf": text, "__MACOSX\\run\\._A.bf": "\0", "run\\day@@14.bf": text}
    # As macOS writes a name: in UTF-8, without saying so.
    assert read_screens(write(zipped(files).replace(b"day@@", "day\xa0".encode()))).names.tolist() == ["A", "day 14"]
    assert read_screens(write(text, "HT29\xa0rep1\xa0.bf")).names.tolist() == ["HT29 rep1"]


def test_a_file_is_hashed_once_and_again_when_it_changes(write, monkeypatch):
    path, hashed, digest = write(SCORES.to_csv()), [], hashlib.file_digest
    monkeypatch.setattr(hashlib, "file_digest", lambda *given: hashed.append(1) or digest(*given))
    os.utime(path, (1, 1))
    assert checksums([path]) == read_screens(path).origin.checksums
    assert len(hashed) == 1
    for content in (b"one", b"two"):
        assert checksums([write(content)]) == {"scores.tsv": hashlib.sha256(content).hexdigest()}
