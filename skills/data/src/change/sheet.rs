//! A file that a step is to change, as the earlier steps will leave it.

use std::collections::HashMap;
use std::sync::Arc;

use belay_disk::{Draft, Tree};
use belay_executor::{Binding, Error, Previewing, Result, World};
use belay_message::message;
use belay_plan::{Cause, FieldKind, Row, Value};

use crate::Call;
use crate::assignment::{Assignments, Destination};
use crate::emptying::require_survivors;
use crate::reading::{Conventions, Mark, Reading, Survey};
use crate::sheet::{Edit, Recent, WholeSheet};

pub struct SheetTarget {
    /// As it is before any step.
    sheet: Arc<WholeSheet>,
    /// With those that earlier steps add.
    pub columns: Vec<Destination>,
    conventions: Conventions,
    recent: Arc<Recent>,
    step: usize,
    /// The step that found the rows to change, if it takes any.
    found_at: Option<usize>,
}

/// What the steps so far have done to each file.
#[derive(Default)]
struct Edited(HashMap<String, History>);

#[derive(Clone, Copy, Default)]
struct History {
    last_step: usize,
    deleted: usize,
}

impl SheetTarget {
    pub fn bind(path: &str, conventions: Conventions, recent: &Arc<Recent>, binding: &Binding) -> Result<Self> {
        let mut tree = Tree::new(binding.world);
        let sheet = recent.sheet(path, conventions, &mut tree)?;
        tree.resolve_for_writing(&sheet.entry.location.to_string())?;
        let step = binding.earlier_steps.len();
        let sheet = Arc::new(WholeSheet::read(sheet, binding.world)?);
        let mut columns = sheet.columns.clone();
        for earlier in binding.earlier_steps {
            let Ok(Call::AddColumn { r#in, name, holds, .. }) = earlier.call() else { continue };
            if recent
                .sheet(&r#in, conventions, &mut tree)
                .is_ok_and(|other| other.entry.location == sheet.entry.location)
            {
                let survey = Survey::certain(reading_for(holds.unwrap_or_default(), &sheet));
                columns.push(Destination { name, survey, scale: None });
            }
        }
        Ok(Self { sheet, columns, conventions, recent: recent.clone(), step, found_at: binding.first_source })
    }

    /// With no assignments, deletes.
    pub fn change(&self, rows: &[Row], assignments: Option<&Assignments>, previewing: &mut Previewing) -> Result<()> {
        let mut first_with = HashMap::new();
        for (row, item) in rows.iter().filter_map(|row| Some((row, row.item.as_ref()?))) {
            let first = *first_with.entry(item.key()).or_insert(row);
            assignments.map_or(Ok(()), |assignments| assignments.require_agreement(first, row))?;
        }
        if first_with.is_empty() {
            return Ok(());
        }
        let deleted = if assignments.is_none() { first_with.len() } else { 0 };
        let earlier = self.history(previewing).map_or(0, |history| history.deleted);
        self.edit(previewing, |sheet| {
            if deleted > 0 && earlier > 0 {
                require_survivors(earlier + deleted, earlier + sheet.count(), &self.file())?;
            }
            Edit::of_rows(sheet, rows, assignments)
        })?;
        previewing.shared::<Edited>().0.entry(self.file()).or_default().deleted += deleted;
        Ok(())
    }

    /// No row moves, so those that were found before can still be changed.
    pub fn add_column(&self, name: &str, fill: &Value, previewing: &mut Previewing) -> Result<()> {
        self.propose(previewing, |sheet| Ok(Edit::adding_column(sheet, name, fill)))
    }

    pub fn edit(&self, previewing: &mut Previewing, make: impl FnOnce(&WholeSheet) -> Result<Edit>) -> Result<()> {
        self.propose(previewing, make)?;
        previewing.shared::<Edited>().0.entry(self.file()).or_default().last_step = self.step;
        Ok(())
    }

    fn propose(&self, previewing: &mut Previewing, make: impl FnOnce(&WholeSheet) -> Result<Edit>) -> Result<()> {
        let history = self.history(previewing);
        Draft::during(previewing, |draft| {
            let sheet = self.current(history, &mut draft.tree, draft.previewing.world)?;
            make(&sheet)?.propose(&sheet, draft)
        })?;
        previewing.shared::<Edited>().0.entry(self.file()).or_default();
        Ok(())
    }

    fn current(&self, history: Option<History>, tree: &mut Tree, world: &World) -> Result<Arc<WholeSheet>> {
        let entry = &self.sheet.entry;
        let Some(history) = history else {
            let is_untouched = tree.entry(&entry.location)?.is_some_and(|now| now.state == entry.state);
            return if is_untouched { Ok(self.sheet.clone()) } else { Err(self.changed_earlier()) };
        };
        // A row is known by its place in the file that it was found in.
        if self.found_at.is_some_and(|found_at| found_at < history.last_step) {
            return Err(self.changed_earlier());
        }
        let current = self.recent.sheet(&self.sheet.sheet.path, self.conventions, tree)?;
        if current.column_names().starts_with(&self.sheet.sheet.column_names()) {
            WholeSheet::read(current, world).map(Arc::new)
        } else {
            Err(self.changed_earlier())
        }
    }

    fn history(&self, previewing: &mut Previewing) -> Option<History> {
        previewing.shared::<Edited>().0.get(&self.file()).copied()
    }

    fn file(&self) -> String {
        self.sheet.entry.location.to_string()
    }

    fn changed_earlier(&self) -> Error {
        Cause::Impossible.because(message!("sheet-changed-earlier", file = self.file())).into()
    }
}

/// For a new column. Its numbers are written as the sheet's others are.
fn reading_for(kind: FieldKind, sheet: &WholeSheet) -> Reading {
    let has_decimal_commas = sheet.columns.iter().any(|column| column.survey.reading == Reading::Written(Mark::Comma));
    match kind {
        FieldKind::Text => Reading::Text,
        FieldKind::Number | FieldKind::Size if has_decimal_commas => Reading::Written(Mark::Comma),
        FieldKind::Number | FieldKind::Size => Reading::PLAIN_NUMBER,
        FieldKind::Date => Reading::ISO_DATE,
        FieldKind::Flag => Reading::Flag,
    }
}
