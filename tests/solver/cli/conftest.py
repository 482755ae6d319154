import pytest
from harness import CASE, COUNTER


@pytest.fixture(autouse=True)
def in_a_folder_with_a_case(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("OMP_NUM_THREADS", "1")
    (tmp_path / "small.toml").write_text(CASE)


@pytest.fixture
def with_the_counter(in_a_folder_with_a_case, tmp_path):
    (tmp_path / "counter.toml").write_text(COUNTER)
