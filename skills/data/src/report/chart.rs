//! Bar, line and pie charts as SVG, for light and dark pages.

use std::f64::consts::TAU;

use belay_message::message;
use belay_plan::{Cause, Refusal, Schema, Table, Value, shortened};
use minijinja::HtmlEscape;
use serde::Deserialize;

const WIDTH: f64 = 720.0;
const HEIGHT: f64 = 300.0;
const BAR_PITCH: f64 = 26.0;
const MAX_BARS: usize = 200;
const MAX_POINTS: usize = 10_000;
const LONGEST_LABEL: usize = 26;
const LABELS_ON_A_LINE: usize = 7;
const COLOURS: [&str; 12] = [
    "#14a394", "#e5a13a", "#5b8def", "#d4689b", "#7fb04b", "#9574d6", "#e0764f", "#4cb6d6", "#b8973f", "#6b7f99",
    "#c96565", "#58a878",
];
const STYLE: &str = "text{font:13px system-ui,sans-serif;fill:#4b5357}line{stroke:#8884}\
    @media(prefers-color-scheme:dark){text{fill:#b4bcbe}}";

#[derive(Clone, Copy, Debug, Default, PartialEq, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Form {
    #[default]
    Bar,
    Line,
    Pie,
}

/// Which field names each point, and which gives its size.
#[derive(Clone, Copy)]
pub struct Axes {
    label: usize,
    size: usize,
}

struct Point {
    label: String,
    size: f64,
    figure: String,
}

impl Axes {
    pub fn of(schema: &Schema) -> Result<Self, Refusal> {
        let shown = || schema.fields.iter().enumerate().filter(|(_, field)| !field.hidden);
        let size = shown().rfind(|(_, field)| field.kind.is_numeric()).map(|(at, _)| at);
        let label = shown().filter(|(at, _)| Some(*at) != size).min_by_key(|(_, field)| field.kind.is_numeric());
        label
            .zip(size)
            .map(|((label, _), size)| Self { label, size })
            .ok_or_else(|| Cause::Impossible.because(message!("chart-no-axes")))
    }
}

pub fn draw(table: &Table, axes: Axes, form: Form) -> Result<String, Refusal> {
    let point = |row: &belay_plan::Row| {
        let Value::Number(size) = row.cell(axes.size) else { return None };
        let label = row.cell(axes.label).to_cell().unwrap_or_else(|| "(empty)".into());
        Some(Point {
            label: shortened(&label, LONGEST_LABEL),
            size: size.to_string().parse().ok()?,
            figure: size.to_string(),
        })
    };
    let points: Vec<_> = table.rows.iter().filter_map(point).collect();
    require_room(form, points.len())?;
    let (height, marks) = match form {
        Form::Bar => (BAR_PITCH * points.len() as f64 + 44.0, bars(&points)),
        Form::Line => (HEIGHT, line(&points)),
        Form::Pie => (HEIGHT, pie(&points)?),
    };
    let title = format!("{} by {}", table.schema.fields[axes.size].name, table.schema.fields[axes.label].name);
    Ok(format!(
        r#"<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {WIDTH} {height}" width="{WIDTH}" role="img"><title>{}</title><style>{STYLE}</style>{}{marks}</svg>"#,
        plain(&title),
        text((WIDTH / 2.0, 18.0), "middle", &title),
    ))
}

fn require_room(form: Form, points: usize) -> Result<(), Refusal> {
    let problem = match form {
        Form::Bar if points > MAX_BARS => message!("chart-too-many-bars", most = MAX_BARS),
        Form::Line if points > MAX_POINTS => message!("chart-too-many-points", most = MAX_POINTS.to_string()),
        Form::Pie if points > COLOURS.len() => message!("chart-too-many-slices", most = COLOURS.len()),
        _ => return Ok(()),
    };
    Err(Cause::Limit.because(problem))
}

/// Maps sizes onto `from..to`, with zero always in view.
fn scale(points: &[Point], from: f64, to: f64) -> (impl Fn(f64) -> f64, [f64; 2]) {
    let low = points.iter().map(|point| point.size).fold(0.0, f64::min);
    let high = points.iter().map(|point| point.size).fold(0.0, f64::max);
    (move |size| from + (to - from) * (size - low) / (high - low).max(f64::MIN_POSITIVE), [low, high])
}

fn bars(points: &[Point]) -> String {
    let left = 16.0 + 7.5 * points.iter().map(|point| point.label.chars().count()).max().unwrap_or(0) as f64;
    let (x, _) = scale(points, left + 8.0, WIDTH - 90.0);
    let bar = |(index, point): (usize, &Point)| {
        let top = 36.0 + BAR_PITCH * index as f64;
        let start = x(point.size.min(0.0));
        let end = x(point.size.max(0.0));
        format!(
            r#"<rect x="{start:.1}" y="{top}" width="{:.1}" height="18" rx="3" fill="{}"/>"#,
            end - start,
            COLOURS[0]
        ) + &text((left, top + 13.5), "end", &point.label)
            + &text((end + 6.0, top + 13.5), "start", &point.figure)
    };
    points.iter().enumerate().map(bar).collect()
}

fn line(points: &[Point]) -> String {
    let left = 84.0;
    let right = WIDTH - 44.0;
    let (y, [low, high]) = scale(points, HEIGHT - 32.0, 40.0);
    let x = |index: usize| left + (right - left) * index as f64 / points.len().saturating_sub(1).max(1) as f64;
    let step = 10_f64.powf(((high - low) / 2.0).max(1e-9).log10().floor());
    let step = step * [1.0, 2.0, 5.0].into_iter().find(|times| (high - low) / (step * times) <= 5.0).unwrap_or(10.0);
    let decimals = (-step.log10().floor()).max(0.0) as usize;
    let grid = ((low / step).ceil() as i64..=(high / step) as i64).map(|times| times as f64 * step).map(|size| {
        format!(r#"<line x1="{left}" x2="{right}" y1="{0:.1}" y2="{0:.1}"/>"#, y(size))
            + &text((left - 10.0, y(size) + 4.5), "end", &format!("{size:.decimals$}"))
    });
    let labelled = points.iter().enumerate().step_by(points.len().div_ceil(LABELS_ON_A_LINE).max(1));
    let labels = labelled.map(|(index, point)| text((x(index), HEIGHT - 10.0), "middle", &point.label));
    let corners: String =
        points.iter().enumerate().map(|(index, point)| format!("{:.1},{:.1} ", x(index), y(point.size))).collect();
    let path = format!(
        r#"<polyline points="{corners}" fill="none" stroke="{}" stroke-width="2.5" stroke-linejoin="round"/>"#,
        COLOURS[0]
    );
    grid.chain(labels).chain([path]).collect()
}

/// Spending is all negative and still has shares.
fn pie(points: &[Point]) -> Result<String, Refusal> {
    if points.iter().any(|point| point.size < 0.0) && points.iter().any(|point| point.size > 0.0) {
        return Err(Cause::Impossible.because(message!("chart-pie-mixed-signs")));
    }
    let total = points.iter().map(|point| point.size).sum::<f64>();
    let radius = 58.0;
    let mut start = 0.0;
    let slice = |((index, point), colour): ((usize, &Point), &str)| {
        let share = if total == 0.0 { 0.0 } else { point.size / total };
        let around = TAU * radius;
        let top = 160.0 + 21.0 * (index as f64 - points.len() as f64 / 2.0);
        start += share;
        format!(
            r#"<circle cx="180" cy="162" r="{radius}" fill="none" stroke="{colour}" stroke-width="{}" stroke-dasharray="{:.2} {around:.2}" transform="rotate({:.2} 180 162)"/><rect x="340" y="{top}" width="12" height="12" rx="3" fill="{colour}"/>"#,
            2.0 * radius,
            share * around,
            360.0 * (start - share) - 90.0,
        ) + &text((360.0, top + 10.5), "start", &format!("{}: {} ({:.0}%)", point.label, point.figure, 100.0 * share))
    };
    Ok(points.iter().enumerate().zip(COLOURS).map(slice).collect())
}

fn text((x, y): (f64, f64), anchor: &str, words: &str) -> String {
    format!(r#"<text x="{x:.1}" y="{y:.1}" text-anchor="{anchor}">{}</text>"#, plain(words))
}

/// XML holds no control characters, even escaped.
fn plain(words: &str) -> String {
    HtmlEscape(&words.replace(char::is_control, " ")).to_string()
}
