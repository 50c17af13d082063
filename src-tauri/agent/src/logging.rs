//! Two kinds of diagnostics. The log in Belay's own folder holds ids, outcomes and times, and never what was asked.

use tracing::Level;
use tracing_appender::rolling::{Builder, Rotation};
use tracing_subscriber::filter::Targets;
use tracing_subscriber::prelude::*;
use tracing_subscriber::{EnvFilter, fmt};

use crate::Home;

const DAYS_KEPT: usize = 7;

/// `BELAY_LOG` names a level or a filter for standard error, which can hold requests.
pub fn start_logging(home: &Home) {
    let on_request = EnvFilter::builder().with_env_var("BELAY_LOG").try_from_env().ok();
    let terminal = on_request.map(|filter| fmt::layer().with_writer(std::io::stderr).with_filter(filter));
    let files = Builder::new().rotation(Rotation::DAILY).filename_suffix("log").max_log_files(DAYS_KEPT);
    let folder = home.folder.join("logs");
    let files = home
        .prepare()
        .ok()
        .and_then(|()| std::fs::create_dir_all(&folder).ok())
        .and_then(|()| files.build(folder).ok());
    let own = Targets::new().with_target("belay_executor", Level::INFO).with_target("belay_agent", Level::INFO);
    let kept =
        files.map(|files| fmt::layer().with_ansi(false).with_writer(files).log_internal_errors(false).with_filter(own));
    tracing_subscriber::registry().with(terminal).with(kept).init();
}
