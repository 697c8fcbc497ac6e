import pytest

from linbook.publish import _chromium


@pytest.mark.parametrize("place", ["on path/chrome", "Google/Chrome/Application/chrome.exe"])
def test_chrome_is_found_where_windows_has_it(tmp_path, monkeypatch, place):
    monkeypatch.delenv("LINBOOK_CHROMIUM", raising=False)
    monkeypatch.setenv("PATH", str(tmp_path / "on path"))
    monkeypatch.setenv("PROGRAMFILES", str(tmp_path))
    (tmp_path / place).parent.mkdir(parents=True)
    (tmp_path / place).touch(mode=0o755)
    assert _chromium.find_chromium() == str(tmp_path / place)
