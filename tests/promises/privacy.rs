use std::os::unix::fs::MetadataExt;

use crate::support::{Person, model_turn, program};

#[test]
fn a_request_and_its_undo_work_with_no_network_and_attempt_no_connection() {
    let _turn = model_turn();
    let person = Person::with(&["Desk/scan_12.pdf"]);
    let before = person.picture();
    let trace = person.home.with_file_name("trace");
    let offline = |arguments: &[&str]| {
        let mut command = person.command("unshare");
        command.args([
            "--user",
            "--map-current-user",
            "--net",
            "strace",
            "--follow-forks",
            "--seccomp-bpf",
            "-qq",
            "-o",
        ]);
        command.arg(&trace).args(["--trace=socket,connect,bind", "--signal=none", &program()]).args(arguments);
        let reply = Person::expect_of("done", command);
        assert_eq!(std::fs::read_to_string(&trace).unwrap(), "");
        reply
    };
    let reply = offline(&["ask", "scan_12.pdf is actually the plumber's bill so call it Boiler", "--yes"]);
    assert!(reply["timing"]["load_ms"].as_u64() > Some(0), "the model was not used");
    assert_eq!(person.files(), ["Desk/Boiler.pdf"]);
    offline(&["undo", "--yes"]);
    assert_eq!(person.picture(), before);
    assert_eq!(person.home.metadata().unwrap().mode() & 0o777, 0o700);
}
