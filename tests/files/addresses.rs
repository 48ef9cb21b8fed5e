//! Reading from a server.

use crate::common::{error_of, output_of};
use crate::{CLEAN, read, run_on};
use std::io::{BufRead, BufReader, Write};
use std::net::TcpListener;

/// The address of a server on this machine, which lasts as long as the tests do.
fn serve() -> String {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let address = format!("http://{}", listener.local_addr().unwrap());
    std::thread::spawn(move || {
        let mut unanswered = Vec::new();
        for mut stream in listener.incoming().flatten() {
            let lines = BufReader::new(&stream).lines().map_while(Result::ok);
            let request: Vec<String> = lines.take_while(|line| !line.is_empty()).collect();
            let (head, length, body) = match request[0].split(' ').nth(1).unwrap() {
                "/table" => ("200 OK", CLEAN.len(), CLEAN),
                "http://127.0.0.1:1/far" => ("200 OK", 7, "proxied"),
                "/cut" => ("200 OK", 2 * CLEAN.len(), CLEAN),
                "/moved" => ("302 Found\r\nLocation: /table", 0, ""),
                "/loop" => ("302 Found\r\nLocation: /loop", 0, ""),
                "/silent" => {
                    unanswered.push(stream);
                    continue;
                }
                _ => ("404 Not Found", 0, ""),
            };
            _ = write!(
                stream,
                "HTTP/1.1 {head}\r\nConnection: close\r\nContent-Length: {length}\r\n\r\n{body}"
            );
        }
    });
    address
}

#[test]
fn addresses_are_read_and_their_failures_named() {
    let server = serve();
    for source in [format!("'{server}/table'"), format!("url('{server}/moved')")] {
        assert_eq!(output_of(&format!("dput(read.csv({source}))")), read(CLEAN).output);
    }
    for (page, cause) in [
        ("absent", "404 Not Found"),
        ("loop", "redirects"),
        ("cut", "failed"),
        ("silent", "Timeout"),
    ] {
        let report = error_of(&format!("options(timeout = 1); read.csv('{server}/{page}')"));
        assert!(report.contains(cause), "{report}");
    }
    let download =
        |page| format!("try(download.file('{server}/{page}', path)); writeLines(readLines(path))");
    assert_eq!(run_on("old", &download("table")).output, CLEAN);
    assert_eq!(run_on("old", &download("cut")).output, "old\n");
}

#[test]
fn a_proxy_is_chosen_by_scheme() {
    let server = serve();
    let (near, closed) = (format!("{server}/table"), "http://127.0.0.1:1");
    for (settings, address, expected) in [
        (
            vec![("http_proxy", &*server), ("https_proxy", closed)],
            "http://127.0.0.1:1/far",
            "proxied",
        ),
        (vec![("https_proxy", closed)], &near, "région,hours,score"),
        (
            vec![("http_proxy", closed), ("no_proxy", "a.invalid, 127.0.0.1")],
            &near,
            "région,hours,score",
        ),
    ] {
        let mut command = std::process::Command::new(env!("CARGO_BIN_EXE_betahat"));
        for name in ["http_proxy", "https_proxy", "all_proxy", "no_proxy"] {
            command.env_remove(name).env_remove(name.to_uppercase());
        }
        command.envs(settings).args(["-e", &format!("cat(readLines('{address}', 1))")]);
        assert_eq!(command.output().unwrap().stdout, expected.as_bytes());
    }
}
