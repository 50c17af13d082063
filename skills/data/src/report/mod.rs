//! The skills that turn rows into charts and files.

mod chart;
mod export;
mod fill;
mod page;
mod template;

use std::fs::File;
use std::io::Write;

use belay_disk::{Draft, FileItem, Stamped, Tree, split_extension};
use belay_executor::{Binding, Bound, Error, PlaceKind, Result, World};
use belay_message::{counted, message};
use belay_plan::{Cause, Refusal, Table, fold, name_of};
use serde::Deserialize;

use crate::address::is_in_a_file;
use crate::sheet::{add_sheet, file_and_tab};
use chart::Axes;
pub use chart::Form;
pub use fill::fill;
use page::Page;
pub use template::Template;

/// The file to write.
pub struct Output {
    pub name: Option<String>,
    pub folder: Option<String>,
    pub format: Option<Format>,
    pub template: Option<String>,
}

#[derive(Clone, Copy, PartialEq, Deserialize, serde::Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Format {
    Csv,
    Tsv,
    Xlsx,
    Json,
    Html,
    Md,
    Svg,
}

pub fn chart(form: Form, binding: &Binding) -> Result<Bound> {
    let axes = Axes::of(binding.input)?;
    Ok(Bound::new(binding.input.clone(), move |table, previewing| {
        previewing.illustrate(chart::draw(&table, axes, form)?);
        Ok(table)
    }))
}

/// `usual` is the format when neither the plan nor the file's name says, and no chart was drawn.
pub fn write(Output { name, folder, format, template }: Output, usual: Format, binding: &Binding) -> Result<Bound> {
    let source = binding.input.source.as_ref();
    let is_unplaced = name.is_none() && folder.is_none();
    let own_name = source.map(|source| {
        if is_in_a_file(source) { format!("{} export", source.name) } else { source.name.replace('.', " ") }
    });
    let name = name.or(own_name).unwrap_or_else(|| if usual == Format::Html { "report" } else { "export" }.into());
    let (name, tab) = file_and_tab(&name);
    let (stem, format) = stem_and_format(name, format)?;
    let tab = tab.map(str::to_owned);
    let page = Page::bind(template.as_deref(), format != Some(Format::Md), binding.world)?;
    folder.as_ref().map(|folder| Tree::new(binding.world).resolve_for_writing(folder)).transpose()?;

    let named = binding.fields_named.to_vec();
    let beside = source.and_then(|source| Some(file_and_tab(&source.path).0.rsplit_once('/')?.0.to_owned()));
    Ok(Bound::new(FileItem::schema(), move |table, previewing| {
        let table = table.shown(&named);
        let world = previewing.world;
        let drawn = previewing.chart().map(str::to_owned);
        let format = format.unwrap_or(if drawn.is_some() && usual == Format::Csv { Format::Svg } else { usual });
        // A page of totals by group gets a chart even if the plan draws none.
        let wants_bars =
            drawn.is_none() && (format == Format::Svg || format == Format::Html && table.schema.noun == "group");
        let bars = wants_bars.then(|| chart::draw(&table, Axes::of(&table.schema)?, Form::Bar));
        let chart = drawn.map(Ok).or(bars);
        let table = export::spelt_out(table);
        if format == Format::Xlsx {
            export::require_room_in_a_workbook(&table)?;
        }
        let file_name = format!("{stem}.{}", name_of(format));
        let fault = |cause: Box<dyn std::error::Error + Send + Sync>| {
            Error::fault(message!("export-doing-prepare", name = file_name), cause)
        };
        let text = |file: &mut File, text: String| file.write_all(text.as_bytes()).map_err(|cause| fault(cause.into()));
        let write = |file: &mut File| match format {
            Format::Csv => export::delimited(&table, b',', file).map_err(|cause| fault(cause.into())),
            Format::Tsv => export::delimited(&table, b'\t', file).map_err(|cause| fault(cause.into())),
            Format::Json => export::json(&table, file).map_err(|cause| fault(cause.into())),
            Format::Xlsx => export::xlsx(&table, tab.as_deref(), file).map_err(|cause| fault(cause.into())),
            Format::Svg => text(file, chart.transpose()?.unwrap_or_default()),
            Format::Html | Format::Md => {
                let chart = chart.and_then(std::result::Result::ok);
                text(file, page.render(&table, &stem, chart.as_deref(), world)?)
            }
        };
        let entry = Draft::during(previewing, |draft| {
            let holder = tab.as_ref().unwrap_or(&file_name);
            let rows = counted(table.rows.len(), &table.schema.noun);
            draft.previewing.assume(message!("export-holds", holder, rows));
            if is_unplaced && draft.previewing.is_only_sent() {
                return draft.stage_only(file_name.as_ref(), |_, file| write(file));
            }
            let folder = folder.or(beside).map_or_else(|| usual_folder(world), Ok)?;
            let folder = draft.tree.resolve_for_writing(&folder)?;
            if let Some(tab) = &tab
                && let Ok(workbook) = draft.tree.existing(&format!("{folder}/{file_name}"))
            {
                return add_sheet(&workbook, tab, &table, draft);
            }
            draft.create((&folder, file_name.as_ref()), Stamped::default(), None, |_, file| write(file))
        })?;
        Ok(Table { schema: FileItem::schema(), rows: vec![FileItem::row(entry)] })
    }))
}

/// `asked` is the format that the plan gives outright. The name's extension must agree with it.
fn stem_and_format(name: &str, asked: Option<Format>) -> Result<(String, Option<Format>), Refusal> {
    let (stem, extension) = split_extension(name);
    let named = serde_json::from_value(extension.trim_start_matches('.').to_lowercase().into()).ok();
    if named.map_or(extension.contains(char::is_alphabetic), |named| asked.is_some_and(|asked| asked != named)) {
        return Err(Cause::Impossible.because(message!("export-wrong-extension", name)));
    }
    Ok((if named.is_some() { stem } else { name }.to_owned(), asked.or(named)))
}

fn usual_folder(world: &World) -> Result<String, Refusal> {
    let writable = world.places_of(PlaceKind::Folder).filter(|place| !place.read_only);
    let folder = writable.min_by_key(|place| fold(&place.name) != "documents").map(|place| place.name.clone());
    folder.ok_or_else(|| Cause::UnknownName.because(message!("export-no-folder")))
}
