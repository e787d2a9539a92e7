"""Which files belong to installed tools, so that reading them bars no acquittal?"""

from whyred.ecosystems.installed import is_installed


def test_a_library_of_a_conda_environment_is_installed_and_one_beside_it_is_not(tmp_path):
    (tmp_path / "env/conda-meta").mkdir(parents=True)
    assert is_installed(f"{tmp_path}/env/lib/libz.so.1")
    assert not is_installed(f"{tmp_path}/build/lib/libz.so.1")
