//! Plots show what their options ask for.

use std::collections::HashSet;

use super::{PLANTED, WELLS};
use crate::support::{Run, Scratch, run};

fn draw(line: &str, name: &str) -> (Run, Vec<u8>) {
    let scratch = Scratch::new();
    let done = run(&format!("{line} --plot {}", scratch.path(name).display()));
    (done, std::fs::read(scratch.path(name)).unwrap_or_default())
}

fn svg(line: &str) -> String {
    let (done, bytes) = draw(line, "plot.svg");
    assert_eq!(done.code, 0, "{}", done.stderr);
    String::from_utf8(bytes).unwrap()
}

/// The points and the style of each line of data, and of each sample in the legend.
fn lines(svg: &str) -> Vec<(Vec<[f64; 2]>, &str)> {
    let point = |text: &str| text.split_once(',').map(|(x, y)| [x, y].map(|at| at.parse::<f64>().unwrap())).unwrap();
    let own = svg.lines().filter(|line| line.contains(r#"stroke-width="1.6""#));
    let parts = own.map(|line| line.strip_prefix(r#"<polyline points=""#).unwrap().split_once('"').unwrap());
    parts.map(|(points, style)| (points.split(' ').map(point).collect(), style)).collect()
}

/// The left, top, right and bottom of the first panel's box.
fn frame(svg: &str) -> [f64; 4] {
    let outline = svg.lines().find(|line| line.contains("#222222") && line.matches(',').count() == 5).unwrap();
    let numbers: Vec<f64> =
        outline.split('"').nth(1).unwrap().split([' ', ',']).map(|at| at.parse().unwrap()).collect();
    [numbers[0], numbers[1], numbers[4], numbers[5]]
}

#[test]
fn no_two_curves_look_alike() {
    let curves = svg(&format!("curve {PLANTED} --beta 1..30 --times 1,2,3"));
    let sweep = svg(&format!("sweep {PLANTED} --rule fixed-share --beta 1..12 --xi 0.1,0.2 --only gap --x xi"));
    for (svg, count) in [(curves, 30), (sweep, 12)] {
        assert_eq!(lines(&svg).into_iter().map(|(_, style)| style).collect::<HashSet<_>>().len(), count);
    }
}

/// Each step of this chain halves the distance, so its logarithm falls on a straight line.
#[test]
fn a_geometric_decay_is_straight_on_a_log_axis_and_ends_at_the_range() {
    let scratch = Scratch::new();
    let matrix = scratch.file("p.csv", "0.75,0.25\n0.25,0.75\n");
    let svg = svg(&format!(
        "curve --matrix {matrix} --start 1 --y tv --xscale linear --yscale log --xlim 0..30 --ylim 1/2048..0.5"
    ));
    let ([left, top, right, bottom], (points, _)) = (frame(&svg), &lines(&svg)[0]);
    for [x, y] in points {
        assert!((30.0 * (x - left) / (right - left) - 10.0 * (y - top) / (bottom - top)).abs() < 0.01, "{x}, {y}");
    }
    assert!((points[0][0] - left).abs() < 0.02 && (points[points.len() - 1][1] - bottom).abs() < 0.02);
}

#[test]
fn titles_captions_and_names_are_the_users() {
    let svg =
        svg(&format!("curve {WELLS} --beta 5,10 --title <β&> --xlabel steps --ylabel Φ --legend cold --no-landmarks"));
    for text in ["&lt;β&amp;&gt;", "steps", "Φ", "cold", "β = 10"] {
        assert!(svg.contains(&format!(">{text}</text>")), "{text}");
    }
    assert!(!svg.contains("β = 5") && !svg.contains("max Φ"));
}

#[test]
fn a_size_is_that_of_the_whole_figure_in_every_format() {
    let line = format!("curve {PLANTED} --beta 2,4 --times 1,10 --size 3x2.5in");
    assert!(svg(&line).contains(r#"width="216pt" height="180pt""#));
    let pdf = draw(&line, "plot.pdf").1;
    let text = String::from_utf8_lossy(&pdf);
    // β is mapped back to U+03B2, so that it can be searched for.
    assert!(text.contains("/MediaBox [0 0 216 180]") && text.contains("/FontFile2") && text.contains("<03B2>"));
    assert!(pdf.len() < 30_000 && pdf == draw(&line, "again.pdf").1);
    assert_eq!(draw(&line, "plot.png").1[16..24], [900u32.to_be_bytes(), 750u32.to_be_bytes()].concat());
}

#[test]
fn what_cannot_be_drawn_is_refused_and_leaves_no_file() {
    let refused = [
        ("--y gap", 2, "optimal_mass"),
        ("--y reached", 2, "--target"),
        ("--xlim 0..10", 2, "--xscale linear"),
        ("--xlim 5..1", 2, "above its start"),
        ("--ylim 5..6", 2, "lies in this range"),
        ("--times 1,1e400 --xscale linear", 2, "--xlim"),
        ("--size 1x1cm", 2, "no room"),
        ("--size 800x600", 3, "unit"),
        ("--size wide", 2, "8.5x6cm"),
        ("--font-size 0", 2, "from 4"),
        ("--no-landmarks --legend a --legend b", 2, "more names"),
    ];
    for (options, code, words) in refused {
        let (done, file) = draw(&format!("curve {PLANTED} --beta 2 {options}"), "plot.pdf");
        done.fails(code, &[words]);
        assert!(file.is_empty());
    }
    draw(&format!("stationary {PLANTED} --xscale log"), "plot.svg").0.fails(2, &["--xscale", "names"]);
}

#[test]
fn a_label_that_fits_is_whole() {
    let svg = svg(&format!("landscape {WELLS} --size 8.5cm"));
    assert!(svg.contains(">largest barrier ζ = ") && !svg.contains('…'));
}
