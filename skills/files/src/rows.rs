//! Files as rows.

use std::cell::LazyCell;
use std::sync::Arc;

use belay_disk::{Draft, Entry, FileItem, kinds, split_extension};
use belay_executor::{Binding, Bound, Result};
use belay_message::message;
use belay_plan::{Row, Schema, Table, Value, fold};
use belay_query::RowFilter;
use jiff::Timestamp;
use jiff::tz::TimeZone;

use crate::recorded::recorded_date;

pub struct FileRows {
    pub schema: Schema,
    zone: TimeZone,
    reads_photos: bool,
}

impl FileRows {
    pub fn new(schema: &Schema, binding: &Binding) -> Self {
        let reads_photos = binding.fields_named.iter().any(|name| matches!(fold(name).trim(), "taken" | "date"));
        Self { schema: schema.clone(), zone: binding.world.now.time_zone().clone(), reads_photos }
    }

    /// A step that works on the draft and passes on the files that `work` returns.
    pub fn step(self, work: impl FnOnce(Vec<Row>, &Self, &mut Draft) -> Result<Vec<Row>> + 'static) -> Bound {
        Bound::new(self.schema.clone().carried(), move |table, previewing| {
            let rows = Draft::during(previewing, |draft| work(table.rows, &self, draft))?;
            Ok(Table { schema: self.schema.carried(), rows })
        })
    }

    /// The same item, after a step has put it somewhere else or changed it. `None` if no step follows to take it.
    pub fn changed(&self, item: &FileItem, entry: Entry, draft: &mut Draft) -> Option<Row> {
        let item = || FileItem { key: item.key.clone(), twin: item.twin.clone(), ..FileItem::alone(entry) };
        (!draft.previewing.is_last_step()).then(|| self.row(item(), draft))
    }

    pub fn row(&self, item: FileItem, draft: &mut Draft) -> Row {
        self.measured_row(item, None, draft)
    }

    /// `inside` is how many things a folder holds, and their size.
    pub fn measured_row(&self, item: FileItem, inside: Option<(usize, u64)>, draft: &mut Draft) -> Row {
        Row { cells: self.cells(&item.entry, inside, |_| true, draft), item: Some(Arc::new(item)) }
    }

    /// Whether the file's row would pass `row_filter`. Only the cells that it reads are worked out.
    pub fn passes(&self, entry: &Entry, row_filter: &RowFilter, draft: &mut Draft) -> Result<bool> {
        row_filter.holds(&Row::plain(self.cells(entry, None, |field| row_filter.reads(field), draft)))
    }

    fn cells(
        &self,
        entry: &Entry,
        inside: Option<(usize, u64)>,
        is_wanted: impl Fn(usize) -> bool,
        draft: &mut Draft,
    ) -> Vec<Value> {
        let name = entry.name();
        let stem = if entry.is_folder() { &name } else { split_extension(&name).0 };
        let extension = extension_of(entry);
        let kind = if entry.is_folder() { "folder" } else { kinds::kind_of(&extension) };
        let modified = || self.time(entry.state.modified_ns);
        let taken = LazyCell::new(|| {
            (self.reads_photos && matches!(kind, "image" | "video")).then(|| {
                let recorded = recorded_date(entry, &draft.tree, &self.zone);
                if recorded.is_none() {
                    draft.previewing.assume(message!("files-undated-photo"));
                }
                recorded.map_or_else(modified, Value::Time)
            })
        });
        let (things, size) = inside.unwrap_or((0, entry.state.size));
        let cell = |field: &str| match field {
            "name" => name.as_ref().into(),
            "stem" => stem.into(),
            "ext" => extension.as_str().into(),
            "kind" => kind.into(),
            "folder" => entry.location.parent().map(|folder| Value::Text(folder.to_string())).into(),
            "path" => Value::Text(entry.location.to_string()),
            "size" => size.into(),
            "empty" => Value::Flag(things == 0 && size == 0),
            "modified" => modified(),
            "exact_time" => Value::Number(entry.state.modified_ns.into()),
            "created" => entry.state.created_ns.map_or_else(modified, |time| self.time(time)),
            "taken" => taken.clone().into(),
            "date" => taken.clone().unwrap_or_else(modified),
            _ => Value::Null,
        };
        let carried = self.schema.fields.iter().filter(|field| !field.search_only).enumerate();
        carried.map(|(at, field)| if is_wanted(at) { cell(&field.name) } else { Value::Null }).collect()
    }

    fn time(&self, nanoseconds: i64) -> Value {
        let time = Timestamp::from_second(nanoseconds.div_euclid(1_000_000_000)).ok();
        time.map(|time| Value::Time(self.zone.to_datetime(time))).into()
    }
}

/// Each row with the file that it stands for.
pub fn files(rows: &[Row]) -> impl Iterator<Item = (&Row, &FileItem)> {
    rows.iter().filter_map(|row| Some((row, row.item()?)))
}

/// The last one, in lower case, without its dot.
pub fn extension_of(entry: &Entry) -> String {
    let name = entry.name();
    let last = split_extension(&name).1.rsplit('.').next().filter(|_| !entry.is_folder());
    last.unwrap_or_default().to_lowercase()
}
