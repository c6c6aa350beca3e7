"""A project with only fonts, a target and paths builds GTK's and GLib's catalogues, and LÖVE prints a seeded sample."""
import pytest

from support.oracles import catalogs

# One process, so that the fixture `project` is built once.
pytestmark = [pytest.mark.plain, pytest.mark.xdist_group("catalogs")]

SAMPLED_LANGUAGES = ("ar", "fa", "he", "hi", "th", "pl", "zh_CN")


@pytest.fixture(scope="module")
def project(tmp_path_factory):
    directory = tmp_path_factory.mktemp("catalogs")
    result = catalogs.build_project(directory, catalogs.LANGUAGES)
    assert result.returncode == 0, result.stderr
    return directory


def test_every_language_has_the_module(project):
    modules = project.glob("build/fonts/body/*/atlas.text.lua")
    assert sorted(path.parent.name for path in modules) == sorted(catalogs.LANGUAGES)


@pytest.mark.parametrize("language", SAMPLED_LANGUAGES)
def test_love_prints_what_gettext_and_pango_view_do(project, language):
    calls, mismatches = catalogs.check_language(project, language, sample_size=40)
    assert len(calls) >= 20
    assert [mismatch[:3] for mismatch in mismatches] == []


def test_the_comparison_detects_swapped_arguments(project):
    calls = [call for call in catalogs.list_calls("ar") if len(call.values) == 2 and "17" in call.expected][:20]
    swapped = [call._replace(values=call.values[::-1]) for call in calls]
    _, rows = catalogs.run_game(project / "build/fonts/body/ar", swapped, True)
    assert {mismatch.id for mismatch in catalogs.compare_images(project, "ar", calls, rows)} == {
        call.id for call in calls}
