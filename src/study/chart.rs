//! Charts as SVG: a grid of panels, each with points and their error bars.

use anyhow::Result;
use plotters::coord::Shift;
use plotters::prelude::*;

use super::Interval;

const PANEL_SIZE: (u32, u32) = (380, 260);
const MAX_COLUMNS: usize = 3;
const LEGEND_ROW: u32 = 16;
/// Okabe and Ito's colours, which people with colour blindness can tell apart.
const COLORS: [RGBColor; 6] = [
    RGBColor(0, 114, 178),
    RGBColor(213, 94, 0),
    RGBColor(0, 158, 115),
    RGBColor(204, 121, 167),
    RGBColor(230, 159, 0),
    RGBColor(90, 90, 90),
];

pub(super) struct Panel {
    pub(super) title: String,
    /// The labels along the x axis.
    pub(super) labels: Vec<String>,
    /// Whether the labels are numbers on a scale, so that lines may join the points.
    pub(super) is_scale: bool,
    pub(super) is_logarithmic: bool,
    /// Each series has a name, and a point for each label.
    pub(super) series: Vec<(String, Vec<Option<Interval>>)>,
}

impl Panel {
    pub(super) fn new(
        title: impl Into<String>,
        labels: impl IntoIterator<Item = impl ToString>,
    ) -> Self {
        let labels: Vec<_> = labels.into_iter().map(|label| label.to_string()).collect();
        let is_scale = labels.iter().all(|label| label.parse::<f64>().is_ok());
        Self { title: title.into(), labels, is_scale, is_logarithmic: false, series: Vec::new() }
    }

    pub(super) fn with(
        mut self,
        name: impl Into<String>,
        points: impl IntoIterator<Item = Option<Interval>>,
    ) -> Self {
        self.series.push((name.into(), points.into_iter().collect()));
        self
    }

    fn height(&self, value: f64) -> f64 {
        if self.is_logarithmic { value.log10() } else { value }
    }

    fn heights(&self) -> std::ops::Range<f64> {
        let points = self.series.iter().flat_map(|(_, points)| points).flatten();
        let ends = points.flat_map(|point| [point.low(), point.high()]);
        let heights = ends.map(|end| self.height(end)).filter(|height| height.is_finite());
        let (low, high) =
            heights.fold((0.0_f64, 0.0_f64), |(low, high), y| (low.min(y), high.max(y)));
        low..(1.05 * high).max(low + 0.1)
    }
}

/// A point with no error bar.
pub(super) fn exactly(value: f64) -> Option<Interval> {
    Some(Interval::unbounded(value, 0.0))
}

pub(super) fn draw(panels: &[Panel]) -> Result<String> {
    let columns = if panels.len() == 4 { 2 } else { panels.len().min(MAX_COLUMNS) };
    let rows = panels.len().div_ceil(columns);
    // All panels that have several series have the same ones, so one legend serves them all.
    let legend = panels
        .iter()
        .map(|panel| &panel.series)
        .find(|series| series.len() > 1)
        .map_or(&[][..], |series| series);
    let legend_height = LEGEND_ROW * (legend.len().div_ceil(columns) as u32 + 1);
    let size = (PANEL_SIZE.0 * columns as u32, PANEL_SIZE.1 * rows as u32 + legend_height);

    let mut svg = String::new();
    {
        let root = SVGBackend::with_string(&mut svg, size).into_drawing_area();
        root.fill(&WHITE)?;
        for (index, ((name, _), color)) in legend.iter().zip(COLORS.iter().cycle()).enumerate() {
            let x = 50 + (index % columns) as i32 * PANEL_SIZE.0 as i32;
            let y = (index / columns + 1) as i32 * LEGEND_ROW as i32;
            root.draw(&Circle::new((x, y), 4, color.filled()))?;
            root.draw(&Text::new(name.clone(), (x + 10, y - 5), ("sans-serif", 15)))?;
        }
        let areas = root.split_vertically(legend_height).1.split_evenly((rows, columns));
        panels.iter().zip(&areas).try_for_each(|(panel, area)| draw_panel(panel, area))?;
        root.present()?;
    }
    Ok(svg)
}

fn draw_panel(panel: &Panel, area: &DrawingArea<SVGBackend, Shift>) -> Result<()> {
    let ticks = panel.labels.len();
    let mut chart = ChartBuilder::on(area)
        .caption(&panel.title, ("sans-serif", 17))
        .margin(10)
        .x_label_area_size(24)
        .y_label_area_size(50)
        .build_cartesian_2d(-0.5..ticks as f64 - 0.5, panel.heights())?;
    let x_label = |x: &f64| {
        panel.labels.get(*x as usize).filter(|_| x.fract() == 0.0).cloned().unwrap_or_default()
    };
    let y_label = |y: &f64| match panel.is_logarithmic {
        true if y.fract() == 0.0 => format!("1e{y}"),
        true => String::new(),
        false => format!("{}", (y * 1000.0).round() / 1000.0),
    };
    chart
        .configure_mesh()
        .disable_x_mesh()
        .max_light_lines(0)
        .x_labels(ticks + 1)
        .y_labels(8)
        .label_style(("sans-serif", 14))
        .x_label_formatter(&x_label)
        .y_label_formatter(&y_label)
        .draw()?;

    for (number, ((_, points), color)) in panel.series.iter().zip(COLORS.iter().cycle()).enumerate()
    {
        // Each series is shifted a little, so that the error bars do not hide each other.
        let shift = ((number as f64 + 0.5) / panel.series.len() as f64 - 0.5) * 0.2;
        let positioned = points
            .iter()
            .enumerate()
            .filter_map(|(index, point)| Some((index as f64 + shift, (*point)?)));
        let centres = positioned.clone().map(|(x, point)| (x, panel.height(point.value)));
        chart.draw_series(LineSeries::new(centres.clone().filter(|_| panel.is_scale), color))?;
        chart.draw_series(centres.map(|centre| Circle::new(centre, 3, color.filled())))?;
        chart.draw_series(positioned.filter(|(_, point)| point.error > 0.0).map(
            |(x, point)| {
                PathElement::new(
                    [(x, panel.height(point.low())), (x, panel.height(point.high()))],
                    color.stroke_width(2),
                )
            },
        ))?;
    }
    Ok(())
}
