use boxproof_conformance::Server;

use crate::write;

#[test]
fn files_are_served_only_under_the_secret_and_the_own_host_name() {
    let (folder, server) = (tempfile::tempdir().unwrap(), Server::for_files().unwrap());
    let file = write(folder.path(), "é x.css", "p {}");
    let address = server.address_of(&file);
    let agent = ureq::Agent::from(ureq::Agent::config_builder().proxy(None).build());
    let mut response = agent.get(format!("{address}?v=1")).call().unwrap();
    assert_eq!(response.headers()["content-type"], "text/css");
    assert_eq!(response.body_mut().read_to_string().unwrap(), "p {}");

    let is_missing = |result| matches!(result, Err(ureq::Error::StatusCode(404)));
    assert!(is_missing(agent.get(address.join(file.path()).unwrap().as_str()).call()));
    assert!(is_missing(agent.get(address.as_str()).header("Host", "rebound.test").call()));
    assert!(is_missing(agent.get(address.join(".").unwrap().as_str()).call()));
}
