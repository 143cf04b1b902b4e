//! Figures put things where their coordinates say, whatever the numbers and the text.

use super::{Axis, Figure, Image, Mark, Panel, Series};

fn svg(panel: Panel) -> String {
    String::from_utf8(Figure::from(panel).render(Image::Svg).unwrap()).unwrap()
}

/// The value of `name` in each element that holds `marker`.
fn attributes<'a>(svg: &'a str, marker: &str, name: &str) -> Vec<&'a str> {
    let value = |element: &'a str| element.split_once(&format!(" {name}=\""))?.1.split('"').next();
    svg.split('<').filter(|element| element.contains(marker)).filter_map(value).collect()
}

#[test]
fn a_point_lies_over_its_tick_past_the_range_of_a_double() {
    let dots = Mark::Dots(vec![[0.0, 0.0], [300.0, 0.5], [400.0, 1.0]]);
    let svg = svg(Panel::new(Axis::log("t"), Axis::linear("y")).with(Series::new(dots)));
    let (x, y) = (attributes(&svg, "circle", "cx"), attributes(&svg, "circle", "cy"));
    assert_eq!(attributes(&svg, "10³⁰⁰", "x"), [x[1]]);
    assert_eq!(attributes(&svg, "10⁴⁰⁰", "x"), [x[2]]);
    assert!(y[2].parse::<f64>().unwrap() < y[0].parse().unwrap());
}

#[test]
fn a_far_rule_does_not_squeeze_the_curve() {
    let panel = Panel::new(Axis::log("t"), Axis::linear("y"))
        .with(Series::new(Mark::Line(vec![[0.0, 0.0], [4.0, 1.0]])))
        .with(Series::new(Mark::Vertical(400.0 + 2f64.log10())));
    let svg = svg(panel);
    assert!(svg.contains("10³<") && svg.contains("2×10⁴⁰⁰"));
}

#[test]
fn names_stay_text() {
    let names = vec!["<script>&\"".into(), "a\u{0}b\u{202e}".into()];
    let svg = svg(Panel::new(Axis::linear(""), Axis::names("", names)).title("</svg>"));
    assert!(svg.contains("&lt;script&gt;&amp;&quot;") && svg.contains(r"a\u{0}b\u{202e}"));
    assert_eq!(svg.matches("</svg>").count(), 1);
}

#[test]
fn degenerate_data_still_gives_a_figure_of_ordinary_size() {
    let values = [0.0, 1e-310, 1.0, 1.0 + f64::EPSILON, -1e300, 1e300, f64::MAX, f64::NEG_INFINITY, f64::NAN];
    for (a, b) in values.iter().flat_map(|&a| values.map(|b| (a, b))) {
        for axis in [Axis::linear(""), Axis::log("")] {
            let mut panel = Panel::new(axis.clone(), axis.clone());
            let points = vec![[a, b], [b, a]];
            let marks = [
                Mark::Line(points.clone()),
                Mark::Line(Vec::new()),
                Mark::Band(vec![[a, a, b], [b, a, b]]),
                Mark::Horizontal(a),
                Mark::Vertical(b),
                Mark::Bars { ends: points, from_edge: true },
            ];
            panel.extend(marks.map(|mark| Series::new(mark).dashed().label("series")));
            if a == 1.0 {
                Figure::from(panel.clone()).render(Image::Png).unwrap();
            }
            let svg = svg(panel);
            let width: f64 = attributes(&svg, "viewBox", "width")[0].parse().unwrap();
            assert!((350.0..700.0).contains(&width) && svg.len() < 200_000, "{a} and {b}: {width}");
        }
    }
}

#[test]
fn a_png_shows_the_cells_of_a_heat_map_from_the_top_left() {
    let names = || Axis::names("", vec!["a".into(), "b".into()]);
    let cells = Mark::Cells { rows: vec![vec![0.0, -900.0], vec![-900.0, -900.0]], axis: Axis::log("") };
    let png = Figure::from(Panel::new(names(), names()).with(Series::new(cells))).render(Image::Png).unwrap();
    let pixels = tiny_skia::Pixmap::decode_png(&png).unwrap();
    let at = |across: u32, down: u32| {
        let pixel = pixels.pixel(pixels.width() * across / 10, pixels.height() * down / 10).unwrap();
        [pixel.red(), pixel.green(), pixel.blue()]
    };
    assert_eq!([at(2, 2), at(6, 2), at(2, 7)], [[0xfd, 0xe7, 0x25], [0x44, 0x01, 0x54], [0x44, 0x01, 0x54]]);
}
