import gzip
import io
import tarfile

import pytest

import kg
from legislation.errors import InputError
from legislation.reader import archives

FORMEX_SAMPLES = {"DOC_1.xml": "formex-descriptor.xml", "DOC_2.xml": "formex-act.xml", "DOC_3": "formex-annex.xml"}


@pytest.fixture
def files(read_sample):
    return {name: read_sample(sample_name) for name, sample_name in FORMEX_SAMPLES.items()} | {
        "toc.xml": b"<PUBLICATION/>"
    }


def create_tar(files, mode="w:gz"):
    buffer = io.BytesIO()
    with tarfile.open(fileobj=buffer, mode=mode) as tar:
        for name, content in files.items():
            member = tarfile.TarInfo(name)
            member.size = len(content)
            tar.addfile(member, io.BytesIO(content))
    return buffer.getvalue()


def test_merges_formex_files_from_directory_or_archive(tmp_path, files, create_zip):
    (directory := tmp_path / "act").mkdir()
    for name, content in files.items():
        (directory / name).write_bytes(content)
    (tmp_path / "download").write_bytes(create_zip(files))
    (tmp_path / "nested.tgz").write_bytes(create_tar({"a/inner.zip": create_zip(files)}))
    (act,) = kg.read(directory)
    assert [p.kind for p in act.provisions].count("annex") == 1
    assert act.same_as
    for path in (directory / "DOC_2.xml", directory / "DOC_3", tmp_path / "download", tmp_path / "nested.tgz"):
        assert kg.read(path) == [act]
    summary = kg.build(sorted(directory.iterdir()), graph=tmp_path / "graph")
    assert summary.files_read == 1
    assert summary.failures == []

    (directory / "DOC_3").write_bytes(files["DOC_3"].replace(b"Small", b"Large"))
    assert kg.build(directory, graph=tmp_path / "graph").files_read == 1


def test_detects_acts_in_directory_by_content_and_reports_failures(nomokg, tmp_path, read_sample):
    (tmp_path / "act.dat").write_bytes(read_sample("irish.html"))
    (tmp_path / "law.xml.gz").write_bytes(gzip.compress(read_sample("legilux.xml")))
    (tmp_path / "index.csv").write_text("a,b")
    (tmp_path / "cut.xml").write_text("<ACT>")
    status, out, err = nomokg("read", ".")
    assert status == 1
    assert "ie/act/2031/8" in out
    assert "lu/loi/2031-05-02" in out
    assert out.count("100.0% of") == 2
    assert "cut.xml: the XML is " in err
    assert "index.csv" not in err


def test_reading_archive_writes_no_files(tmp_path, read_sample, create_zip):
    (directory := tmp_path / "a" / "b").mkdir(parents=True)
    (directory / "acts.zip").write_bytes(create_zip({"../act.xml": read_sample("irish.xml")}))
    assert [act.key for act in kg.read(directory / "acts.zip")] == ["ie/act/2031/8"]
    assert [path.name for path in tmp_path.rglob("*") if path.is_file()] == ["acts.zip"]


def test_rejects_invalid_archives_with_cause(tmp_path, read_sample, create_zip, monkeypatch):
    act = {"act.xml": read_sample("irish.xml")}
    nested_archive = create_zip({"a.zip": create_zip({"b.zip": create_zip({"c.zip": create_zip(act)})})})
    cases = [
        (create_zip(act)[:-30], "corrupt or truncated"),
        (create_tar(act)[:-300], "corrupt or truncated"),
        (create_tar(act | {"b.xml": b"x"}, "w")[:1536], "corrupt or truncated"),
        (create_zip({"index.csv": "a,b"}), "holds no act"),
        (nested_archive, "nested more than 3 deep"),
        (create_zip({"big.txt": " " * 200_000}), r"big\.txt is larger than the limit"),
        (create_zip({f"{n}.txt": " " * 90_000 for n in range(9)}), "200 times its own size"),
        (create_tar({f"{n}.csv": b" " * 90_000 for n in range(9)}), "200 times its own size"),
    ]
    monkeypatch.setattr(archives, "MAX_FILE_BYTES", 100_000)
    for data, cause in cases:
        (tmp_path / "acts").write_bytes(data)
        with pytest.raises(InputError, match=f"acts.*: .*{cause}"):
            kg.read(tmp_path / "acts")
