//! What the planner is told of tables: their columns, and only those of their values that the request itself mentions.

use std::collections::HashSet;
use std::sync::Arc;

use belay_disk::{Tree, is_hidden, split_extension};
use belay_executor::{PlaceKind, Result, World};
use belay_intent::{Catalog, Condition, Field, FieldKind, Name, NameKind, Op, Role, Value, fold, name_words, singular};
use jiff::tz::TimeZone;

use crate::cell::Cell;
use crate::database::{Database, Relation};
use crate::derived::{self, LINE_TOTAL, TOTALS};
use crate::idioms;
use crate::reading::Survey;
use crate::sheet::{Sheet, is_a_sheet};

const TABLES_OFFERED: usize = 10;
/// Beyond those that the request names, only the nearest files are opened.
const FILES_GLANCED: usize = 24;
const LARGEST_UNNAMED_WORKBOOK: u64 = 1_000_000;
/// Shared among a database's tables.
const CELLS_SEARCHED: usize = 400_000;
const LONGEST_VALUE: usize = 80;
const VALUES_OFFERED: usize = 8;
const FEW_VALUES: usize = 30;
const LINKS_FOLLOWED: usize = 3;

type IsMentioned<'a> = &'a dyn Fn(&str) -> bool;

pub fn catalog(is_mentioned: IsMentioned, world: &World) -> Catalog {
    let (mut catalog, mut tables) = (Catalog::new(), sheets(is_mentioned, world));
    for place in world.places_of(PlaceKind::Database) {
        let outcome = Database::for_reading(place, world).and_then(|mut it| database_tables(&mut it, is_mentioned));
        let kind = outcome
            .map(|found| tables.extend(found))
            .map_or_else(|it| NameKind::Unusable(it.to_string()), |()| NameKind::Database);
        catalog.push(Name { path: place.name.clone(), label: place.name.clone(), kind });
    }
    let templates = ["html", "md"].into_iter().flat_map(|extension| world.templates(extension));
    catalog.extend(templates.filter(|it| is_mentioned(it)).map(|it| Name {
        path: it.clone(),
        label: it,
        kind: NameKind::Template,
    }));
    let bearing = |name: &Name| {
        let NameKind::Table { fields, .. } = &name.kind else { return 0 };
        let own = |field: &&Field| field.via.is_empty();
        let field =
            |field: &Field| usize::from(is_named(&field.name, is_mentioned)) + 2 * usize::from(has_mentions(field));
        let title = if is_mentioned(&name.label) { 100 } else { 10 * usize::from(is_named(&name.label, is_mentioned)) };
        title + fields.iter().filter(own).map(field).sum::<usize>()
    };
    tables.retain(|name| bearing(name) > 0);
    tables.sort_by_cached_key(|name| std::cmp::Reverse(bearing(name)));
    catalog.extend(tables.into_iter().take(TABLES_OFFERED));
    catalog
}

fn is_named(name: &str, is_mentioned: IsMentioned) -> bool {
    is_mentioned(name) || name_words(name).iter().any(|word| word.len() > 2 && is_mentioned(word))
}

fn has_mentions(field: &Field) -> bool {
    !(field.values.is_empty() && field.fragments.is_empty() && field.idioms.is_empty())
}

fn sheets(is_mentioned: IsMentioned, world: &World) -> Catalog {
    let (mut tree, mut catalog) = (Tree::new(world), Catalog::new());
    let found = tree.survey(|name, is_folder| !is_folder && !is_hidden(name) && is_a_sheet(name));
    let closeness = |name: &str| match split_extension(name).0 {
        stem if is_mentioned(name) || is_mentioned(stem) => 0,
        stem => 2 - u8::from(is_named(stem, is_mentioned)),
    };
    let mut found: Vec<_> =
        found.into_iter().map(|(spot, _)| (closeness(&spot.name().to_string_lossy()), spot)).collect();
    found.sort_by_key(|(closeness, _)| *closeness);
    for (closeness, spot) in found.into_iter().take(FILES_GLANCED) {
        let Ok(Some(entry)) = tree.entry(&spot) else { continue };
        if !tree.is_local(&entry)
            || closeness > 1 && entry.state.size > LARGEST_UNNAMED_WORKBOOK && entry.name().ends_with(['x', 'X'])
        {
            continue;
        }
        let (name, (stem, extension)) = (entry.name(), split_extension(spot.name().to_str().unwrap_or_default()));
        let label = if is_mentioned(&name) { &name } else { stem }.to_owned();
        let also_called = [extension.trim_start_matches('.'), "spreadsheet"].map(str::to_owned).to_vec();
        let table = |path, fields: Vec<Field>, tab: Option<String>| {
            let is_an_account = fields.iter().any(|field| field.role == Role::Spending);
            let kinds = ["transaction", "bank"].into_iter().filter(|_| is_an_account).map(str::to_owned);
            let also_called =
                also_called.iter().cloned().chain(kinds).chain(tab.iter().map(|_| label.clone())).collect();
            Name { path, label: tab.unwrap_or_else(|| label.clone()), kind: NameKind::Table { fields, also_called } }
        };
        match Sheet::glance(&entry, &tree) {
            Ok(sheets) => catalog.extend(sheets.iter().map(|sheet| {
                let columns: Vec<_> = sheet.columns.iter().map(|it| (it.name.as_str(), &it.survey)).collect();
                let mut fields = own_fields(stem, &columns, &sheet.cells().collect::<Vec<_>>(), is_mentioned);
                let names: Vec<_> = fields.iter().map(|field| field.name.clone()).collect();
                add_line_total(&mut fields, &names);
                table(sheet.path.clone(), fields, sheet.tab.clone().filter(|tab| sheets.len() > 1 && is_mentioned(tab)))
            })),
            Err(error) if closeness == 0 => {
                catalog.push(Name {
                    path: spot.to_string(),
                    label,
                    kind: NameKind::Unusable(format!("{spot}: {error}")),
                });
            }
            Err(_) => {}
        }
    }
    catalog
}

fn database_tables(database: &mut Database, is_mentioned: IsMentioned) -> Result<Catalog> {
    let (relations, mut outlines) = (database.relations.clone(), Vec::new());
    for relation in &relations {
        let count = CELLS_SEARCHED / relations.len() / relation.columns.len().max(1);
        // A view can take any time to give its first row, so only one that is named is tried.
        let is_tried = !relation.handle.is_empty() || is_mentioned(&relation.name);
        let outline = is_tried.then(|| table_fields(database, relation, count, is_mentioned)).transpose();
        outlines
            .push(if relation.handle.is_empty() { outline.unwrap_or_default() } else { outline? }.unwrap_or_default());
    }
    let related = Related { relations: &relations, outlines: &outlines, is_mentioned };
    let table = |(relation, own): (&Arc<Relation>, &Vec<Field>)| {
        let mut fields = own.clone();
        add_line_total(&mut fields, &database.with_linked_columns(relation));
        fields.extend(related.parents(relation, LINKS_FOLLOWED).into_iter().chain(related.children(relation)));
        let (path, label) = (format!("{}.{}", database.name, relation.name), relation.name.clone());
        Name { path, label, kind: NameKind::Table { fields, also_called: Vec::new() } }
    };
    Ok(relations.iter().zip(&outlines).filter(|(_, own)| !own.is_empty()).map(table).collect())
}

fn table_fields(
    database: &mut Database,
    relation: &Relation,
    count: usize,
    is_mentioned: IsMentioned,
) -> Result<Vec<Field>> {
    let mut rows = database.sample(relation, count)?;
    let (surveys, text) = (database.surveys(relation)?, Survey::certain(crate::reading::Reading::Text));
    let names: Vec<_> = relation.columns.iter().map(|column| column.name.as_str()).collect();
    let mut columns: Vec<_> = names.iter().copied().zip(surveys).collect();
    let parts =
        derived::name_parts(&names).filter(|_| derived::naming_field(&names).is_some_and(|it| !names.contains(&it)));
    if let Some([first, last]) =
        parts.map(|parts| parts.map(|part| names.iter().position(|it| *it == part).unwrap_or(0)))
    {
        rows.iter_mut().for_each(|row| row.push(Cell::Text(format!("{} {}", row[first], row[last]))));
        columns.push((crate::database::DERIVED_NAME, &text));
    }
    let mut fields = own_fields(&relation.name, &columns, &rows, is_mentioned);
    for field in &mut fields {
        let link = relation.links.iter().find(|link| link.columns == [field.name.clone()]);
        if let Some(link) = link.filter(|_| field.kind == FieldKind::Number) {
            (field.role, field.usual) = (Role::Key(link.name().to_owned()), false);
        } else if relation.key == [field.name.clone()] {
            field.role = Role::Key(relation.name.clone());
        }
        if relation.column(&field.name).is_none() {
            (field.hidden, field.fragments) = (true, Vec::new());
        }
    }
    Ok(fields)
}

fn own_fields(table: &str, columns: &[(&str, &Survey)], rows: &[Vec<Cell>], is_mentioned: IsMentioned) -> Vec<Field> {
    let field = |(at, (name, survey)): (usize, &(&str, &Survey))| {
        let cells = rows.iter().map(|row| &row[at]).filter(|cell| !cell.is_blank());
        let mut field = Field { called: vec![(*name).to_owned()], ..Field::new(*name, survey.reading.kind()) };
        field.role = role(table, name, survey, cells.clone());
        if field.kind == FieldKind::Date
            && cells.clone().count() < rows.len()
            && !name.to_lowercase().starts_with("last")
        {
            field.role = Role::Milestone;
        }
        if field.kind == FieldKind::Text && !matches!(field.role, Role::Switch { .. }) {
            find_mentions(&mut field, cells, is_mentioned);
        }
        field
    };
    let mut fields: Vec<_> = columns.iter().enumerate().map(field).collect();
    for (kind, likeliest) in [
        (FieldKind::Text, &[][..]),
        (FieldKind::Number, &[&TOTALS[..], &["price", "salary", "cost", "balance", "debit"]].concat()),
        (FieldKind::Date, &["date", "created", "placed", "ordered"]),
    ] {
        let fits = |field: &&Field| field.kind == kind && !matches!(field.role, Role::Key(_) | Role::Switch { .. });
        let names: Vec<_> = fields.iter().filter(fits).map(|field| field.name.as_str()).collect();
        let by_name = match kind {
            FieldKind::Text => derived::naming_field(&names),
            _ => derived::called(&names, likeliest).or_else(|| derived::mentioning(&names, likeliest)),
        };
        let usual = by_name
            .or(names.first().copied().filter(|_| kind != FieldKind::Number || names.len() == 1))
            .map(str::to_owned);
        fields.iter_mut().for_each(|field| field.usual |= usual.as_ref() == Some(&field.name));
    }
    idioms::add(&mut fields, is_mentioned);
    fields
}

fn role<'a>(table: &str, name: &str, survey: &Survey, cells: impl Iterator<Item = &'a Cell> + Clone) -> Role {
    let mut different = HashSet::new();
    let count = cells.clone().take_while(|cell| !different.insert(*cell) || different.len() <= FEW_VALUES).count();
    let (words, kind) = (name_words(name), survey.reading.kind());
    let spelt =
        |word: &str| different.iter().map(ToString::to_string).find(|it| fold(it) == word).unwrap_or(word.into());
    let is_a_count = kind == FieldKind::Number
        && different.len() < 2
        && !matches!(words.first().map(String::as_str), Some("is" | "has"));
    let holds_only =
        |pair: &[&str; 2]| count > 0 && different.iter().all(|cell| pair.contains(&&*fold(&cell.to_string())));
    let switch = [["0", "1"], ["no", "yes"], ["n", "y"], ["false", "true"], ["否", "是"]].into_iter().find(holds_only);
    let is_negative =
        |cell: &&Cell| matches!(survey.reading.read(cell, &TimeZone::UTC), Value::Number(it) if it.is_sign_negative());
    match (kind, switch, words.split_last()) {
        (FieldKind::Flag, ..) => Role::Switch { off: "false".into(), on: "true".into() },
        (_, _, Some((last, noun))) if ["id", "no", "number", "nr"].contains(&last.as_str()) => {
            Role::Key(if noun.is_empty() { singular(table) } else { noun.join(" ") })
        }
        (_, Some([off, on]), _) if !is_a_count => Role::Switch { off: spelt(off), on: spelt(on) },
        (FieldKind::Text, _, Some((last, _))) if ["status", "state", "stage", "状态"].contains(&last.as_str()) => {
            Role::State
        }
        (FieldKind::Text, ..) if different.len() <= FEW_VALUES && different.len() < count => Role::Category,
        (FieldKind::Number, ..)
            if 2 * cells.clone().take(1000).filter(is_negative).count() > cells.take(1000).count() =>
        {
            Role::Spending
        }
        _ => Role::Plain,
    }
}

fn find_mentions<'a>(field: &mut Field, cells: impl Iterator<Item = &'a Cell>, is_mentioned: IsMentioned) {
    let (mut seen, mut seen_words) = (HashSet::new(), HashSet::new());
    for text in
        cells.filter_map(Cell::text).map(str::trim).filter(|text| text.len() <= LONGEST_VALUE && seen.insert(*text))
    {
        if is_mentioned(text) {
            field.values.extend((field.values.len() < VALUES_OFFERED).then(|| text.to_owned()));
        } else if field.fragments.len() < VALUES_OFFERED && !text.contains('@') {
            let words =
                text.split(|it: char| !it.is_alphanumeric()).filter(|word| word.len() > 2 && seen_words.insert(*word));
            field.fragments.extend(
                words.filter(|word| word.contains(char::is_alphabetic) && is_mentioned(word)).map(str::to_owned),
            );
        }
    }
}

fn add_line_total(fields: &mut Vec<Field>, reachable: &[String]) {
    if derived::factors(reachable).is_some() {
        let called = vec![LINE_TOTAL.to_owned(), "amount".to_owned()];
        fields.push(Field { called, hidden: true, ..Field::new(LINE_TOTAL, FieldKind::Number) });
    }
}

/// The fields of linked tables that bear on the request.
struct Related<'a> {
    relations: &'a [Arc<Relation>],
    outlines: &'a [Vec<Field>],
    is_mentioned: IsMentioned<'a>,
}

impl Related<'_> {
    fn named(&self, name: &str) -> Option<(&Relation, &[Field])> {
        self.relations
            .iter()
            .zip(self.outlines)
            .find(|(it, _)| it.name == name)
            .map(|(it, fields)| (&**it, &fields[..]))
    }

    fn bears(&self, field: &Field) -> bool {
        has_mentions(field) || is_named(&field.name, self.is_mentioned) && !matches!(field.role, Role::Key(_))
    }

    fn parents(&self, relation: &Relation, depth: usize) -> Vec<Field> {
        let mut fields = Vec::new();
        for (link, (parent, own)) in relation.links.iter().filter_map(|link| Some((link, self.named(&link.parent)?))) {
            let names = [link.name().to_owned(), parent.name.clone()];
            let names = &names[..if parent.name == relation.name { 1 } else { 2 }];
            let is_a_person = own.iter().any(|field| {
                derived::mentioning(&[&field.name], &["email", "phone", "born", "birth", "surname"]).is_some()
            });
            for field in own {
                let mut linked = through(field, link.name(), names);
                if field.usual && field.kind == FieldKind::Text {
                    linked.called.extend(
                        names.iter().cloned().chain((is_a_person && depth == LINKS_FOLLOWED).then(|| "who".into())),
                    );
                }
                let is_called = linked.called.iter().any(|name| (self.is_mentioned)(name));
                fields.extend((is_called || self.bears(field)).then_some(linked));
            }
            if depth > 1 && parent.name != relation.name {
                fields.extend(self.parents(parent, depth - 1).iter().map(|field| through(field, link.name(), names)));
            }
        }
        fields
    }

    fn children(&self, relation: &Relation) -> Vec<Field> {
        let mut fields: Vec<Field> = Vec::new();
        for (child, own) in relation.children(self.relations).filter_map(|(child, _)| self.named(&child.name)) {
            if child.name == relation.name
                || fields.iter().any(|field| field.name == child.name)
                || relation.column(&child.name).is_some()
            {
                continue;
            }
            let (names, has_some) = ([child.name.clone()], Condition::new(&child.name, Op::Above, 0));
            if is_named(&child.name, self.is_mentioned) {
                let tally = Field {
                    called: vec![child.name.clone(), format!("number of {}", child.name)],
                    hidden: true,
                    role: Role::Tally,
                    ..Field::new(&child.name, FieldKind::Number)
                };
                fields.push(Field { idioms: vec![(child.name.clone(), has_some)], ..tally });
            }
            let is_when = |field: &Field| {
                field.usual && field.kind == FieldKind::Date && is_named(&child.name, self.is_mentioned)
            };
            let beyond = self
                .parents(child, 1)
                .into_iter()
                .filter(|field| has_mentions(field) && !field.via.contains(&relation.name));
            for field in own.iter().filter(|field| self.bears(field) || is_when(field)).cloned().chain(beyond) {
                let mut linked = Field { search_only: true, ..through(&field, &child.name, &names) };
                linked.called.extend(names.iter().filter(|_| is_when(&field)).cloned());
                fields.push(linked);
            }
        }
        fields
    }
}

/// `field` as it is seen from the other end of a link.
fn through(field: &Field, link: &str, names: &[String]) -> Field {
    let qualified =
        field.called.iter().take(1).flat_map(|own| names.iter().map(move |name| format!("{} {own}", singular(name))));
    Field {
        name: format!("{link}.{}", field.name),
        called: field.called.iter().cloned().chain(qualified).collect(),
        via: field.via.iter().chain(names).cloned().collect(),
        idioms: field.idioms.iter().map(|(words, condition)| (words.clone(), condition.clone().under(link))).collect(),
        hidden: true,
        usual: false,
        ..field.clone()
    }
}
