import base64
import io
import re
import subprocess
from xml.etree import ElementTree

import matplotlib
import numpy as np
import pytest
from figure_checks import require_program
from fontTools.fontBuilder import FontBuilder
from fontTools.pens.t2CharStringPen import T2CharStringPen
from fontTools.ttLib import TTFont
from matplotlib.font_manager import fontManager
from PIL import Image
from runs_to_draw import with_settings

from rocequiv import InputError
from rocequiv.figures import FigureOptions, fonts
from rocequiv.figures.captions import full_caption
from rocequiv.figures.drawing import write_figure

FORMATS = ("pdf", "svg", "png", "eps", "tiff", "tsv")
SMALL = FigureOptions(width="column", dpi=100)


def written(folder, name, results, formats=FORMATS, options=SMALL):
    write_figure(name, results, options, {kind: folder / f"figure.{kind}" for kind in formats})
    return {path.suffix[1:]: path.read_bytes() for path in folder.glob("figure.*")}


def poppler_warnings(pdf):
    commands = (["pdffonts", pdf], ["pdftoppm", "-r", "30", pdf, pdf.with_name("page")])
    require_program("pdffonts")
    return "".join(
        subprocess.run(each, capture_output=True, text=True, check=True).stderr for each in commands
    )


def svg_texts(svg):
    return [element.text for element in ElementTree.fromstring(svg).findall(".//{*}text")]


@pytest.fixture
def only_bundled_fonts(monkeypatch):
    bundled = [entry for entry in fontManager.ttflist if entry.fname.startswith(matplotlib.get_data_path())]
    monkeypatch.setattr(fontManager, "ttflist", bundled)
    fonts._extended.cache_clear()
    yield
    fonts._extended.cache_clear()


def install_font(path, family, letters):
    """A font with PostScript outlines, in which each of the letters is a triangle."""
    pen = T2CharStringPen(800, None)
    pen.moveTo((100, 0))
    pen.lineTo((400, 700))
    pen.lineTo((700, 0))
    pen.closePath()
    glyphs = {ord(letter): f"uni{ord(letter):04X}" for letter in letters}
    names = [".notdef", *glyphs.values()]
    builder = FontBuilder(1000, isTTF=False)
    builder.setupGlyphOrder(names)
    builder.setupCharacterMap(glyphs)
    builder.setupCFF(family, {}, dict.fromkeys(names, pen.getCharString()), {})
    builder.setupHorizontalMetrics(dict.fromkeys(names, (800, 100)))
    builder.setupHorizontalHeader(ascent=800, descent=-200)
    builder.setupNameTable({"familyName": family, "styleName": "Regular", "psName": family})
    builder.setupOS2(sTypoAscender=800, sTypoDescender=-200)
    builder.setupPost()
    builder.save(path)
    fontManager.addfont(path)


@pytest.mark.parametrize("name", ["proximity", "n_best"])
def test_bytes_depend_on_neither_the_date_nor_matplotlibrc_nor_other_formats(
    tmp_path, monkeypatch, runs, name
):
    first = written(tmp_path / "first", name, runs.two)
    monkeypatch.setenv("SOURCE_DATE_EPOCH", "86400")
    habits = {"font.size": 20, "axes.grid": True, "savefig.bbox": "tight", "text.usetex": True}
    with matplotlib.rc_context(habits):
        for kind in FORMATS:
            assert written(tmp_path / kind, name, runs.two, [kind]) == {kind: first[kind]}
        assert matplotlib.rcParams["font.size"] == 20


def test_files_have_the_exact_width_and_carry_their_font(tmp_path, runs):
    files = written(tmp_path, "dendrogram", runs.two, options=FigureOptions(font="dejavu serif", dpi=254))
    points = pytest.approx(85 / 25.4 * 72)
    assert float(re.search(rb"/MediaBox \[ 0 0 ([\d.]+)", files["pdf"])[1]) == points
    assert float(re.search(rb"%%HiResBoundingBox: \S+ \S+ (\S+)", files["eps"])[1]) == points
    for kind in ("png", "tiff"):
        image = Image.open(io.BytesIO(files[kind]))
        assert (image.width, image.mode, round(image.info["dpi"][0])) == (850, "RGB", 254)
    assert b"/FontFile2" in files["pdf"] and b"DejaVuSerif" in files["pdf"] and b"/Type3" not in files["pdf"]
    assert b"/FontType 42" in files["eps"]
    assert poppler_warnings(tmp_path / "figure.pdf") == ""


def test_svg_has_names_as_text_and_a_font_with_all_its_letters(tmp_path, runs):
    svg = written(tmp_path, "auroc", runs.twelve, ["svg"])["svg"]
    assert set(runs.awkward) <= set(svg_texts(svg))
    (font,) = re.findall(rb"data:font/woff;base64,([^)]+)", svg)
    embedded = TTFont(io.BytesIO(base64.b64decode(font))).getBestCmap()
    assert set("".join(svg_texts(svg))) <= set(map(chr, embedded))


def test_eps_has_a_light_band_where_other_formats_have_a_transparent_one(tmp_path, runs, caplog):
    options = FigureOptions(palette="grey")
    eps = written(tmp_path, "operating_points", runs.two, ["eps"], options)["eps"]
    greys = np.array(re.findall(rb"([\d.]+) setgray\nfill", eps), dtype=float)
    assert np.isclose(greys, 1 - 1.4 * 0.18, atol=0.001).any()  # black at that opacity, on white
    assert caplog.messages == []


def test_letters_come_from_any_installed_font_and_embed_cleanly(tmp_path, runs, only_bundled_fonts):
    install_font(tmp_path / "made-up.otf", "Triangles", "互信息")
    results = with_settings(runs.two, names={"pmi": "互信息"})
    paths = {kind: tmp_path / f"figure.{kind}" for kind in ("pdf", "svg")}
    assert write_figure("roc", results, SMALL, paths) == []
    assert b"Triangles" in paths["pdf"].read_bytes() and b"LastResort" not in paths["pdf"].read_bytes()
    assert poppler_warnings(paths["pdf"]) == ""


def test_letters_that_no_font_has_give_one_warning(tmp_path, runs, only_bundled_fonts, recwarn):
    results = with_settings(runs.two, names={"pmi": "互信息", "dice": "सूचना"})
    paths = {kind: tmp_path / f"figure.{kind}" for kind in FORMATS}
    (warning,) = write_figure("auroc", results, SMALL, paths)
    assert "(CJK, DEVANAGARI)" in warning
    assert {"互信息", "सूचना"} <= set(svg_texts(paths["svg"].read_bytes()))
    assert [str(each.message) for each in recwarn] == []


def test_persian_keeps_its_zero_width_non_joiner(tmp_path, runs):
    name = "هم\u200cآیی"
    results = with_settings(runs.two, names={"pmi": name})
    assert name in svg_texts(written(tmp_path, "auroc", results, ["svg"])["svg"])


def test_a_pdf_has_persian_as_outlines_because_its_text_would_lose_letters(tmp_path, runs):
    require_program("pdftotext")
    written(tmp_path, "auroc", with_settings(runs.two, names={"pmi": "هم\u200cآیی واژه\u200cها"}), ["pdf"])
    text = subprocess.check_output(["pdftotext", tmp_path / "figure.pdf", "-"], encoding="utf-8")
    assert "dice" in text and "ژ" not in text


def test_what_a_figure_leaves_out_is_in_its_caption_and_not_in_the_figure(tmp_path, runs):
    options = FigureOptions(measures=("constant", "dice"))
    svg = written(tmp_path, "roc", runs.two, ["svg"], options)["svg"]
    assert "not shown: constant." in full_caption("roc", runs.two, options, tmp_path / "figure.svg")
    assert "constant" not in " ".join(svg_texts(svg))


def test_an_unknown_font_or_format_is_refused(tmp_path, runs):
    with pytest.raises(InputError, match=r"'DejaVu Snas' is not installed\. Did you mean 'DejaVu Sans'"):
        written(tmp_path, "roc", runs.two, options=FigureOptions(font="DejaVu Snas"))
    with pytest.raises(InputError, match="not as 'gif'"):
        written(tmp_path, "roc", runs.two, ["png", "gif"])
    assert list(tmp_path.iterdir()) == []
