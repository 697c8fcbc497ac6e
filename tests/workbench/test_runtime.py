"""How the third-party files are pinned, and what happens without them."""

import json
import shutil

from book_pages import PROJECT
from linbook._language import find_language, speaking
from linbook.publish._project import Project
from linbook.publish.workbench._runtime import install_runtime, prepared_folder
from tools import browser_runtime


def test_every_package_is_pinned_by_hash_and_names_no_host():
    text = (PROJECT.root / "package-lock.json").read_text(encoding="utf-8")
    packages = [package for name, package in json.loads(text)["packages"].items() if name]
    assert packages and all(package["integrity"].startswith("sha512-") for package in packages)
    assert not any("resolved" in package for package in packages)


def test_without_npm_one_line_says_so(monkeypatch, tmp_path, capsys):
    monkeypatch.setenv("PATH", str(tmp_path))
    browser_runtime.main()
    (line,) = capsys.readouterr().out.splitlines()
    assert "npm" in line and "will not run in the page" in line


def test_a_build_without_the_runtime_keeps_no_old_one(tmp_path):
    (old := tmp_path / "_static" / "workbench" / "runtime").mkdir(parents=True)
    assert install_runtime(Project(tmp_path), tmp_path / "_static") == ""
    assert not old.exists()


def test_a_translation_has_its_own_words_and_the_top_editions_files(tmp_path):
    project, site = Project(tmp_path), tmp_path / "site"
    prepared_folder(project).mkdir(parents=True)
    (prepared_folder(project) / "numpy.zip.gzip").write_bytes(b"12345")
    shutil.copytree(PROJECT.package / "publish/workbench", project.package / "publish/workbench")
    top = json.loads(install_runtime(project, site / "_static"))
    with speaking(find_language("zh")):
        other = json.loads(install_runtime(project, site / "zh" / "_static"))
    folder = (site / "zh/_static/workbench" / other["folder"]).resolve()
    assert {path.name: path.stat().st_size for path in folder.iterdir()} == other["sizes"]
    assert other["version"] == top["version"] and not (site / "zh").exists()
    assert (top["words"]["input"], other["words"]["input"]) == ("Input", "输入")
