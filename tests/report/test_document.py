from pages import check_page, opened, serious_findings

from rocequiv.report.document import Figure, write_page

SVG = '<svg xmlns="http://www.w3.org/2000/svg" width="900" height="9"/>'
TEMPLATE = """{% extends "base.html" %}{% import "parts.html" as parts %}
{% block title %}A study{% endblock %}
{% block main %}<section><h2>{{ name | name }}</h2>{{ parts.figure(shown) }}
{% call parts.table("Values") %}{{ parts.head(["Name", "Value"]) }}
<tbody><tr><th scope="row">a</th><td class="number">{{ parts.estimate(0.5, 0.4, 0.6) }}</td></tr></tbody>
{% endcall %}</section>{% endblock %}"""


def written(folder, **options):
    (folder / "own.html").write_text(TEMPLATE)
    (folder / "wide.svg").write_text(SVG)
    values = {"name": "<b>x</b>", "shown": Figure.of(folder / "wide.svg", "A caption.")}
    write_page(folder / "page.html", folder / "own.html", **values, **options)
    return folder / "page.html"


def test_a_template_from_another_folder_gets_the_look(browser, tmp_path):
    check_page(browser, written(tmp_path))
    with opened(browser, tmp_path / "page.html") as page:
        assert page.inner_text("h2") == "<b>x</b>"
        assert page.evaluate("document.querySelector('figure img').naturalWidth") == 900


def test_the_check_finds_a_colour_that_fails_in_the_dark_theme_only(browser, tmp_path):
    with opened(browser, written(tmp_path, style="h2 { color: #222; }")) as page:
        assert [finding[:20] for finding in serious_findings(page)] == ["dark: color-contrast"]
