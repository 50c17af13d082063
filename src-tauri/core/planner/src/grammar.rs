//! The replies that the model can write, as a Lark grammar: the chosen verbs, over the names that it was shown.

use std::collections::HashMap;

use belay_plan::{
    Aggregate, Flow, Function, Manifest, Outline, Package, Param, ParamKind, Statement, TableOutline, spelling,
};

use crate::action::{ROUTINE, family};
use crate::link::Linked;

const LINKS_FOLLOWED: usize = 3;
const MOST_COLUMNS: usize = 300;
const MOST_READING_STEPS: usize = 3;

/// llguidance takes the longest terminal and never turns back, so none may be another one plus the start of a third.
const COMMON: &str = r#"
TEXT: /'([^'\n]|'')*'/
NUMBER: /-?[0-9]+(\.[0-9]+)?/
COUNT: /[0-9]+/
NAME: /[\p{L}_][\p{L}\p{N}_]*/ | /"[^"\n]+"/
ALIAS: /[a-z]/
FLAG: "true" | "false"
OPERATOR: " + " | " - " | " * " | " / " | " % " | " || "
COMPARISON: " = " | " != " | " < " | " <= " | " > " | " >= "
constant: TEXT | NUMBER | FLAG | "NULL"
json: constant | "[" (json (", " json)*)? "]" | object
object: "{" (NAME ": " json (", " NAME ": " json)*)? "}"
decline: "CANNOT" | "ASK " ("how" | "which" | "column" | "where" | "what")
"#;

/// For one table, whose number takes the place of `#`.
const EXPRESSIONS: &str = r#"
term#: FIELD# | constant | FUNCTION "(" ("*" | "DISTINCT "? list#)? ")" | "(" (test# | query) ")" | case#
case#: "CASE" (" WHEN " test# " THEN " value#)+ (" ELSE " value#)? " END"
value#: term# (OPERATOR term#)*
compared#: COMPARISON value# | " IS NULL" | " IS NOT NULL"
  | " NOT"? (" LIKE " value# | " REGEXP " TEXT | " IN (" (query | list#) ")" | " BETWEEN " value# " AND " value#)
test#: "NOT "? value# compared#? ((" AND " | " OR ") test#)?
list#: test# (", " test#)*
order#: value# " DESC"? (", " order#)?
ending#: (" ORDER BY " order#)? (" LIMIT " COUNT)? (" OFFSET " COUNT)? (" PER " list#)?
where#: (" WHERE " test#)?
query#: "SELECT " "DISTINCT "? ("*" | list#) " FROM " table# where# (" GROUP BY " list#)? (" HAVING " test#)? ending#
"#;

pub fn literal(text: &str) -> String {
    serde_json::json!(text).to_string()
}

/// With none to choose from, nothing matches.
pub fn one_of(choices: impl IntoIterator<Item = String>) -> String {
    let mut choices: Vec<_> = choices.into_iter().collect();
    choices.sort();
    choices.dedup();
    if choices.is_empty() { "/[a&&b]/".to_owned() } else { format!("({})", choices.join(" | ")) }
}

/// A search, and any shaping of rows, is written as a query.
pub fn is_callable(manifest: &Manifest) -> bool {
    use ParamKind::*;
    let is_a_search = manifest.takes == Flow::Nothing && !manifest.risk.needs_approval();
    let only_reads = !manifest.risk.needs_approval();
    let needs_a_query = |param: &Param| match param.kind {
        Conditions | Query | Assignments | Formula | Fields | NumberField | Count => true,
        Field => only_reads,
        Table => manifest.sql.is_some(),
        _ => false,
    };
    !is_a_search && !manifest.params.iter().filter(|param| !param.unsaid).any(needs_a_query)
}

struct Grammar<'a> {
    linked: &'a Linked<'a>,
    outline: &'a Outline,
    package: &'a Package,
    rules: String,
    tables: usize,
    /// By a table's path and a depth.
    fields: HashMap<(String, usize), String>,
}

/// `verbs` is the first word of each statement that changes or sends.
pub fn of_replies(verbs: &[String], linked: &Linked, outline: &Outline, package: &Package) -> String {
    let mut grammar = Grammar { linked, outline, package, rules: COMMON.to_owned(), tables: 0, fields: HashMap::new() };
    (0..linked.tables.len()).for_each(|number| grammar.add_table(number));
    package.skills.iter().for_each(|manifest| grammar.add_finder(manifest));
    grammar.add_statements();
    let (schedule, verbs) = match verbs.split_first() {
        Some((first, rest)) if first == ROUTINE => (format!(r#""{ROUTINE} " /'[0-9a-zA-Z*,\/ -]+'/ "; ""#), rest),
        _ => (String::new(), verbs),
    };
    let statements: Vec<_> = verbs.iter().enumerate().map(|(at, verb)| grammar.acting(verb, at == 0)).collect();
    let plan = if verbs.is_empty() { "rows".to_owned() } else { statements.join(r#" "; " "#) };
    format!("start: (decline | {schedule} {plan}) \"\\n\"\n{}", grammar.rules)
}

impl Grammar<'_> {
    fn add(&mut self, name: &str, rule: &str) {
        self.rules += &format!("{name}: {rule}\n");
    }

    fn add_source(&mut self, table: &str, fields: &str, assignment: &str) {
        let number = self.tables.to_string();
        self.rules +=
            &format!("table#: {table}\nFIELD#: {fields}\nset#: {assignment}\n{EXPRESSIONS}").replace('#', &number);
        self.tables += 1;
    }

    fn add_table(&mut self, number: usize) {
        let (name, table) = &self.linked.tables[number];
        self.add(&format!("TABLE{number}"), &literal(name));
        let own = self.fields(table, 0);
        self.add(&format!("OWN{number}"), &own);
        let points_here = |(_, parent): &(String, String)| *parent == table.name;
        let mut fields = vec![self.fields(table, LINKS_FOLLOWED)];
        for child in self.outline.tables.iter().filter(|child| child.database == table.database) {
            if child.columns.iter().flat_map(|column| &column.link).any(points_here) {
                fields.push(format!("{} (\".\" {})?", any_case(&child.name), self.fields(child, 1)));
            }
        }
        self.add(&format!("ALL{number}"), &one_of(fields));
        self.add_source("TABLE#", "ALL#", r#"OWN# " = " value#"#);
    }

    /// The terminal for a table's fields, up to `depth` links away. Each is written once, since paths multiply.
    fn fields(&mut self, table: &TableOutline, depth: usize) -> String {
        let key = (table.path(), depth);
        if let Some(known) = self.fields.get(&key) {
            return known.clone();
        }
        let mut fields = Vec::new();
        if depth == 0 {
            fields.extend(table.columns.iter().take(MOST_COLUMNS).map(|column| any_case(&column.name)));
        } else {
            fields.push(self.fields(table, 0));
            for (link, parent) in table.columns.iter().flat_map(|column| &column.link) {
                let parent =
                    self.outline.tables.iter().find(|other| other.database == table.database && other.name == *parent);
                fields.extend(
                    parent.map(|parent| format!("{} \".\" {}", any_case(link), self.fields(parent, depth - 1))),
                );
            }
        }
        let terminal = format!("FIELDS{}", self.fields.len());
        self.add(&terminal, &one_of(fields));
        self.fields.insert(key, terminal.clone());
        terminal
    }

    /// A table such as `files`.
    fn add_finder(&mut self, finder: &Manifest) {
        let Some(Statement::Table { name, .. }) = &finder.sql else { return };
        let Some(within) = finder.params.first().filter(|param| self.outline.names_of(param.kind).next().is_some())
        else {
            return;
        };
        let number = self.tables;
        self.add(&format!("WITHIN{number}"), &self.known(within.kind));
        let names =
            self.package.fields_of(&finder.gives).iter().flat_map(|field| field.also.iter().chain([&field.name]));
        let fields = one_of(names.map(|name| literal(&spelling::name(name))));
        let assignment = |manifest: &Manifest| {
            let Some(Statement::Update { field: Some(field), param, under: None, .. }) = &manifest.sql else {
                return None;
            };
            let value =
                match manifest.params.iter().find(|own| Some(&own.name) == param.as_ref()).map(|param| param.kind) {
                    None => "FLAG",
                    Some(ParamKind::Destination) => r#"DESTINATION (" || " value#)?"#,
                    Some(_) => "value#",
                };
            (manifest.takes == finder.gives).then(|| format!("{} \" = \" {value}", literal(field)))
        };
        let assignments = one_of(self.package.skills.iter().filter_map(assignment));
        self.add_source(&format!(r#"{} ("(" WITHIN# ")")?"#, literal(name)), &fields, &assignments);
    }

    fn add_statements(&mut self) {
        let all = self.tables;
        let stored = self.linked.tables.len();
        let each = |count, rule: &str| one_of((0..count).map(|number: usize| rule.replace('#', &number.to_string())));
        let joined = format!("source \" \" ALIAS ((\" LEFT\")? \" JOIN \" source \" \" ALIAS \" ON \" test{all})+");
        self.add("source", &each(all, "table#"));
        self.add_source(&joined, &format!("ALIAS \".\" {}", each(all, "FIELD#")), "NAME \" = \" value#");
        self.add("query", &each(all + 1, "query#"));
        let from_another = format!(r#"source " " ALIAS " SET " set{all} " FROM " source " " ALIAS where{all}"#);
        let update = each(all, r#"table# " SET " set# (", " set#)* where# ending#"#);
        self.add("update", &format!(r#""UPDATE " ({update} | {from_another})"#));
        self.add("delete", &format!(r#""DELETE FROM " {}"#, each(all, "table# where# ending#")));
        self.add("row", r#""(" constant (", " constant)* ")""#);
        let insert = r#"TABLE# " " (query | "(" OWN# (", " OWN#)* ")" " " ("VALUES " row (", " row)* | query))"#;
        self.add("insert", &format!(r#""INSERT INTO " {}"#, each(stored, insert)));
        let kinds = r#"(" TEXT" | " NUMBER" | " DATE" | " FLAG")?"#;
        self.add("alter", &format!(r#""ALTER TABLE " {} " ADD " NAME {kinds}"#, each(stored, "TABLE#")));
        let databases = one_of(self.linked.names_of(ParamKind::Database).map(|name| literal(&spelling::name(name))));
        self.add("create", &format!(r#""CREATE TABLE " {databases} "." NAME " AS " query"#));
        self.add("export", r#""EXPORT TO " TEXT " " query"#);

        let places = self.outline.names_of(ParamKind::Folders).filter(|path| !path.contains('/'));
        let places = one_of(places.map(|place| literal(&place.replace('\'', "''"))));
        self.add("DESTINATION", &format!(r#""'" {places} /(\/([^'\n]|'')*)?'/"#));
        let functions =
            Function::ALL.iter().map(|function| function.name()).filter(|name| name.starts_with(char::is_alphabetic));
        self.add(
            "FUNCTION",
            &one_of(functions.chain(Aggregate::ALL.iter().map(|aggregate| aggregate.name())).map(literal)),
        );
        let reading =
            self.package.skills.iter().filter(|manifest| is_callable(manifest) && !manifest.risk.needs_approval());
        let reading = one_of(reading.map(|manifest| self.call(manifest)));
        self.add("rows", &format!(r#"query ("; " {reading}){{0,{MOST_READING_STEPS}}}"#));
    }

    fn acting(&self, verb: &str, is_first: bool) -> String {
        let verb = self.package.manifest(verb).map_or(verb, family);
        let call = |manifest: &Manifest| match manifest.takes {
            Flow::Nothing => self.call(manifest),
            _ => format!(r#"(rows "; "){} {}"#, if is_first { "" } else { "?" }, self.call(manifest)),
        };
        let calls =
            self.package.skills.iter().filter(|manifest| is_callable(manifest) && family(manifest) == verb).map(call);
        one_of(calls.chain(self.package.manifest(verb).is_none().then(|| verb.to_lowercase())))
    }

    fn call(&self, manifest: &Manifest) -> String {
        let argument = |param: &Param| {
            let name = literal(&format!(" {} ", param.name));
            format!(" ({name} {}){}", self.value(param), if param.optional { "?" } else { "" })
        };
        literal(&manifest.id) + &manifest.params.iter().filter(|param| !param.unsaid).map(argument).collect::<String>()
    }

    fn value(&self, param: &Param) -> String {
        let options = one_of(param.options.iter().map(|option| literal(&spelling::text(option))));
        match param.kind {
            ParamKind::Destination => "DESTINATION".to_owned(),
            ParamKind::Flag => "FLAG".to_owned(),
            ParamKind::Object if param.options.is_empty() => "object".to_owned(),
            ParamKind::Object => format!(r#""{{" NAME ": " {options} (", " NAME ": " {options})* "}}""#),
            ParamKind::Table => {
                one_of(self.linked.tables.iter().map(|(_, table)| literal(&spelling::text(&table.path()))))
            }
            ParamKind::People => r#""[" TEXT (", " TEXT)* "]""#.to_owned(),
            ParamKind::OneOf => options,
            ParamKind::Template | ParamKind::Webhook | ParamKind::Database => self.known(param.kind),
            _ => "TEXT".to_owned(),
        }
    }

    fn known(&self, kind: ParamKind) -> String {
        one_of(self.linked.names_of(kind).map(|name| literal(&spelling::text(name))))
    }
}

fn any_case(name: &str) -> String {
    let quoted = format!("\"{}\"", name.replace('"', "\"\""));
    one_of([spelling::name(name), quoted].map(|spelt| literal(&spelt) + "i"))
}
