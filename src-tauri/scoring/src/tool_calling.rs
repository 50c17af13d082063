//! The prompts of ordinary JSON tool calling, which Belay's speed is set against.

use belay_model::Prompt;
use belay_plan::{Manifest, Outline, Package, ParamKind, arguments_schema, listed};
use serde_json::json;

/// The commonest. All of them would not fit the model's context.
const TOOLS: [&str; 11] = [
    "files.find",
    "files.move",
    "files.rename",
    "files.trash",
    "db.find",
    "db.update",
    "db.delete",
    "rows.count",
    "rows.sum",
    "rows.sort",
    "rows.limit",
];

/// All that a model needs to make a right call.
pub fn with_schemas(package: &Package, outline: &Outline) -> Prompt {
    let tool = |manifest: &Manifest| {
        let mut parameters = arguments_schema(manifest);
        parameters.as_object_mut().and_then(|schema| schema.remove("$defs"));
        json!({"name": manifest.id, "description": manifest.description, "parameters": parameters}).to_string()
    };
    let tables = outline
        .tables
        .iter()
        .map(|table| format!("{}({})", table.path(), listed(table.columns.iter().map(|column| &column.name))));
    let names = format!("Tables: {}\nFolders: {}", listed(tables), listed(outline.names_of(ParamKind::Folders)));
    prompt(package, tool, &names)
}

/// Too little for a right call, and so faster than any real agent.
pub fn with_names_alone(package: &Package) -> Prompt {
    let tool =
        |manifest: &Manifest| format!("{}({})", manifest.id, listed(manifest.params.iter().map(|param| &param.name)));
    prompt(package, tool, "")
}

fn prompt(package: &Package, tool: impl Fn(&Manifest) -> String, names: &str) -> Prompt {
    let tools: Vec<_> = TOOLS.iter().filter_map(|id| package.manifest(id)).map(tool).collect();
    let find = |tool, place, field, value| json!({"name": tool, "arguments": {"in": place, "where": [{"field": field, "op": "=", "value": value}]}});
    let moving =
        json!([find("files.find", "Inbox", "ext", "gif"), {"name": "files.move", "arguments": {"to": "Media"}}]);
    let counting = json!([find("db.find", "club.members", "town", "Ghent"), {"name": "rows.count", "arguments": {}}]);
    let examples = [("put the gifs from Inbox in Media", moving), ("how many members live in Ghent", counting)];
    Prompt {
        instruction: format!(
            "Reply with a JSON list of tool calls and nothing else. The tools are:\n{}\n{names}",
            tools.join("\n")
        ),
        examples: examples.map(|(request, calls)| (request.to_owned(), calls.to_string())).into(),
    }
}
