//! The store against a hub on loopback that misbehaves.

use std::cell::RefCell;
use std::io::{BufRead, BufReader, Write};
use std::net::TcpListener;
use std::sync::mpsc;
use std::time::{Duration, Instant, SystemTime};

use sha2::{Digest, Sha256};

use super::catalog::PinnedFile;
use super::*;

const BODY: &[u8] = b"0123456789abcdefghij";

#[derive(Default)]
struct Log(RefCell<Vec<Activity>>);

impl Observer for Log {
    fn report(&self, activity: Activity) {
        self.0.borrow_mut().push(activity);
    }

    fn is_cancelled(&self) -> bool {
        false
    }
}

fn response(head: &str, claimed: usize, body: &[u8]) -> Vec<u8> {
    [format!("HTTP/1.1 {head}\r\nContent-Length: {claimed}\r\nConnection: close\r\n\r\n").as_bytes(), body].concat()
}

fn whole() -> Vec<u8> {
    response("200 OK", 20, BODY)
}

fn cut_at_half() -> Vec<u8> {
    response("200 OK", 20, &BODY[..10])
}

fn second_half() -> Vec<u8> {
    response("206 Partial Content\r\nContent-Range: bytes 10-19/20", 10, &BODY[10..])
}

/// A store of a large and a small model, whose hub gives `responses` in turn. Also returns the ranges asked for.
fn store(folder: &Path, responses: Vec<Vec<u8>>) -> (Store, mpsc::Receiver<String>) {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let hub = format!("http://{}", listener.local_addr().unwrap());
    let (sender, ranges) = mpsc::channel();
    std::thread::spawn(move || {
        for (response, stream) in responses.iter().zip(listener.incoming().flatten()) {
            for line in BufReader::new(&stream).lines().map_while(Result::ok).take_while(|line| !line.is_empty()) {
                line.to_lowercase().strip_prefix("range: ").map(|range| sender.send(range.to_owned()));
            }
            (&stream).write_all(response).unwrap();
        }
    });
    let source = Source {
        repository: "some/where".into(),
        revision: "main".into(),
        convert: None,
        files: vec![PinnedFile { name: "m.gguf".into(), bytes: 20, sha256: hex::encode(Sha256::digest(BODY)) }],
    };
    let entry = |id: &str, memory_gb| CatalogEntry {
        id: id.into(),
        name: id.into(),
        memory_gb,
        sources: vec![source.clone()],
        ..catalog::built_in().unwrap().remove(0)
    };
    (Store { folder: folder.to_owned(), hub, catalog: vec![entry("large", 8), entry("small", 2)] }, ranges)
}

fn pull(store: &Store) -> Result<Vec<u8>, ModelError> {
    store.pull(store.entry("small")?, &Log::default())?;
    Ok(fs::read(store.locate("small")?).unwrap())
}

#[test]
fn a_dropped_download_resumes_where_it_stopped() {
    let folder = tempfile::tempdir().unwrap();
    let (store, ranges) = store(folder.path(), vec![cut_at_half(), second_half()]);
    assert_eq!(pull(&store).unwrap(), BODY);
    assert_eq!(ranges.try_iter().collect::<Vec<_>>(), ["bytes=0-", "bytes=10-"]);
}

#[test]
fn a_partial_file_is_never_offered_and_a_hub_that_ignores_ranges_still_works() {
    let folder = tempfile::tempdir().unwrap();
    let (gone, _) = store(folder.path(), vec![cut_at_half()]);
    assert!(matches!(pull(&gone), Err(ModelError::Download { .. })));
    assert_eq!(gone.best_installed(), None);
    assert_eq!(pull(&store(folder.path(), vec![whole()]).0).unwrap(), BODY);
}

#[test]
fn a_file_with_another_hash_is_discarded() {
    let folder = tempfile::tempdir().unwrap();
    let (store, _) = store(folder.path(), vec![response("200 OK", 20, &[b'x'; 20]), whole()]);
    assert!(matches!(pull(&store), Err(ModelError::WrongHash(_))));
    assert_eq!(pull(&store).unwrap(), BODY);
}

#[test]
fn a_refused_model_is_named_and_the_next_is_taken() {
    let folder = tempfile::tempdir().unwrap();
    let log = Log::default();
    let (store, _) = store(folder.path(), vec![response("403 Forbidden", 0, b""), whole()]);
    assert_eq!(store.pull_best(16, &log).unwrap().id, "small");
    assert_eq!(log.0.borrow()[0], Activity::FallingBack { refused: "large".into(), next: "small".into() });
}

#[test]
fn a_model_comes_from_its_next_source_if_the_first_is_refused() {
    let folder = tempfile::tempdir().unwrap();
    let (mut store, _) = store(folder.path(), vec![response("403 Forbidden", 0, b""), whole()]);
    store.catalog[1].sources.extend_from_within(..);
    assert_eq!(pull(&store).unwrap(), BODY);
}

#[test]
fn the_choice_follows_the_memory() {
    let store = Store::open(PathBuf::new()).unwrap();
    let best = |memory_gb| store.suited_to(memory_gb)[0].id.as_str();
    assert_eq!([best(32), best(6), best(4), best(1)], ["smollm3-3b", "smollm3-3b", "smollm2-1.7b", "smollm2-360m"]);
}

#[test]
fn a_busy_hub_is_left_alone_for_as_long_as_it_asks() {
    let folder = tempfile::tempdir().unwrap();
    let busy = [response("429 Slow\r\nRetry-After: 2", 0, b""), response("502 Bad Gateway", 4, b"oops")];
    let (store, ranges) = store(folder.path(), [&[cut_at_half()], &busy[..], &[second_half()]].concat());
    let start = Instant::now();
    assert_eq!(pull(&store).unwrap(), BODY);
    assert!(start.elapsed() >= Duration::from_secs(4));
    assert_eq!(ranges.try_iter().collect::<Vec<_>>(), ["bytes=0-", "bytes=10-", "bytes=10-", "bytes=10-"]);
}

#[test]
fn a_long_wait_is_told_and_the_partial_file_is_kept() {
    let folder = tempfile::tempdir().unwrap();
    let in_an_hour = httpdate::fmt_http_date(SystemTime::now() + Duration::from_hours(1));
    let busy = response(&format!("503 Busy\r\nRetry-After: {in_an_hour}"), 0, b"");
    let (store, _) = store(folder.path(), vec![cut_at_half(), busy, second_half()]);
    assert!(pull(&store).unwrap_err().to_string().contains("(HTTP 503) and asks to wait 60 minutes"));
    assert_eq!(pull(&store).unwrap(), BODY);
}

#[test]
fn a_wait_can_be_cancelled() {
    struct Impatient;
    impl Observer for Impatient {
        fn report(&self, _: Activity) {}

        fn is_cancelled(&self) -> bool {
            true
        }
    }
    let folder = tempfile::tempdir().unwrap();
    let (store, _) = store(folder.path(), vec![response("429 Slow\r\nRetry-After: 100", 0, b"")]);
    let start = Instant::now();
    assert!(matches!(store.pull(store.entry("small").unwrap(), &Impatient), Err(ModelError::Cancelled)));
    assert!(start.elapsed() < Duration::from_secs(50));
}

#[test]
fn neither_a_sign_in_page_nor_a_shorter_restart_costs_the_partial_file() {
    for intruder in [response("200 OK", 30, &[b'<'; 30]), response("200 OK", 20, &BODY[..3])] {
        let folder = tempfile::tempdir().unwrap();
        let (store, ranges) = store(folder.path(), vec![cut_at_half(), intruder, second_half()]);
        assert_eq!(pull(&store).unwrap(), BODY);
        assert_eq!(ranges.try_iter().last().unwrap(), "bytes=10-");
    }
}
