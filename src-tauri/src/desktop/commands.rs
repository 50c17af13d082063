//! What the window may ask for. Each is one call to the agent.

use std::path::PathBuf;

use belay_agent::*;
use tauri::{AppHandle, State};
use tauri_plugin_dialog::DialogExt;

use crate::session::{Failure, Session, with_agent};

type Reply<T> = std::result::Result<T, Failure>;
type JsonObject = serde_json::Map<String, serde_json::Value>;

/// A `task` command also tells someone who has turned to another window.
macro_rules! commands {
    ($agent:ident, $monitor:ident, $app:ident; $($kind:ident $name:ident($($argument:ident: $type:ty),*) -> $reply:ty = $work:expr;)*) => {
        $(
            #[tauri::command]
            async fn $name($app: AppHandle, $($argument: $type),*) -> Reply<$reply> {
                with_agent($app.clone(), move |$agent, $monitor| {
                    let _ = ($agent, $monitor, &$app);
                    commands!(@$kind $agent, $app, $work)
                }).await
            }
        )*

        pub fn handler() -> impl Fn(tauri::ipc::Invoke) -> bool {
            tauri::generate_handler![stop, $($name),*]
        }
    };
    (@plain $agent:ident, $app:ident, $work:expr) => { $work };
    (@task $agent:ident, $app:ident, $work:expr) => { $work.inspect(|report| notify_if_away(report, $agent, &$app)) };
}

// `scripts/fix` generates ui/src/commands.ts from this text, and needs each signature on one line.
commands! {
    agent, monitor, app;

    task ask(request: String, last: Option<String>) -> Report = agent.converse(last.as_deref(), &request, monitor);
    task answer(id: String, reply: String) -> Report = agent.answer(&id, &reply, Consent::Ask, monitor);
    task approve(id: String, preview: Option<String>) -> Report = agent.approve(&id, preview, monitor);
    task reject(id: String) -> Report = agent.reject(&id, monitor);
    task untick(id: String, items: Vec<String>) -> Report = agent.untick(&id, items, monitor);
    task untick_matching(id: String, text: String) -> Report = agent.untick_matching(&id, &text, monitor);
    task edit(id: String, step: usize, edit: Edit) -> Report = agent.edit(&id, step, edit, monitor);
    task edit_mail(id: String, key: String, mail: EditedMail) -> Report = agent.edit_mail(&id, &key, &mail, monitor);
    task reverse(id: String, redo: bool, beside: bool) -> Report =
        agent.reverse(Reversal { id: Some(id), redo, beside }, Consent::IfNoConflict, monitor);
    task preview_again(id: String) -> Report = agent.preview_again(&id, monitor);
    plain conversation() -> Vec<String> = Ok(agent.conversation());
    plain keep_conversation(tasks: Vec<String>) -> () = agent.keep_conversation(tasks);
    task resume(id: String) -> Report = agent.resume(&id, monitor);
    task stop_task(id: String) -> Report = agent.stop(Some(&id), monitor).and_then(|_| agent.show(&id, agent.first_page()));
    // It runs beside other commands, whose Stop is not meant for it.
    task release(id: String) -> Report = agent.release(&id, &Unattended);
    task send_now(id: String) -> Report = agent.send_now(&id, monitor);
    task erase(id: String) -> Report = agent.erase(&id, monitor);
    task free_space(days: u32) -> Report = agent.free_space(days, monitor);
    plain form(id: String) -> Vec<StepForm> = agent.form(&id);
    plain options(id: String, step: usize, param: String, typed: String) -> Vec<String> =
        agent.options(&id, step, &param, &typed);
    plain suggestions() -> Vec<String> = agent.suggestions();
    plain offers(id: String, step: usize, param: String, index: usize) -> Vec<Offer> =
        agent.offers(&id, step, &param, index);
    plain complete(typed: String) -> Vec<String> = agent.complete(&typed);

    plain show(id: String) -> Report = agent.show(&id, agent.first_page());
    plain history(search: HistorySearch, skip: usize, count: usize) -> Vec<Report> = agent.history(&search, skip, count);
    plain timeline(search: HistorySearch, skip: usize, count: usize) -> Vec<Report> =
        agent.timeline(&search, skip, count);
    plain family(id: String) -> Vec<Report> = agent.family(&id);
    plain trash(text: String, skip: usize, count: usize) -> TrashPage = agent.trash(&text, skip, count);
    task restore(id: String, position: u32) -> Report = agent.restore(&id, position, monitor);
    plain days(search: HistorySearch) -> Vec<Day> = agent.days(&search);
    plain effects(id: String, text: String, skip: usize, count: usize) -> EffectPage =
        agent.effects(&id, &text, skip, count);
    plain rows(id: String, sorting: Option<Sorting>, skip: usize, count: usize) -> Answer =
        agent.rows(&id, sorting, skip, count);
    plain open_thing(id: Option<String>, thing: Thing, passages: Vec<String>) -> Opened =
        agent.open_thing(id.as_deref(), &thing, &passages, monitor);
    task act_on_selected(id: Option<String>, things: Vec<Thing>, action: RowAction) -> Report =
        agent.act_on_selected(id.as_deref(), &things, &action, monitor);
    task ask_about_selected(id: String, things: Vec<Thing>, request: String) -> Report =
        agent.ask_about_selected(&id, things, &request, monitor);
    plain answer_as_text(id: String, sorting: Option<Sorting>) -> String = agent.answer_as_text(&id, sorting, b'\t');
    plain save_answer(id: String, sorting: Option<Sorting>, name: String) -> Option<()> =
        place_to_save(&app, &name).map(|path| agent.save_answer(&id, sorting, &path)).transpose();
    plain save_history(name: String) -> Option<()> =
        place_to_save(&app, &name).map(|path| agent.save_history(&path)).transpose();
    plain reveal(path: String) -> () = agent.locate(&path).and_then(reveal_in_file_manager);
    plain integrity() -> Integrity = Ok(agent.integrity());
    plain storage() -> Storage = Ok(agent.storage());

    plain places() -> Vec<Place> = agent.places();
    plain browse_place(id: String, trail: Vec<String>) -> Listing = agent.browse_place(&id, &trail, monitor);
    plain add_path(path: PathBuf) -> Place = agent.add_path(&path);
    plain add_folder(path: PathBuf, naming: Naming) -> Place = agent.add_folder(&path, naming);
    plain add_database(location: String, password: Option<String>, naming: Naming) -> Place =
        agent.add_database(&location, password, naming);
    plain add_mail(account: MailAccount, password: String, naming: Naming) -> Place =
        agent.add_mail(account, password, naming);
    plain add_mail_by_browser(account: MailAccount, browser: BrowserSignIn, naming: Naming) -> Place =
        agent.add_mail_by_browser(account, browser, naming, monitor);
    plain sign_in(name: String) -> Place = agent.sign_in(&name, monitor);
    plain add_webhook(url: String, style: String, naming: Naming) -> Place = agent.add_webhook(&url, &style, naming);
    plain add_service(command: Vec<String>, environment: Option<String>, naming: Naming) -> Place =
        agent.add_service(&command, environment, naming);
    plain set_read_only(name: String, read_only: bool) -> () = agent.set_read_only(&name, read_only);
    plain rename(name: String, new_name: String) -> Place = agent.rename(&name, &new_name);
    plain set_password(name: String, password: String) -> Place = agent.set_password(&name, password);
    plain remove(name: String) -> Place = agent.remove(&name);
    plain demo() -> Vec<String> = agent.demo();
    plain tools(service: String) -> Vec<ToolInfo> = agent.tools(&service);
    plain enable_tool(service: String, tool: String, is_enabled: bool) -> () =
        agent.enable_tool(&service, &tool, is_enabled);
    task call_tool(service: String, tool: String, values: JsonObject) -> Report =
        agent.call_tool(&service, &tool, values, monitor);
    plain browse(folder: bool) -> Option<String> = Ok(pick(&app, folder));

    plain routines() -> Vec<RoutineView> = agent.routines();
    plain save_routine(id: String, routine: Routine) -> () = agent.save_routine(&id, routine);
    plain change_routine(routine: Routine) -> () = agent.change_routine(routine);
    plain remove_routine(name: String) -> () = agent.remove_routine(&name);
    plain starts_at_login() -> Option<bool> = agent.starts_at_login();
    plain start_at_login(wanted: bool) -> () = agent.start_at_login(wanted);
    task run_routine(name: String) -> Report = agent.run_routine(&name, Consent::Ask, monitor);

    plain rules() -> RulesFile = agent.rules();
    plain policy_as_text(policy: Policy) -> String = Agent::policy_as_text(&policy);
    plain save_rules(text: String, in_shadow: bool) -> () = agent.save_rules(&text, in_shadow);
    plain compare_rules(text: String) -> Vec<Difference> = agent.compare_rules(&text);
    plain shadow_differences() -> Vec<Difference> = agent.shadow_differences();
    plain refusals() -> Vec<RefusalGroup> = agent.refusals();
    plain actions() -> Vec<Action> = Ok(agent.actions());

    plain preferences() -> Preferences = agent.preferences();
    plain configure(key: String, value: String) -> () = agent.configure(&key, &value);
    plain templates() -> Vec<Template> = agent.templates();
    plain save_template(template: Template) -> () = agent.save_template(&template);
    plain unlock_vault(passphrase: String) -> () = agent.unlock_vault(passphrase);
    plain vault_state() -> VaultState = Ok(agent.vault_state());
    plain models() -> Vec<ModelInfo> = agent.models();
    plain pull_model(id: Option<String>) -> String = agent.pull_model(id.as_deref(), monitor);
    plain use_model(choice: String) -> () = agent.use_model(&choice, monitor);
    plain warm_model() -> () = agent.warm_model(&Unattended);
    plain read_ahead(request: String) -> () = agent.read_ahead(&request);
}

#[tauri::command]
fn stop(session: State<Session>) {
    session.stop();
}

fn notify_if_away(report: &Report, agent: &Agent, app: &AppHandle) {
    if !crate::presence::is_in_front(app) {
        agent.notify(report);
    }
}

fn pick(app: &AppHandle, folder: bool) -> Option<String> {
    let dialog = app.dialog().file();
    if folder { dialog.blocking_pick_folder() } else { dialog.blocking_pick_file() }.map(|path| path.to_string())
}

fn place_to_save(app: &AppHandle, name: &str) -> Option<PathBuf> {
    app.dialog().file().set_file_name(name).blocking_save_file()?.into_path().ok()
}

fn reveal_in_file_manager(path: PathBuf) -> Result<()> {
    tauri_plugin_opener::reveal_item_in_dir(&path)
        .map_err(|error| Error::Disk { path, source: std::io::Error::other(error) })
}
