//! Starting a server for one exchange.

use std::path::Path;
use std::time::Duration;

use belay_executor::{Error, Place, Result, World};
use belay_intent::{Args, one_line, shortened};
use rmcp::model::{CallToolRequestParams, ErrorCode};
use rmcp::service::RunningService;
use rmcp::transport::TokioChildProcess;
use rmcp::{RoleClient, ServiceError, ServiceExt};
use tokio::runtime::Runtime;

use crate::Tool;
use crate::last_words::LastWords;

const PATIENCE: Duration = Duration::from_mins(2);
const SILENT: &str = "it did not answer in two minutes";
const LONGEST_REASON: usize = 1000;
const LONGEST_MESSAGE: usize = 16 << 20;
/// A server gets no more of Belay's environment, which can hold the vault's passphrase.
const INHERITED: [&str; 5] = ["PATH", "HOME", "LANG", "TMPDIR", "USER"];
/// With these a server turns a call down before its tool runs.
const REJECTIONS: [ErrorCode; 4] =
    [ErrorCode::PARSE_ERROR, ErrorCode::INVALID_REQUEST, ErrorCode::METHOD_NOT_FOUND, ErrorCode::INVALID_PARAMS];
/// A shorter value in the environment, such as `true`, is a setting.
const SHORTEST_SECRET: usize = 6;

/// What became of a call. No text holds a secret.
pub enum Outcome {
    /// The tool has run, and this is its text.
    Replied {
        succeeded: bool,
        text: String,
    },
    /// It certainly has not run.
    Rejected(String),
    Unknown(String),
}

pub struct Client {
    /// Lines of `NAME=value`.
    environment: String,
    service: Option<RunningService<RoleClient, ()>>,
    runtime: Runtime,
}

pub fn list_tools(place: &Place, world: &World) -> Result<Vec<Tool>> {
    let client = Client::start(place, world)?;
    let tools = client.wait(|service| service.list_all_tools());
    let tools =
        tools.map_err(|cause| Error::fault(format!("list the tools of {}", place.name), client.reason(&cause)))?;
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
        let environment = world.secrets.of(place)?.unwrap_or_default();
        command.envs(environment.lines().filter_map(|line| line.split_once('=')));
        let runtime =
            tokio::runtime::Builder::new_current_thread().enable_all().build().map_err(|it| fault(it.to_string()))?;
        let (last_words, stderr) = LastWords::listen().map_err(|cause| fault(cause.to_string()))?;
        let connect = async {
            let child = TokioChildProcess::builder(command).stderr(stderr).max_line_length(LONGEST_MESSAGE).spawn();
            ().serve(child.map_err(|it| it.to_string())?.0).await.map_err(|it| it.to_string())
        };
        let connected = runtime.block_on(async { tokio::time::timeout(PATIENCE, connect).await });
        let service = connected.unwrap_or_else(|_| Err(SILENT.to_owned())).map_err(|cause| {
            let why = last_words.heard().map_or(cause, |words| format!("the server says “{words}”"));
            fault(shortened(&one_line(&without_secrets(&why, &environment)), LONGEST_REASON))
        })?;
        Ok(Self { environment, service: Some(service), runtime })
    }

    pub fn call(&self, tool: &str, arguments: &Args) -> Outcome {
        let request = CallToolRequestParams::new(tool.to_owned()).with_arguments(arguments.clone());
        match self.wait(|service| service.call_tool(request)) {
            Ok(result) => {
                let texts: Vec<_> = result.content.iter().filter_map(|part| Some(&*part.as_text()?.text)).collect();
                let text = without_secrets(&texts.join("\n"), &self.environment);
                Outcome::Replied { succeeded: result.is_error != Some(true), text }
            }
            Err(cause) => {
                let why = self.reason(&cause);
                match cause {
                    ServiceError::McpError(error) if REJECTIONS.contains(&error.code) => Outcome::Rejected(why),
                    ServiceError::McpError(_) => Outcome::Replied { succeeded: false, text: why },
                    ServiceError::TransportSend(_) => Outcome::Rejected(why),
                    _ => Outcome::Unknown(why),
                }
            }
        }
    }

    fn wait<'a, T, F: Future<Output = Result<T, ServiceError>>>(
        &'a self,
        ask: impl FnOnce(&'a RunningService<RoleClient, ()>) -> F,
    ) -> Result<T, ServiceError> {
        let service = self.service.as_ref().ok_or(ServiceError::TransportClosed)?;
        let answer = self.runtime.block_on(async { tokio::time::timeout(PATIENCE, ask(service)).await });
        answer.unwrap_or(Err(ServiceError::Timeout { timeout: PATIENCE }))
    }

    fn reason(&self, cause: &ServiceError) -> String {
        let words = match cause {
            ServiceError::McpError(error) => match &error.data {
                Some(details) => format!("{} ({details})", error.message),
                None => error.message.to_string(),
            },
            ServiceError::Timeout { .. } => SILENT.to_owned(),
            ServiceError::TransportClosed | ServiceError::TransportSend(_) => "it has stopped".to_owned(),
            other => other.to_string(),
        };
        shortened(one_line(&without_secrets(&words, &self.environment)).trim_end_matches('.'), LONGEST_REASON)
    }
}

impl Drop for Client {
    fn drop(&mut self) {
        self.service.take().into_iter().for_each(|service| drop(self.runtime.block_on(service.cancel())));
    }
}

fn without_secrets(text: &str, environment: &str) -> String {
    let values = environment.lines().filter_map(|line| Some(line.split_once('=')?.1));
    values.filter(|value| value.len() >= SHORTEST_SECRET).fold(text.to_owned(), |text, value| text.replace(value, "…"))
}
