//! What the window may ask for. Each is one call to the agent.

use std::path::PathBuf;

use belay_agent::{Consent, FIRST_PAGE, MailAccount, ModelInfo, Naming, Place, Report, Reversal, Template, Unattended};
use tauri::{AppHandle, State};
use tauri_plugin_dialog::DialogExt;

use crate::session::{Failure, Session, with_agent};

type Reply<T> = Result<T, Failure>;

pub fn handler() -> impl Fn(tauri::ipc::Invoke) -> bool {
    tauri::generate_handler![
        ask,
        answer,
        approve,
        reject,
        untick,
        reverse,
        resume,
        stop,
        history,
        show,
        places,
        add_folder,
        add_database,
        add_mail,
        add_webhook,
        release,
        templates,
        save_template,
        unlock_vault,
        is_vault_unlocked,
        remove,
        demo,
        models,
        pull_model,
        use_model,
        warm_model,
        browse
    ]
}

#[tauri::command]
async fn ask(app: AppHandle, request: String) -> Reply<Report> {
    with_agent(app, move |agent, monitor| agent.ask(&request, Consent::Ask, monitor)).await
}

#[tauri::command]
async fn answer(app: AppHandle, id: String, reply: String) -> Reply<Report> {
    with_agent(app, move |agent, monitor| agent.answer(&id, &reply, Consent::Ask, monitor)).await
}

#[tauri::command]
async fn approve(app: AppHandle, id: String, preview: String) -> Reply<Report> {
    with_agent(app, move |agent, monitor| agent.approve(&id, Some(preview), monitor)).await
}

#[tauri::command]
async fn reject(app: AppHandle, id: String) -> Reply<Report> {
    with_agent(app, move |agent, monitor| agent.reject(&id, monitor)).await
}

#[tauri::command]
async fn untick(app: AppHandle, id: String, item: String) -> Reply<Report> {
    with_agent(app, move |agent, monitor| agent.untick(&id, vec![item], monitor)).await
}

#[tauri::command]
async fn reverse(app: AppHandle, id: String, redo: bool, beside: bool) -> Reply<Report> {
    let reversal = Reversal { id: Some(id), redo, beside };
    with_agent(app, move |agent, monitor| agent.reverse(reversal, Consent::IfNoConflict, monitor)).await
}

#[tauri::command]
async fn resume(app: AppHandle, id: String) -> Reply<Report> {
    with_agent(app, move |agent, monitor| agent.resume(&id, monitor)).await
}

#[tauri::command]
fn stop(session: State<Session>) {
    session.stop();
}

#[tauri::command]
async fn history(app: AppHandle, count: usize) -> Reply<Vec<Report>> {
    with_agent(app, move |agent, _| agent.history(0, count)).await
}

#[tauri::command]
async fn show(app: AppHandle, id: String, limit: Option<usize>) -> Reply<Report> {
    with_agent(app, move |agent, _| agent.show(&id, limit.unwrap_or(FIRST_PAGE))).await
}

#[tauri::command]
async fn places(app: AppHandle) -> Reply<Vec<Place>> {
    with_agent(app, |agent, _| agent.places()).await
}

#[tauri::command]
async fn add_folder(app: AppHandle, path: PathBuf, naming: Naming) -> Reply<Place> {
    with_agent(app, move |agent, _| agent.add_folder(&path, naming)).await
}

#[tauri::command]
async fn add_database(app: AppHandle, location: String, password: Option<String>, naming: Naming) -> Reply<Place> {
    with_agent(app, move |agent, _| agent.add_database(&location, password, naming)).await
}

#[tauri::command]
async fn add_mail(app: AppHandle, account: MailAccount, naming: Naming) -> Reply<Place> {
    with_agent(app, move |agent, _| agent.add_mail(account, naming)).await
}

#[tauri::command]
async fn add_webhook(app: AppHandle, url: String, style: String, naming: Naming) -> Reply<Place> {
    with_agent(app, move |agent, _| agent.add_webhook(&url, &style, naming)).await
}

/// It runs beside other commands, whose Stop is not meant for it.
#[tauri::command]
async fn release(app: AppHandle, id: String) -> Reply<Report> {
    with_agent(app, move |agent, _| agent.release(&id, &Unattended)).await
}

#[tauri::command]
async fn templates(app: AppHandle) -> Reply<Vec<Template>> {
    with_agent(app, |agent, _| agent.templates()).await
}

#[tauri::command]
async fn save_template(app: AppHandle, template: Template) -> Reply<()> {
    with_agent(app, move |agent, _| agent.save_template(&template)).await
}

#[tauri::command]
async fn unlock_vault(app: AppHandle, passphrase: String) -> Reply<()> {
    with_agent(app, move |agent, _| agent.unlock_vault(passphrase)).await
}

#[tauri::command]
async fn is_vault_unlocked(app: AppHandle) -> Reply<bool> {
    with_agent(app, |agent, _| Ok(agent.is_vault_unlocked())).await
}

#[tauri::command]
async fn remove(app: AppHandle, name: String) -> Reply<Place> {
    with_agent(app, move |agent, _| agent.remove(&name)).await
}

#[tauri::command]
async fn demo(app: AppHandle) -> Reply<Vec<String>> {
    with_agent(app, |agent, _| agent.demo()).await
}

#[tauri::command]
async fn models(app: AppHandle) -> Reply<Vec<ModelInfo>> {
    with_agent(app, |agent, _| agent.models()).await
}

#[tauri::command]
async fn pull_model(app: AppHandle, id: Option<String>) -> Reply<String> {
    with_agent(app, move |agent, monitor| agent.pull_model(id.as_deref(), monitor)).await
}

#[tauri::command]
async fn use_model(app: AppHandle, choice: String) -> Reply<()> {
    with_agent(app, move |agent, monitor| agent.use_model(&choice, monitor)).await
}

#[tauri::command]
async fn warm_model(app: AppHandle) -> Reply<()> {
    with_agent(app, |agent, monitor| agent.warm_model(monitor)).await
}

/// The system's own chooser.
#[tauri::command]
async fn browse(app: AppHandle, folder: bool) -> Reply<Option<String>> {
    let dialog = app.dialog().file();
    with_agent(app, move |_, _| {
        Ok(if folder { dialog.blocking_pick_folder() } else { dialog.blocking_pick_file() }
            .map(|path| path.to_string()))
    })
    .await
}
