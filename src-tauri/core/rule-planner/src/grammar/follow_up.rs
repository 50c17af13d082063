//! A follow-up starts from the rows that an earlier plan found: "only the pdfs", "now move those".

use std::rc::Rc;

use belay_intent::{Flow, NameKind, ParamKind, Plan, Step};

use super::arguments::Input;
use super::sketch::{Phase, Sketch};
use super::{Grammar, ranking};

impl Grammar<'_> {
    /// The earlier rows, narrowed or not, for new steps to take; and the earlier plan as a whole, narrowed.
    pub(super) fn follow(&self, earlier: &Plan) -> Option<(Vec<Sketch>, Vec<Sketch>)> {
        let is_ranking = |step: &Step| [ranking::SORT, ranking::LIMIT].contains(&&*step.skill);
        let picks_rows = |step: &&Step| {
            is_ranking(step) || self.package.manifest(&step.skill).is_some_and(|it| Phase::of(it) == Phase::Refined)
        };
        let (source, later) = earlier.steps.split_first()?;
        let (picking, rest) = later.split_at(later.iter().take_while(picks_rows).count());
        let manifest = self.package.manifest(&source.skill).filter(|it| Phase::of(it) == Phase::Found)?;
        let takes_a_table = manifest.has(ParamKind::Table);
        let table = self.request.catalog.iter().find_map(|name| match &name.kind {
            NameKind::Table { fields, .. } if takes_a_table && source.args.values().any(|it| *it == *name.path) => {
                Some(fields)
            }
            _ => None,
        });
        let fields = match &manifest.gives {
            Flow::Items(kind) if !takes_a_table => self.package.rows.get(kind),
            _ => table,
        };
        let input = Rc::new(Input { fields: fields?.to_vec(), origin: None, is_table: table.is_some() });
        let mut found = vec![Sketch {
            steps: vec![source.clone()],
            phase: Phase::Found,
            flow: manifest.gives.clone(),
            input,
            ..Sketch::default()
        }];
        // A condition that came before "the first five" would pick five others.
        let conditions = manifest.params.iter().find(|param| param.kind == ParamKind::Conditions);
        if let Some(param) = conditions.filter(|_| picking.iter().all(|step| step.skill != ranking::LIMIT)) {
            found = self.fill(found, manifest, param);
        }
        let extended =
            |sketch: &Sketch, steps: &[Step]| Sketch { steps: [&sketch.steps, steps].concat(), ..sketch.clone() };
        let mut found: Vec<_> =
            found.into_iter().map(|it| extended(&it.end(manifest), picking).remembering()).collect();
        let acts = rest.iter().any(|step| self.package.acts(&step.skill));
        let narrowed = found.iter().filter(|sketch| sketch.support.uses != 0);
        let whole = narrowed
            .map(|it| Sketch { phase: if acts { Phase::Acted } else { Phase::Shown }, ..extended(it, rest) })
            .collect();
        // After a ranking of groups, "those" are not the rows that were found.
        found.retain(|_| !rest.iter().any(is_ranking));
        Some((found, whole))
    }
}
