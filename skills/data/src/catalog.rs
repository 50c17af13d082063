//! What the planner is told of tables: their columns, and only those of their values that the request itself mentions.

use std::sync::Arc;

use belay_disk::{Tree, is_hidden, split_extension};
use belay_executor::{Place, PlaceKind, Result, World};
use belay_intent::{Catalog, Condition, Field, FieldKind, Name, NameKind, Op, Role, name_words, singular};

use crate::database::{Database, Relation};
use crate::derived::{self, LINE_TOTAL};
use crate::profile::{self, Profile, Profiles};
use crate::sheet::{Sheet, is_a_sheet, is_a_workbook};

const TABLES_OFFERED: usize = 10;
/// Beyond those that the request names, only the nearest files are opened.
const FILES_GLANCED: usize = 24;
const LARGEST_UNNAMED_WORKBOOK: u64 = 1_000_000;
const LINKS_FOLLOWED: usize = 3;

type IsMentioned<'a> = &'a dyn Fn(&str) -> bool;

pub fn catalog(is_mentioned: IsMentioned, profiles: &Profiles, world: &World) -> Catalog {
    let (mut catalog, mut tables) = (Catalog::new(), sheets(is_mentioned, world));
    for place in world.places_of(PlaceKind::Database) {
        let kind = database_tables(place, profiles, is_mentioned, world)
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
    let found = tree.survey(|name, is_folder| !is_folder && !is_hidden(name) && is_a_sheet(name)).found;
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
            || closeness > 1 && entry.state.size > LARGEST_UNNAMED_WORKBOOK && is_a_workbook(&entry.name())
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
                let names = sheet.column_names();
                let columns: Vec<_> = names.iter().map(String::as_str).zip(&sheet.guesses).collect();
                let mut fields = Profile::of(stem, &columns, &sheet.first_rows()).fields(is_mentioned);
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

fn database_tables(place: &Place, profiles: &Profiles, is_mentioned: IsMentioned, world: &World) -> Result<Catalog> {
    let mut database = Database::for_reading(place, world)?;
    let (relations, tables) = (database.relations.clone(), profiles.of(place, &mut database)?);
    let outline = |(relation, table): (&Arc<Relation>, &Profile)| {
        let is_a_named_view = relation.handle.is_empty() && is_mentioned(&relation.name);
        let view = is_a_named_view.then(|| profile::of_table(&mut database, relation).unwrap_or_default());
        view.as_ref().unwrap_or(table).fields(is_mentioned)
    };
    let outlines: Vec<_> = relations.iter().zip(&*tables).map(outline).collect();
    let related = Related { relations: &relations, outlines: &outlines, is_mentioned };
    let table = |(relation, own): (&Arc<Relation>, &Vec<Field>)| {
        let mut fields = own.clone();
        // Offered with a linked price too, so that a question about revenue is refused and not answered in units.
        let parents = relation.links.iter().filter_map(|link| database.exactly(&link.parent));
        let linked = parents.flat_map(|parent| parent.columns.clone()).map(|column| column.name);
        let prices = linked.filter(|name| derived::is_a_price(name));
        let names: Vec<_> = relation.columns.iter().map(|column| column.name.clone()).chain(prices).collect();
        add_line_total(&mut fields, &names);
        fields.extend(related.parents(relation, LINKS_FOLLOWED).into_iter().chain(related.children(relation)));
        let (path, label) = (format!("{}.{}", database.name, relation.name), relation.name.clone());
        Name { path, label, kind: NameKind::Table { fields, also_called: Vec::new() } }
    };
    Ok(relations.iter().zip(&outlines).filter(|(_, own)| !own.is_empty()).map(table).collect())
}

fn add_line_total(fields: &mut Vec<Field>, columns: &[String]) {
    if derived::factors(columns).is_some() {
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
                derived::mentioning(
                    &[&field.name],
                    &["email", "phone", "mobile", "born", "birth", "surname", "age", "hourly", "salary", "role"],
                )
                .is_some()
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
        is_a_quantity: false,
        ..field.clone()
    }
}
