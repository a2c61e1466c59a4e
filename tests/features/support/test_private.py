import pytest

from ranker.features.support.private import private_folder, private_text

pytestmark = pytest.mark.usefixtures("usual_umask")


def modes(folder):
    return {str(path.relative_to(folder)): path.stat().st_mode & 0o777 for path in folder.rglob("*")}


def test_a_linked_file_is_replaced_only_by_a_whole_one(tmp_path):
    (tmp_path / "real").write_text("old")
    (link := tmp_path / "link").symlink_to("real")
    with pytest.raises(KeyboardInterrupt), private_text(link) as stream:
        stream.write("half")
        raise KeyboardInterrupt
    assert link.read_text() == "old"
    with private_text(link) as stream:
        stream.write("≤")
    assert link.is_symlink() and link.read_bytes() == "≤".encode()
    assert modes(tmp_path) == {"real": 0o600, "link": 0o600}


def test_a_folder_appears_whole_and_keeps_other_files(tmp_path):
    folder = tmp_path / "results"
    with pytest.raises(SystemExit), private_folder(folder) as draft:
        (draft / "a").write_text("half")
        raise SystemExit
    assert modes(tmp_path) == {}
    for name in "ab":
        with private_folder(folder) as draft:
            (draft / "plots").mkdir()
            (draft / "plots" / name).write_text(name)
    assert modes(tmp_path) == {
        "results": 0o700,
        "results/plots": 0o700,
        "results/plots/a": 0o600,
        "results/plots/b": 0o600,
    }
