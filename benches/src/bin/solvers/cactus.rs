//! A cactus plot as SVG: for each solver, the time that its nth quickest file took.

use crate::run::SHORTEST;

const COLOURS: [&str; 5] = ["#0072b2", "#d55e00", "#009e73", "#cc79a7", "#555555"];

pub fn draw(curves: Vec<(&str, Vec<f64>)>, files: usize, timeout: f64) -> String {
    let x = |count: usize| 60.0 + 560.0 * count as f64 / files as f64;
    let y = |seconds: f64| 350.0 - 330.0 * (seconds / SHORTEST).ln() / (timeout / SHORTEST).ln();
    let label = |x: f64, y: f64, style: &str, text: &str| {
        format!("<text x='{x:.0}' y='{y:.0}' {style}>{}</text>", text.replace('&', "&amp;").replace('<', "&lt;"))
    };
    let mut parts = vec![label(340.0, 390.0, "text-anchor='middle'", "files solved")];
    for seconds in (-2..).map(|power| 10f64.powi(power)).take_while(|&seconds| seconds <= timeout) {
        parts.push(format!("<path d='M60 {:.0}h560' stroke='#ddd'/>", y(seconds)));
        parts.push(label(54.0, y(seconds) + 4.0, "text-anchor='end'", &format!("{seconds} s")));
    }
    let ticks = (0..=files).step_by(files.div_ceil(8));
    parts.extend(ticks.map(|count| label(x(count), 370.0, "text-anchor='middle'", &count.to_string())));
    for (row, ((name, mut times), colour)) in curves.into_iter().zip(COLOURS.iter().cycle()).enumerate() {
        times.sort_by(f64::total_cmp);
        let points: Vec<_> = (1..).zip(times).map(|(count, time)| format!("{:.1},{:.1}", x(count), y(time))).collect();
        parts.push(format!("<polyline points='{}' fill='none' stroke='{colour}' stroke-width='2'/>", points.join(" ")));
        parts.push(label(72.0, 40.0 + 18.0 * row as f64, &format!("fill='{colour}'"), name));
    }
    format!(
        "<svg xmlns='http://www.w3.org/2000/svg' viewBox='0 0 640 400' font-family='sans-serif' font-size='13'>\n\
         <rect width='640' height='400' fill='white'/>\n{}\n</svg>\n",
        parts.join("\n")
    )
}
