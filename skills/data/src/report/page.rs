//! Reports as HTML or Markdown, from a template. Cells are escaped for the page that they go into.

use base64::prelude::{BASE64_STANDARD, Engine};
use belay_executor::{Result, World};
use belay_message::{Message, message};
use belay_plan::{Cause, Table};
use minijinja::{AutoEscape, Environment, UndefinedBehavior, Value, context};

/// Steps that a template may take for each cell, and besides.
const FUEL_A_CELL: u64 = 200;
const FUEL: u64 = 1_000_000;

pub struct Page {
    template: String,
    is_html: bool,
}

impl Page {
    /// `name` is that of a file in the templates folder, without its extension.
    pub fn bind(name: Option<&str>, is_html: bool, world: &World) -> Result<Self> {
        let built_in = if is_html { include_str!("report.html") } else { include_str!("report.md") };
        let own = name.map(|name| world.template(name, if is_html { "html" } else { "md" })).transpose()?;
        let template = own.unwrap_or_else(|| built_in.to_owned());
        Ok(Self { template, is_html })
    }

    pub fn render(&self, table: &Table, title: &str, chart: Option<&str>, world: &World) -> Result<String> {
        let mut environment = Environment::new();
        let is_html = self.is_html;
        environment.set_undefined_behavior(UndefinedBehavior::Strict);
        environment.set_keep_trailing_newline(true);
        environment.set_fuel(Some(FUEL + FUEL_A_CELL * (table.rows.len() * table.schema.fields.len()) as u64));
        environment.set_auto_escape_callback(move |_| if is_html { AutoEscape::Html } else { AutoEscape::None });
        let text = |text: &str| Value::from(if is_html { text.to_owned() } else { as_markdown(text) });
        let column =
            |field: &belay_plan::Field| context! { name => text(&field.name), is_number => field.kind.is_numeric() };
        let cells = |row: &belay_plan::Row| row.cells.iter().map(|cell| text(&cell.to_string())).collect::<Value>();
        let values = context! {
            title => text(title),
            date => world.now.date().to_string(),
            columns => table.schema.fields.iter().map(column).collect::<Value>(),
            rows => table.rows.iter().map(cells).collect::<Value>(),
            chart => chart.map(|svg| Value::from_safe_string(format!("data:image/svg+xml;base64,{}", BASE64_STANDARD.encode(svg)))),
        };
        let page = environment.render_str(&self.template, values);
        Ok(page.map_err(|error| {
            Cause::Malformed.because(message!("report-template-wrong", cause = Message::of_cause(&error)))
        })?)
    }
}

fn as_markdown(text: &str) -> String {
    let escaped = |character: char| match character {
        '\r' | '\n' => " ".to_owned(),
        '\\' | '`' | '*' | '_' | '[' | ']' | '<' | '>' | '|' | '&' | '~' | '#' => format!("\\{character}"),
        other => other.to_string(),
    };
    text.chars().map(escaped).collect()
}
