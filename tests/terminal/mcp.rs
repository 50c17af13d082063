//! Belay as a server to the official SDK's client, and as a client of a real server.

use rmcp::ServiceExt;
use rmcp::model::CallToolRequestParams;
use rmcp::transport::TokioChildProcess;
use serde_json::{Value, json};

use crate::support::Person;

#[test]
fn another_agent_sees_only_its_grant_and_its_move_waits_for_a_person() {
    let person = Person::with(&["Inbox/a.pdf", "Private/diary.txt"]);
    let before = person.picture();
    let runtime = tokio::runtime::Runtime::new().unwrap();
    let command = tokio::process::Command::from(person.belay(&["mcp", "--name", "helper"]));
    let client = runtime.block_on(async { ().serve(TokioChildProcess::new(command).unwrap()).await.unwrap() });
    let call = |tool: &'static str, arguments: Value| {
        let request = CallToolRequestParams::new(tool).with_arguments(arguments.as_object().unwrap().clone());
        runtime.block_on(client.call_tool(request)).unwrap().structured_content.unwrap()
    };
    let tools: Vec<_> = runtime.block_on(client.list_all_tools()).unwrap().into_iter().map(|tool| tool.name).collect();
    assert_eq!(tools, ["list_skills", "list_places", "submit_plan", "task_status"]);
    assert_eq!(call("list_skills", json!({}))["skills"][0]["id"], "files.find");

    let moving = json!({"request": "File the PDFs", "steps": [{"skill": "files.find", "args": {"in": "Inbox"}}, {"skill": "files.move", "args": {"to": "Inbox/Filed"}}]});
    assert_eq!(call("list_places", json!({}))["places"], json!([]));
    assert_eq!(call("submit_plan", moving.clone())["status"], "refused");
    std::fs::write(person.home.join("policy.toml"), "[[grant]]\nagent = 'helper'\nplaces = ['Inbox']").unwrap();
    let everything = call("submit_plan", json!({"steps": [{"skill": "files.find"}]}));
    assert_eq!(everything["tables"][0]["total_rows"], 1);
    let prying =
        call("submit_plan", json!({"steps": [{"skill": "files.find", "args": {"in": person.path("Private")}}]}));
    assert_eq!(prying["status"], "refused");
    let own = person.run("done", &[("files.find", json!({"in": "Inbox"}))]);
    assert!(call("task_status", json!({"id": own["id"]}))["message"].as_str().unwrap().starts_with("There is no task"));

    let task = call("submit_plan", moving);
    assert_eq!(
        (&task["status"], &task["caller"], &task["by"]),
        (&json!("awaiting_approval"), &json!("agent"), &json!("helper"))
    );
    assert_eq!(person.picture(), before);
    person.expect("done", &["approve", task["id"].as_str().unwrap()]);
    assert_eq!(
        call("task_status", json!({"id": task["id"]}))["message"],
        "Moved 1 file to Inbox/Filed and created 1 folder."
    );
    person.expect("refused", &["routine", "save", task["id"].as_str().unwrap(), "Filing"]);
    person.expect("done", &["undo", "--yes"]);
    assert_eq!(person.picture(), before);
    runtime.block_on(client.cancel()).unwrap();
}

#[test]
fn a_real_servers_tool_is_a_skill_once_enabled_and_each_call_needs_a_person() {
    let person = Person::with(&["Inbox/"]);
    let server = "node_modules/.bin/mcp-server-memory";
    let memory = person.path("memory.jsonl");
    let variables = person.path("variables");
    std::fs::write(&variables, format!("MEMORY_FILE_PATH={}\nTOKEN=hunter2", memory.display())).unwrap();
    let mut adding = person.belay(&["add", "service", "--name", "memory", "--env-stdin", "--", server]);
    adding.current_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/tests/tools"));
    assert!(adding.stdin(std::fs::File::open(variables).unwrap()).output().unwrap().status.success());
    person.expect("done", &["config", "set", "mail.hold_seconds", "0"]);
    let remember = |entities: Value| {
        [("service.call", json!({"service": "memory", "tool": "create_entities", "arguments": {"entities": entities}}))]
    };
    let rope = json!([{"name": "Rope", "entityType": "gear", "observations": ["60 m"]}]);
    person.run("refused", &remember(rope.clone()));

    person.expect("done", &["service", "enable", "memory", "create_entities"]);
    assert!(
        person.json(&["skills"]).as_array().unwrap().last().unwrap()["description"]
            .as_str()
            .unwrap()
            .starts_with("memory · create_entities")
    );
    assert!(person.run("refused", &remember(json!("Rope")))["message"].as_str().unwrap().contains("do not fit"));
    let waiting = person.run("awaiting_approval", &remember(rope));
    assert_eq!(
        (&waiting["effects"][0]["kind"], &waiting["undoable"], memory.exists()),
        (&json!("service.call"), &json!(false), false)
    );
    let done = person.expect("done", &["approve", waiting["id"].as_str().unwrap()]);
    assert!(done["effects"][0]["note"].as_str().unwrap().contains("Rope"));
    assert!(std::fs::read_to_string(memory).unwrap().contains("60 m"));
    person.home_never_holds(&["hunter2"]);
}
