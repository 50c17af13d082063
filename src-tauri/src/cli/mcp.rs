//! Belay as an MCP server. It has no tool that approves.

use std::sync::Arc;

use belay_agent::{Agent, Error, Result};
use rmcp::model::{
    CallToolRequestParams, CallToolResponse, CallToolResult, Implementation, ListToolsResult, PaginatedRequestParams,
    ServerCapabilities, ServerConfig, Tool,
};
use rmcp::service::RequestContext;
use rmcp::{ErrorData, RoleServer, ServerHandler, ServiceExt};
use serde_json::{Value as Json, json};

const INSTRUCTIONS: &str = "Belay reads and changes a person's files, tables and mail, in the places that they granted to you. \
    Write a plan from list_skills and submit it. A change waits until the person approves it in Belay.";

struct Server {
    agent: Arc<Agent>,
    name: Option<String>,
}

pub fn serve(agent: Arc<Agent>, name: Option<String>) -> Result<()> {
    let broken = |source| Error::Disk { path: "standard input and output".into(), source };
    let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build().map_err(broken)?;
    let served = runtime.block_on(async {
        let running = Server { agent, name }.serve(rmcp::transport::stdio()).await.map_err(std::io::Error::other)?;
        running.waiting().await.map_err(std::io::Error::other)
    });
    served.map(drop).map_err(broken)
}

impl ServerHandler for Server {
    fn get_info(&self) -> ServerConfig {
        ServerConfig::new(ServerCapabilities::builder().enable_tools().build())
            .with_server_info(Implementation::new("belay", env!("CARGO_PKG_VERSION")))
            .with_instructions(INSTRUCTIONS)
    }

    async fn list_tools(
        &self,
        _: Option<PaginatedRequestParams>,
        _: RequestContext<RoleServer>,
    ) -> Result<ListToolsResult, ErrorData> {
        let tool = |name, description, properties: Json, required: &[&str]| {
            let schema = json!({"type": "object", "properties": properties, "required": required});
            Tool::new(name, description, schema.as_object().cloned().unwrap_or_default())
        };
        let text = |description: &str| json!({"type": "string", "description": description});
        let steps = json!({"type": "array", "items": {"type": "object"},
            "description": r#"Like [{"skill": "files.find", "args": {"in": "Downloads"}}, {"skill": "rows.count"}]. Each takes the rows of the one before."#});
        Ok(ListToolsResult::with_all_items(vec![
            tool("list_skills", "The steps that a plan can have, with the schema of their arguments.", json!({}), &[]),
            tool("list_places", "The folders, databases and accounts that you may name.", json!({}), &[]),
            tool(
                "submit_plan",
                "Answers a plan that only reads. Previews any other, which then waits for the person.",
                json!({"steps": steps, "request": text("What it is for, in words that the person will see.")}),
                &["steps"],
            ),
            tool(
                "task_status",
                "How a plan that you submitted stands.",
                json!({"id": text("From submit_plan.")}),
                &["id"],
            ),
        ]))
    }

    async fn call_tool(
        &self,
        call: CallToolRequestParams,
        context: RequestContext<RoleServer>,
    ) -> Result<CallToolResponse, ErrorData> {
        let given = || {
            let client = context.meta.client_info().or_else(|| Some(context.peer.peer_info()?.client_info.clone()));
            client.map(|client| client.name)
        };
        let agent = self.agent.clone();
        let peer = self.name.clone().or_else(given).unwrap_or_else(|| "unnamed".into());
        let arguments = Json::Object(call.arguments.unwrap_or_default());
        let work = move || {
            let text = |name: &str| arguments[name].as_str().unwrap_or_default().to_owned();
            Some(match &*call.name {
                "list_skills" => agent.skills_and_tools(Some(&peer)).map(|skills| json!({"skills": skills})),
                "list_places" => agent.places_for(&peer).map(|places| json!({"you": peer, "places": places})),
                "submit_plan" => {
                    let plan = json!({"steps": arguments["steps"]});
                    agent.propose_for(&peer, &plan, text("request")).map(|report| json!(report))
                }
                "task_status" => agent.status_for(&peer, &text("id")).map(|report| json!(report)),
                _ => return None,
            })
        };
        let outcome = tokio::task::spawn_blocking(work)
            .await
            .map_err(|error| ErrorData::internal_error(error.to_string(), None))?;
        let outcome = outcome.ok_or_else(|| ErrorData::invalid_params("There is no such tool.", None))?;
        let failure = |error: Error| {
            CallToolResult::structured_error(json!({"status": error.status(), "message": error.to_string()}))
        };
        Ok(outcome.map_or_else(failure, CallToolResult::structured).into())
    }
}
