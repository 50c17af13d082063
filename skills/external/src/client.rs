//! Starting a server for one exchange.

use std::path::Path;
use std::process::Stdio;
use std::time::Duration;

use belay_executor::{Error, Place, Result, World};
use belay_intent::Args;
use rmcp::model::CallToolRequestParams;
use rmcp::service::RunningService;
use rmcp::transport::TokioChildProcess;
use rmcp::{RoleClient, ServiceExt};
use tokio::runtime::Runtime;

use crate::Tool;

const PATIENCE: Duration = Duration::from_mins(2);
const LONGEST_MESSAGE: usize = 16 << 20;
/// A server gets no more of Belay's environment, which can hold the vault's passphrase.
const INHERITED: [&str; 5] = ["PATH", "HOME", "LANG", "TMPDIR", "USER"];

pub struct Client {
    service: Option<RunningService<RoleClient, ()>>,
    runtime: Runtime,
}

pub fn list_tools(place: &Place, world: &World) -> Result<Vec<Tool>> {
    let client = Client::start(place, world)?;
    let tools = client
        .wait(|service| service.list_all_tools())
        .map_err(|cause| Error::fault(format!("list the tools of {}", place.name), cause))?;
    let tool = |it: rmcp::model::Tool| Tool {
        schema: it.schema_as_json_value(),
        name: it.name.into(),
        description: it.description.unwrap_or_default().into(),
    };
    Ok(tools.into_iter().map(tool).collect())
}

impl Client {
    pub fn start(place: &Place, world: &World) -> Result<Self> {
        let fault = |cause: String| Error::fault(format!("start {}", place.name), cause);
        let words: Vec<String> = serde_json::from_str(place.options.get("command").map_or("", String::as_str))?;
        let (program, arguments) = words.split_first().ok_or_else(|| fault("it has no command".into()))?;
        let mut command = tokio::process::Command::new(program);
        command
            .args(arguments)
            .env_clear()
            .envs(INHERITED.iter().filter_map(|name| Some((name, std::env::var_os(name)?))));
        if let Some(folder) = place.options.get("folder").filter(|it| Path::new(it).is_dir()) {
            command.current_dir(folder);
        }
        command.envs(world.secrets.of(place)?.unwrap_or_default().lines().filter_map(|line| line.split_once('=')));
        let runtime =
            tokio::runtime::Builder::new_current_thread().enable_all().build().map_err(|it| fault(it.to_string()))?;
        let connect = async {
            let child =
                TokioChildProcess::builder(command).stderr(Stdio::null()).max_line_length(LONGEST_MESSAGE).spawn();
            ().serve(child.map_err(|it| it.to_string())?.0).await.map_err(|it| it.to_string())
        };
        let service = runtime.block_on(in_time(connect)).map_err(fault)?;
        Ok(Self { service: Some(service), runtime })
    }

    /// Whether the tool says that it succeeded, and its text.
    pub fn call(&self, tool: &str, arguments: &Args) -> Result<(bool, String), String> {
        let request = CallToolRequestParams::new(tool.to_owned()).with_arguments(arguments.clone());
        let result = self.wait(|service| service.call_tool(request))?;
        let texts: Vec<_> = result.content.iter().filter_map(|it| Some(&*it.as_text()?.text)).collect();
        Ok((result.is_error != Some(true), texts.join("\n")))
    }

    fn wait<'a, T, F: Future<Output = Result<T, rmcp::ServiceError>>>(
        &'a self,
        ask: impl FnOnce(&'a RunningService<RoleClient, ()>) -> F,
    ) -> Result<T, String> {
        let service = self.service.as_ref().ok_or("it has stopped")?;
        self.runtime.block_on(in_time(async { ask(service).await.map_err(|it| it.to_string()) }))
    }
}

impl Drop for Client {
    fn drop(&mut self) {
        self.service.take().into_iter().for_each(|service| drop(self.runtime.block_on(service.cancel())));
    }
}

async fn in_time<T>(work: impl Future<Output = Result<T, String>>) -> Result<T, String> {
    tokio::time::timeout(PATIENCE, work).await.map_err(|_| "it did not answer in two minutes")?
}
